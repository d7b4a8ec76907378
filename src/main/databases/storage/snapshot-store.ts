import { randomUUID } from 'node:crypto'
import {
  chmod,
  mkdir,
  open,
  readdir,
  readFile,
  rename,
  rm,
  stat,
  writeFile,
} from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { connectionSchema } from '../connection.ts'
import { codeOf } from '../../../shared/errors.ts'

const manifestSchema = z.object({
  /** The project folder that it was saved from. */
  folder: z.string(),
  savedAt: z.number(),
  connection: connectionSchema,
  saved: z.object({
    existed: z.boolean(),
    digest: z.string(),
    settings: z.record(z.string(), z.string()),
  }),
  checksum: z.string(),
})
export type Manifest = z.infer<typeof manifestSchema>

const MANIFEST = 'manifest.json'
const DATA = 'data'
const ID = /^[\da-f-]{36}$/

async function sync(path: string, kind: 'file' | 'folder'): Promise<void> {
  if (kind === 'folder' && process.platform === 'win32') return
  const handle = await open(path, kind === 'file' ? 'r+' : 'r')
  try {
    await handle.sync()
  } finally {
    await handle.close()
  }
}

/** A folder for each snapshot. It gets its name only once its files are whole and on disk. */
export class SnapshotStore {
  readonly #root: string
  readonly #checksum: (path: string) => Promise<string>
  readonly #inUse = new Set<string>()

  constructor(root: string, checksum: (path: string) => Promise<string>) {
    this.#root = root
    this.#checksum = checksum
  }

  async withScratchDir<Result>(work: (dir: string) => Promise<Result>): Promise<Result> {
    const name = `${randomUUID()}.tmp`
    const dir = join(this.#root, name)
    this.#inUse.add(name)
    try {
      await mkdir(dir, { recursive: true, mode: 0o700 })
      return await work(dir)
    } finally {
      await rm(dir, { recursive: true, force: true })
      this.#inUse.delete(name)
    }
  }

  add(
    write: (dataFile: string) => Promise<Omit<Manifest, 'checksum' | 'savedAt'>>,
  ): Promise<{ id: string; bytes: number; digest: string }> {
    return this.withScratchDir(async (dir) => {
      const [dataFile, manifestFile] = [join(dir, DATA), join(dir, MANIFEST)]
      await writeFile(dataFile, '', { mode: 0o600 })
      const written = await write(dataFile)
      const checksum = await this.#checksum(dataFile)
      const manifest: Manifest = { ...written, checksum, savedAt: Date.now() }
      await writeFile(manifestFile, JSON.stringify(manifest), { mode: 0o600 })
      await chmod(dataFile, 0o600)
      await Promise.all([sync(dataFile, 'file'), sync(manifestFile, 'file'), sync(dir, 'folder')])
      const { size } = await stat(dataFile)
      const id = randomUUID()
      await rename(dir, this.#dirOf(id))
      await sync(this.#root, 'folder')
      return { id, bytes: size, digest: written.saved.digest }
    })
  }

  /** Fails unless the snapshot is exactly as it was written. */
  async verified(id: string): Promise<{ manifest: Manifest; dataFile: string }> {
    const dataFile = join(this.#dirOf(id), DATA)
    try {
      const manifest = await this.#manifest(id)
      if (manifest?.checksum === (await this.#checksum(dataFile))) return { manifest, dataFile }
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error
      throw new Error('Its snapshot is no longer stored.', { cause: error })
    }
    throw new Error('Its snapshot is damaged.')
  }

  /** The readable manifests, newest first. */
  async manifests(): Promise<Manifest[]> {
    const manifests: Manifest[] = []
    for (const id of (await this.#names()).filter((name) => ID.test(name))) {
      try {
        const manifest = await this.#manifest(id)
        if (manifest) manifests.push(manifest)
      } catch (error) {
        // It was removed since the listing.
        if (codeOf(error) !== 'ENOENT') throw error
      }
    }
    return manifests.sort((a, b) => b.savedAt - a.savedAt)
  }

  async remove(id: string): Promise<void> {
    await rm(this.#dirOf(id), { recursive: true, force: true })
  }

  async removeAllBut(keep: () => string[]): Promise<void> {
    const names = await this.#names()
    const kept = new Set([...keep(), ...this.#inUse])
    // The data folder may be one that has other people's files in it.
    const own = names.filter((name) => ID.test(name) || name.endsWith('.tmp'))
    for (const name of own.filter((name) => !kept.has(name))) {
      await rm(join(this.#root, name), { recursive: true, force: true })
    }
  }

  #dirOf(id: string): string {
    if (!ID.test(id)) throw new Error(`"${id}" is not the id of a database snapshot.`)
    return join(this.#root, id)
  }

  /** Null when it is damaged. The parser's own error would quote the password. */
  async #manifest(id: string): Promise<Manifest | null> {
    const text = await readFile(join(this.#dirOf(id), MANIFEST), 'utf8')
    try {
      return manifestSchema.parse(JSON.parse(text))
    } catch {
      return null
    }
  }

  async #names(): Promise<string[]> {
    try {
      return await readdir(this.#root)
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return []
      throw error
    }
  }
}
