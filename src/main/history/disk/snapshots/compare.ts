import { ancestorsOf, byPath, childOf } from '../paths.ts'
import type { FileChange, StoredPath } from '../types.ts'
import type { Contents } from './contents.ts'
import { isBare, type Listing, type StoredSnapshot } from './read.ts'

export interface Comparison {
  /** Here a folder is an entry like any other, empty or not. */
  changes: FileChange[]
  /** Folders on both sides that hold nothing saved in `after`. */
  emptied: StoredPath[]
  /** Paths that `after` holds and `before` left out, so that no change can be told. */
  unknownBefore: StoredPath[]
}

function namesIn(listing: Listing | null): string[] {
  return listing ? [...listing.entries.keys(), ...listing.folders.keys()] : []
}

/** Keeps the given paths, what is under them, and the folders on the way to them. */
function narrowTo(paths: StoredPath[] | undefined): (path: StoredPath) => boolean {
  if (!paths) return () => true
  const [named, above] = [new Set(paths), new Set(paths.flatMap(ancestorsOf))]
  return (path) => above.has(path) || [path, ...ancestorsOf(path)].some((part) => named.has(part))
}

/** A file that only came into or dropped out of coverage was neither created nor deleted. */
export function compare(
  before: StoredSnapshot,
  after: StoredSnapshot,
  contents: Contents,
  paths?: StoredPath[],
): Comparison {
  const result: Comparison = { changes: [], emptied: [], unknownBefore: [] }
  const isWanted = narrowTo(paths)
  const visit = (folder: StoredPath): void => {
    const [old, fresh] = [before.listing(folder), after.listing(folder)]
    if (folder && old && fresh && isBare(fresh)) result.emptied.push(folder)
    for (const name of new Set([...namesIn(old), ...namesIn(fresh)])) {
      const [a, b] = [old?.folders.get(name), fresh?.folders.get(name)]
      if (a && b && a.files === b.files && a.notes === b.notes) continue
      const path = childOf(folder, name)
      if (!isWanted(path) || fresh?.leftOut.has(name)) continue
      if (old?.leftOut.has(name)) {
        result.unknownBefore.push(path)
        continue
      }
      const change = {
        path,
        before: a ? before.entry(path) : (old?.entries.get(name) ?? null),
        after: b ? after.entry(path) : (fresh?.entries.get(name) ?? null),
      }
      if (!contents.same(change.before, change.after)) result.changes.push(change)
      if (a || b) visit(path)
    }
  }
  visit('')
  result.changes.sort(byPath)
  return result
}

/** For people: a folder that merely came or went with its files isn't a change of its own. */
export function changesBetween(
  before: StoredSnapshot,
  after: StoredSnapshot,
  contents: Contents,
  paths?: StoredPath[],
): FileChange[] {
  const isFull = (snapshot: StoredSnapshot, path: StoredPath): boolean => {
    const listing = snapshot.listing(path)
    return listing !== null && !isBare(listing)
  }
  return compare(before, after, contents, paths).changes.flatMap((change) => {
    if (change.before?.kind === change.after?.kind) return [change]
    const shown = {
      path: change.path,
      before: isFull(before, change.path) ? null : change.before,
      after: isFull(after, change.path) ? null : change.after,
    }
    return shown.before || shown.after ? [shown] : []
  })
}
