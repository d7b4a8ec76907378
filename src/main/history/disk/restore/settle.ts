import { ancestorsOf, byPath, childOf } from '../paths.ts'
import { fileOf, isBare, type StoredSnapshot } from '../snapshots/read.ts'
import type { Entry, FileChange, StoredPath } from '../types.ts'
import type { RestoreContext } from './context.ts'

/** What each path should hold. A folder that is to go does so only if nothing is left in it. */
export type Wanted = Map<StoredPath, Entry | null>

const NEW_FOLDER_PERMISSIONS = 0o777 & ~process.umask()

/** What stops `entry` from being written at `path`, once the rest of `wanted` is done. */
export function obstacleTo(
  path: StoredPath,
  entry: Entry,
  wanted: Wanted,
  now: StoredSnapshot,
): StoredPath | null {
  const willHold = (at: StoredPath): Entry | null =>
    wanted.has(at) ? (wanted.get(at) ?? null) : fileOf(now.entry(at))
  const survivorIn = (folder: StoredPath): StoredPath | null => {
    const listing = now.listing(folder)
    if (!listing) return null
    const [leftOut] = listing.leftOut.values()
    if (leftOut) return leftOut.path
    for (const name of [...listing.entries.keys(), ...listing.folders.keys()]) {
      const child = childOf(folder, name)
      const survivor = willHold(child) ? child : survivorIn(child)
      if (survivor) return survivor
    }
    return null
  }
  return (
    now.leftOut(path)?.path ??
    ancestorsOf(path).find((ancestor) => fileOf(willHold(ancestor))) ??
    (entry.kind === 'folder' ? null : survivorIn(path))
  )
}

/**
 * Turns wishes into the changes that a person is shown and `apply` carries out. Writing a file
 * makes its folders and deleting the last one removes them, so only other folders are listed.
 */
export function settle(
  wanted: Wanted,
  now: StoredSnapshot,
  { contents, coverage }: RestoreContext,
): { changes: FileChange[]; blocked: StoredPath[] } {
  const blocked: StoredPath[] = []
  const possible: FileChange[] = []
  for (const path of wanted.keys()) if (coverage.isOffLimits(path)) wanted.delete(path)
  for (const [path, after] of wanted) {
    if (after && obstacleTo(path, after, wanted, now)) blocked.push(path)
    else possible.push({ path, before: now.entry(path), after })
  }
  const above = (changes: FileChange[]): Set<StoredPath> =>
    new Set(changes.flatMap(({ path }) => ancestorsOf(path)))
  const filled = above(possible.filter(({ after }) => after))
  const drained = above(possible.filter(({ before, after }) => before && !after))

  const changes = possible.flatMap(({ path, before, after }): FileChange[] => {
    const listing = now.listing(path)
    if (contents.same(before, after)) {
      const wouldVanish = listing && drained.has(path) && !filled.has(path)
      return wouldVanish ? [{ path, before: null, after }] : []
    }
    if (listing && after?.kind !== 'folder') {
      const isEmpty = isBare(listing) && listing.leftOut.size === 0 && !filled.has(path)
      return isEmpty || after ? [{ path, before: isEmpty ? before : null, after }] : []
    }
    const isImplied =
      !listing &&
      after?.kind === 'folder' &&
      filled.has(path) &&
      after.permissions === NEW_FOLDER_PERMISSIONS
    if (isImplied) return before ? [{ path, before, after: null }] : []
    return [{ path, before, after }]
  })
  return { changes: changes.sort(byPath), blocked: blocked.sort() }
}
