import nodeFs, { type PathLike, type Stats } from 'node:fs'
import { hasCode, isMissing } from '../../../shared/errors.ts'

/** Electron's own `fs` shows an .asar archive as a folder; here it is a file like any other. */
export const fs = (process.getBuiltinModule('original-fs') as typeof nodeFs | undefined) ?? nodeFs

/** Null when the path isn't there. Any other failure is thrown: it never means "absent". */
export function unlessMissing<T>(look: () => T): T | null {
  try {
    return look()
  } catch (error) {
    if (isMissing(error)) return null
    throw error
  }
}

const QUIETLY = { throwIfNoEntry: false } as const

export const lstatOrNull = (path: PathLike): Stats | null =>
  unlessMissing(() => fs.lstatSync(path, QUIETLY)) ?? null

export const statOrNull = (path: PathLike): Stats | null =>
  unlessMissing(() => fs.statSync(path, QUIETLY)) ?? null

/** The content of a regular file; null for anything else, since a FIFO would never answer. */
export const readOrNull = (path: PathLike): Buffer | null =>
  statOrNull(path)?.isFile() ? unlessMissing(() => fs.readFileSync(path)) : null

export function removeFile(path: PathLike): void {
  unlessMissing(() => fs.unlinkSync(path))
}

/** Syncs run on the thread pool, so that the file system can commit many in one go. */
async function syncAndClose(fd: number): Promise<void> {
  try {
    await new Promise<void>((resolve, reject) => {
      fs.fsync(fd, (error) => (error ? reject(error) : resolve()))
    })
  } finally {
    fs.closeSync(fd)
  }
}

export async function syncFolder(path: PathLike): Promise<void> {
  if (process.platform === 'win32') return
  try {
    await syncAndClose(fs.openSync(path, 'r'))
  } catch (error) {
    // Some network file systems can't sync a folder.
    if (!hasCode(error, 'EINVAL', 'ENOTSUP')) throw error
  }
}

/** Creates a file that must not exist yet, and syncs it. */
export async function createSynced(
  path: PathLike,
  content: Uint8Array | string,
  prepare?: (fd: number) => void,
): Promise<void> {
  const fd = fs.openSync(path, 'wx', 0o600)
  try {
    fs.writeFileSync(fd, content)
    prepare?.(fd)
  } catch (error) {
    fs.closeSync(fd)
    throw error
  }
  await syncAndClose(fd)
}

/** Like `Promise.all`, but nothing is still running when it throws. */
export async function allDone<T>(promises: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises)
  return Promise.all(promises)
}

/** Runs a few at a time, which keeps within the limit on open files. */
export async function inGroups<T>(
  items: Iterable<T>,
  run: (item: T, index: number) => Promise<unknown>,
): Promise<void> {
  const all = [...items]
  for (let start = 0; start < all.length; start += 32) {
    await allDone(all.slice(start, start + 32).map((item, index) => run(item, start + index)))
  }
}
