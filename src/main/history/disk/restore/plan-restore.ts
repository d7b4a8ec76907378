import { ancestorsOf, byPath, parentOf } from '../paths.ts'
import { IgnoreRules } from '../scan/ignore-rules.ts'
import { compare } from '../snapshots/compare.ts'
import { StoredSnapshot } from '../snapshots/read.ts'
import type { NotCovered, RestoreOptions, RestorePlan, SnapshotId, StoredPath } from '../types.ts'
import type { Work } from '../work.ts'
import type { RestoreContext } from './context.ts'
import { settle, type Wanted } from './settle.ts'

/** Tells whether a snapshot's own ignore rules would have passed over a path that wasn't there. */
function ignoredBy(snapshot: StoredSnapshot): (path: StoredPath, isFolder: boolean) => boolean {
  const known = new Map<StoredPath, IgnoreRules | null>()
  /** Null inside a folder that is ignored as a whole. */
  const rulesIn = (folder: StoredPath): IgnoreRules | null => {
    if (!known.has(folder)) {
      const notes = snapshot.listing(folder)?.notes
      const outer = folder ? rulesIn(parentOf(folder)) : IgnoreRules.none
      const isIgnored = notes ? notes.ignored : outer?.ignores(folder, true)
      known.set(folder, isIgnored || !outer ? null : outer.enter(folder, notes?.rules))
    }
    return known.get(folder) ?? null
  }
  return (path, isFolder) => rulesIn(parentOf(path))?.ignores(path, isFolder) ?? true
}

/** One line for each thing, and none for what is inside a folder that has its own. */
function summarise(items: NotCovered[]): NotCovered[] {
  const byName = new Map(items.map((item) => [item.path, item]))
  const isSummedUp = ({ path, reason }: NotCovered): boolean =>
    ancestorsOf(path.replace(/\/$/, '')).some((above) => byName.get(`${above}/`)?.reason === reason)
  return [...byName.values()].filter((item) => !isSummedUp(item)).sort(byPath)
}

export async function planRestore(
  context: RestoreContext,
  targetId: SnapshotId,
  firstCovered: NonNullable<RestoreOptions['firstCovered']>,
  work: Work,
): Promise<RestorePlan> {
  const { objects, contents } = context
  const target = new StoredSnapshot(objects, targetId)
  const knownAbsent = new Set(target.listing('')?.notes.absent)
  const named = [...firstCovered.map(({ path }) => path), ...knownAbsent]
  let snapshot = await context.save(named, 'full', work)
  let now = new StoredSnapshot(objects, snapshot.id)
  let comparison = compare(now, target, contents)

  // What the target saved comes back even if it has been ignored since.
  const hidden = comparison.unknownBefore.filter((path) => now.leftOut(path)?.reason === 'ignored')
  if (hidden.length > 0) {
    const all = [...named, ...hidden.flatMap((path) => target.pathsUnder(path))]
    snapshot = await context.save(all, 'quick', work)
    now = new StoredSnapshot(objects, snapshot.id)
    comparison = compare(now, target, contents)
  }

  const wanted: Wanted = new Map(comparison.emptied.map((path) => [path, target.entry(path)]))
  const spared = new Map<StoredPath, NotCovered>()
  const wasIgnored = ignoredBy(target)
  for (const { path, before, after } of comparison.changes) {
    const isFolder = before?.kind === 'folder'
    const mayWrite =
      after || knownAbsent.has(path) || !(context.isIgnored(path) || wasIgnored(path, isFolder))
    if (mayWrite) wanted.set(path, after)
    else spared.set(path, { path: isFolder ? `${path}/` : path, reason: 'ignored' })
  }

  const sources = new Map<SnapshotId, StoredSnapshot>()
  for (const { path, snapshot: id } of firstCovered) {
    const isUndecided = spared.has(path) || target.leftOut(path)?.reason === 'ignored'
    if (!isUndecided || now.leftOut(path)) continue
    const source = sources.get(id) ?? new StoredSnapshot(objects, id)
    sources.set(id, source)
    if (source.leftOut(path)) continue
    wanted.set(path, source.entry(path))
    spared.delete(path)
  }

  const { changes, blocked } = settle(wanted, now, context)
  const isRemoved = ({ path }: NotCovered): boolean => {
    const inside = path.endsWith('/') ? now.pathsUnder(path.slice(0, -1)) : []
    const files = inside.filter((part) => !now.listing(part))
    return files.length > 0 && files.every((file) => wanted.get(file) === null)
  }
  const notCovered = summarise([
    ...blocked.map((path): NotCovered => ({ path, reason: 'ignored' })),
    ...target.notCovered().filter(({ path }) => !wanted.has(path)),
    ...[...spared.values()].filter((item) => !isRemoved(item)),
    ...now.notCovered(),
  ])
  return { now: snapshot, changes, notCovered }
}
