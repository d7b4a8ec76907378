import { lstatOrNull } from '../fs.ts'
import { onDisk } from '../paths.ts'
import { firstBytes, hasDatabaseHeader, isOpenable, SIDECARS } from '../sqlite.ts'
import type { StoredPath } from '../types.ts'

/** How a WAL (two kinds), its index and a rollback journal begin. */
const MAGIC = ['377f0682', '377f0683', '18e22d00', 'd9d505f9']

/** The name or path of the database that this would belong to, going by its ending alone. */
export function ownerOf(name: string): string | null {
  const ending = SIDECARS.find((sidecar) => name.endsWith(sidecar))
  return ending && name !== ending ? name.slice(0, -ending.length) : null
}

/** Whether a file is SQLite's own, and not just called something like `travel-journal`. */
export function isSidecar(folder: string, path: StoredPath, owner: StoredPath): boolean {
  const database = onDisk(folder, owner)
  if (!isOpenable(database)) return false
  if (lstatOrNull(database)?.isFile() && hasDatabaseHeader(firstBytes(database, 16))) return true
  const start = firstBytes(onDisk(folder, path), 4).toString('hex')
  return MAGIC.includes(start) || (start === '' && path.endsWith('-wal'))
}
