import type { Stats } from 'node:fs'
import { join } from 'node:path'
import { hasCode } from '../../../../shared/errors.ts'
import { fs, lstatOrNull, readOrNull, removeFile, syncFolder } from '../fs.ts'
import { ancestorsOf, childOf, fromBytes, onDisk, stagingToken } from '../paths.ts'
import { entryOf, readWholeFile } from '../scan/read-file.ts'
import { isSidecar } from '../scan/sidecars.ts'
import { SIDECARS } from '../sqlite.ts'
import type { Entry, SnapshotId, StoredPath } from '../types.ts'
import type { RestoreContext } from './context.ts'

/** Something too large or too special to save. It equals no saved entry. */
const UNSAVEABLE: Entry = { kind: 'file', oid: '', permissions: 0 }

/** The person's folder as it is this moment. Nothing here goes through a link. */
export class LiveFolder {
  readonly #context: RestoreContext

  constructor(context: RestoreContext) {
    this.#context = context
  }

  at(path: StoredPath): string | Buffer {
    return onDisk(this.#context.folder, path)
  }

  /** The folders on the way to a path that really are folders, the project's own first. */
  foldersAbove(path: StoredPath): StoredPath[] {
    const ancestors = ancestorsOf(path)
    const broken = ancestors.findIndex((above) => !lstatOrNull(this.at(above))?.isDirectory())
    return ['', ...(broken === -1 ? ancestors : ancestors.slice(0, broken))]
  }

  stat(path: StoredPath): Stats | null {
    const isReachable = this.foldersAbove(path).length > ancestorsOf(path).length
    return isReachable ? lstatOrNull(this.at(path)) : null
  }

  async read(path: StoredPath): Promise<{ entry: Entry | null; content?: Buffer }> {
    const { folder, objects, contents } = this.#context
    const stat = this.stat(path)
    if (!stat) return { entry: null }
    if (stat.isDirectory()) {
      return { entry: { kind: 'folder', oid: '', permissions: stat.mode & 0o7777 } }
    }
    if (!stat.isFile() && !stat.isSymbolicLink()) return { entry: UNSAVEABLE }
    const { reading, content } = await readWholeFile(folder, path, objects.dir)
    if (reading.kind === 'database') contents.noteDatabase(reading.oid, content)
    return { entry: reading.kind === 'too-large' ? UNSAVEABLE : entryOf(reading), content }
  }

  makeFolder(path: StoredPath): void {
    for (const part of path ? [...ancestorsOf(path), path] : []) {
      const stat = lstatOrNull(this.at(part))
      if (!stat) fs.mkdirSync(this.at(part))
      else if (!stat.isDirectory()) throw new Error(`${part} is not a folder`)
    }
  }

  /** False if something is in it, or it isn't a folder. */
  removeIfEmpty(path: StoredPath): boolean {
    const stat = this.stat(path)
    if (!stat?.isDirectory()) return stat === null
    try {
      fs.rmdirSync(this.at(path))
      return true
    } catch (error) {
      if (hasCode(error, 'ENOTEMPTY', 'EEXIST', 'EBUSY')) return false
      throw error
    }
  }

  /** Clears the way for a file. It fails rather than delete anything but folders. */
  removeFolders(path: StoredPath): void {
    for (const name of this.#names(path)) {
      if (this.stat(childOf(path, name))?.isDirectory()) this.removeFolders(childOf(path, name))
    }
    fs.rmdirSync(this.at(path))
  }

  removeStaged(paths: StoredPath[], token: string): void {
    for (const folder of new Set(paths.flatMap((path) => this.foldersAbove(path)))) {
      for (const name of this.#names(folder)) {
        if (stagingToken(name) === token) removeFile(this.at(childOf(folder, name)))
      }
    }
  }

  sidecarsOf(path: StoredPath): StoredPath[] {
    return SIDECARS.map((ending) => path + ending).filter(
      (sidecar) => this.stat(sidecar)?.isFile() && isSidecar(this.#context.folder, sidecar, path),
    )
  }

  /** SQLite would replay a log that outlived its database into whichever file takes that name. */
  async clearSidecars(path: StoredPath, safety: SnapshotId): Promise<void> {
    for (const sidecar of this.sidecarsOf(path)) {
      const content = sidecar.endsWith('-shm') ? null : readOrNull(this.at(sidecar))
      if (content?.length) await this.setAside(sidecar, content, safety)
      removeFile(this.at(sidecar))
    }
  }

  /** Keeps what no snapshot holds, for as long as the safety snapshot is kept. */
  async setAside(path: StoredPath, content: Buffer, safety: SnapshotId): Promise<void> {
    const { dir } = this.#context.objects
    const folder = join(dir.setAside, safety)
    fs.mkdirSync(folder, { recursive: true })
    const name = encodeURIComponent(path.toWellFormed()).slice(-200)
    await dir.write(join(folder, `${Date.now()}-${name}`), content)
    await syncFolder(dir.setAside)
  }

  #names(folder: StoredPath): string[] {
    return fs.readdirSync(this.at(folder), 'buffer').map(fromBytes)
  }
}
