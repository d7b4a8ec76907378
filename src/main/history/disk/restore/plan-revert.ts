import { compare } from '../snapshots/compare.ts'
import { fileOf, StoredSnapshot } from '../snapshots/read.ts'
import type { Entry, FileChange, RevertPlan, Span, StoredPath } from '../types.ts'
import type { Work } from '../work.ts'
import type { RestoreContext } from './context.ts'
import { mergeLines } from './merge-lines.ts'
import { settle, type Wanted } from './settle.ts'

const CONFLICT = Symbol('conflict')
type Merged = Entry | null | typeof CONFLICT

/** The changes that take one span back, as if nothing had happened since. */
function stepsBack({ objects, contents }: RestoreContext, span: Span): FileChange[] {
  const earlier = new StoredSnapshot(objects, span.before)
  const later = new StoredSnapshot(objects, span.after)
  const { changes, emptied } = compare(later, earlier, contents, span.paths)
  const kept = emptied.map((path) => ({
    path,
    before: later.entry(path),
    after: earlier.entry(path),
  }))
  return [...kept, ...changes]
}

/** Each bit that the step flips is set as the step has it; the rest stay as they are now. */
function mergePermissions(current: Entry, from: Entry, to: Entry): number {
  const flipped = from.permissions ^ to.permissions
  return (current.permissions & ~flipped) | (to.permissions & flipped)
}

function mergeFiles(
  { objects, contents }: RestoreContext,
  current: Entry | null,
  from: Entry | null,
  to: Entry | null,
): Merged {
  if (contents.same(from, to) || contents.same(current, to)) return current
  if (contents.same(current, from)) return to
  if (!current || !from || !to) return CONFLICT
  const sides = [current, from, to]
  const isLink = sides.some(({ kind }) => kind === 'symlink')
  if (isLink) return CONFLICT
  const permissions = mergePermissions(current, from, to)
  if (contents.sameContent(current, from)) return { ...to, permissions }
  if (contents.sameContent(from, to) || contents.sameContent(current, to)) {
    return { ...current, permissions }
  }
  if (sides.some(({ kind }) => kind !== 'file')) return CONFLICT
  const read = ({ oid }: Entry): Buffer => objects.read(oid)
  const merged = mergeLines(read(from), read(current), read(to))
  return merged ? { kind: 'file', oid: objects.add('blob', merged), permissions } : CONFLICT
}

function merge(context: RestoreContext, current: Entry | null, step: FileChange): Merged {
  const { before: from, after: to } = step
  const file = mergeFiles(context, fileOf(current), fileOf(from), fileOf(to))
  if (file !== null) return file
  const folder = current?.kind === 'folder' ? current : null
  if (to?.kind !== 'folder') return from?.kind === 'folder' ? null : folder
  if (from?.kind !== 'folder') return folder ?? to
  return folder && { ...folder, permissions: mergePermissions(folder, from, to) }
}

export async function planRevert(
  context: RestoreContext,
  spans: Span[],
  work: Work,
): Promise<RevertPlan> {
  const { objects } = context
  const steps = spans.toReversed().map((span) => stepsBack(context, span))
  const paths = new Set(steps.flat().map(({ path }) => path))
  const snapshot = await context.save([...paths], 'full', work)
  const now = new StoredSnapshot(objects, snapshot.id)

  const wanted: Wanted = new Map()
  const conflicts = new Set<StoredPath>()
  for (const step of steps.flat()) {
    const { path } = step
    if (conflicts.has(path) || context.coverage.isOffLimits(path)) continue
    const current = wanted.has(path) ? (wanted.get(path) ?? null) : now.entry(path)
    const merged = now.leftOut(path) ? CONFLICT : merge(context, current, step)
    if (merged === CONFLICT) {
      conflicts.add(path)
      wanted.delete(path)
    } else wanted.set(path, merged)
    // A later span may have been taken back already, so each merge builds on the last.
    if (merged && merged !== CONFLICT && merged.oid !== current?.oid) await objects.flush()
    work.throwIfCancelled()
  }
  const { changes, blocked } = settle(wanted, now, context)
  return { now: snapshot, changes, conflicts: [...conflicts, ...blocked].sort() }
}
