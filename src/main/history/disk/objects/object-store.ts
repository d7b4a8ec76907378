import { join } from 'node:path'
import { deflateSync, inflateSync } from 'node:zlib'
import git from 'isomorphic-git'
import { messageOf } from '../../../../shared/errors.ts'
import { fs, inGroups, readOrNull } from '../fs.ts'
import { DurableFs } from './durable-fs.ts'
import { headerOf, isOid, oidOf, type GitObject, type ObjectType } from './format.ts'
import { Pack } from './pack-reader.ts'
import { PackWriter } from './pack-writer.ts'
import { SNAPSHOT_REFS, type StoreDir } from './store-dir.ts'

/** More new objects than this go into a pack. */
const MAX_LOOSE_AT_ONCE = 100

function parseLoose(file: Buffer): GitObject {
  const bytes = inflateSync(file)
  const type = bytes.toString('latin1', 0, bytes.indexOf(0x20)) as ObjectType
  return { type, content: bytes.subarray(bytes.indexOf(0) + 1) }
}

/** The objects of a store. Everything read is checked against its id. */
export class ObjectStore {
  readonly dir: StoreDir
  readonly #fs: DurableFs
  readonly #unwritten = new Map<string, GitObject>()
  #packs: Pack[] = []

  constructor(dir: StoreDir) {
    this.dir = dir
    this.#fs = new DurableFs(dir)
    this.findPacks()
  }

  get packs(): readonly Pack[] {
    return this.#packs
  }

  findPacks(): void {
    const known = new Map(this.#packs.map((pack) => [pack.stem, pack]))
    this.#packs = fs
      .readdirSync(this.dir.packs)
      .filter((name) => /^pack-\w+\.idx$/.test(name))
      .map((name) => join(this.dir.packs, name.slice(0, -'.idx'.length)))
      .map((stem) => {
        const pack = known.get(stem)
        return pack?.count ? pack : new Pack(stem)
      })
  }

  loosePath(oid: string): string {
    return `${this.dir.objects}/${oid.slice(0, 2)}/${oid.slice(2)}`
  }

  looseOids(): string[] {
    return fs
      .readdirSync(this.dir.objects)
      .filter((name) => name.length === 2)
      .flatMap((start) => fs.readdirSync(join(this.dir.objects, start)).map((end) => start + end))
      .filter(isOid)
  }

  /** A loose object counts only if it is whole. */
  has(oid: string): boolean {
    return (
      this.#unwritten.has(oid) || this.#packs.some((pack) => pack.has(oid)) || this.isWhole(oid)
    )
  }

  isWhole(oid: string): boolean {
    return typeof this.#find(oid) !== 'string'
  }

  readObject(oid: string): GitObject {
    const found = isOid(oid) ? this.#find(oid) : 'that is no id'
    if (typeof found !== 'string') return found
    throw new Error(`The saved copy ${oid.slice(0, 12)} can't be read from the store: ${found}.`)
  }

  read(oid: string): Buffer {
    return this.readObject(oid).content
  }

  /** The first whole copy, or why there is none. */
  #find(oid: string): GitObject | string {
    const file = readOrNull(this.loosePath(oid))
    const copies = this.#packs.filter((pack) => pack.has(oid)).map((pack) => () => pack.read(oid))
    if (file) copies.unshift(() => parseLoose(file))
    let fault = 'it is missing'
    for (const read of copies) {
      try {
        const object = read()
        if (oidOf(object.type, object.content) === oid) return object
        fault = 'it is damaged'
      } catch (error) {
        fault = `it is damaged (${messageOf(error)})`
      }
    }
    return fault
  }

  /** Holds an object for the next `flush`, unless the store has it. */
  add(type: ObjectType, content: Buffer, oid = oidOf(type, content)): string {
    if (!this.has(oid)) this.#unwritten.set(oid, { type, content })
    return oid
  }

  /** Writes an object even though a copy exists, because that copy is damaged. */
  async mend(oid: string, object: GitObject): Promise<void> {
    await this.#writeLoose(oid, object)
    await this.#fs.sync()
  }

  async flush(): Promise<void> {
    const objects = [...this.#unwritten]
    this.#unwritten.clear()
    if (objects.length > MAX_LOOSE_AT_ONCE) {
      const pack = new PackWriter()
      for (const [oid, object] of objects) pack.add(oid, object)
      await pack.write(this.dir)
      this.findPacks()
    } else {
      await inGroups(objects, ([oid, object]) => this.#writeLoose(oid, object))
      await this.#fs.sync()
    }
  }

  /** The ref comes after everything it leads to is durable. */
  async holdSnapshot(commit: string): Promise<void> {
    await this.flush()
    const ref = `${SNAPSHOT_REFS}/${commit}`
    if (readOrNull(join(this.dir.root, ref))?.toString() === `${commit}\n`) return
    await git.writeRef({ fs: this.#fs, gitdir: this.dir.root, ref, value: commit, force: true })
    await this.#fs.sync()
  }

  async #writeLoose(oid: string, { type, content }: GitObject): Promise<void> {
    // Deflated here, as zlib is many times faster than the streams isomorphic-git would use.
    const wrapped = Buffer.concat([Buffer.from(headerOf(type, content.length)), content])
    const object = deflateSync(wrapped, { level: 1 })
    await git.writeObject({ fs: this.#fs, gitdir: this.dir.root, format: 'deflated', oid, object })
  }
}
