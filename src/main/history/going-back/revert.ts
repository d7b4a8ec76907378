import type { LaterWork, RevertOutcome } from '../../../shared/history.ts'
import { hasOutsideChange, netChanges, sharesOf, spanOf } from '../attribution.ts'
import { threadsOf, touchesByPath, type Share, type Touch } from '../attribution.ts'
import type { RevertPlan, Span, StoredPath } from '../disk/types.ts'
import type { Folder } from '../folders.ts'
import type { EditRecord } from '../records/edits.ts'
import type { Services } from '../services.ts'
import { labelOf, threadName } from '../wording.ts'
import type { Work } from '../works.ts'
import { carryOut, type Rewrite } from './rewrite.ts'

const ATTEMPTS = 3
const CONFLICTS_NAMED = 20

/** Some edits to take out of the folder, and how to speak of that. */
export interface Reversal extends Pick<Rewrite, 'verb' | 'object' | 'step' | 'marks'> {
  /** Oldest first. */
  edits: EditRecord[]
  /** Makes the edits again, in place of taking them out. */
  forwards: boolean
  confirmed: boolean
}

function laterWork({ store }: Services, { edit, span }: Touch): LaterWork {
  const thread = edit.kind === 'action' ? threadName(store, edit.threadId) : null
  const what = edit.kind === 'action' ? labelOf(edit) : `Your ${edit.kind}: ${labelOf(edit)}`
  const text = `${what}${thread ? ` in ${thread}` : ''}${span.contested ? ', or whatever else wrote meanwhile' : ''}`
  return { text, threadId: edit.threadId, itemId: edit.itemId }
}

/** Names what has changed a file since the reversal's edits did. */
async function nameLaterWork(
  services: Services,
  folder: Folder,
  { now }: RevertPlan,
  path: StoredPath,
  touches: Touch[],
  ownIds: Set<string>,
): Promise<LaterWork[]> {
  const [first] = touches
  const [since] = first
    ? await folder.disk.changes({ before: first.span.before, after: now.id, paths: [path] })
    : []
  const isOutside =
    !first ||
    hasOutsideChange(touches, first.change.before, since ? since.after : first.change.before)
  // An edit that was reverted, and its revert, have left nothing to overlap with.
  const others = touches.filter(({ edit }) => !ownIds.has(edit.id))
  const standing = others.filter(({ edit }) => !edit.revertedBy && edit.kind !== 'revert')
  const named = standing.length > 0 || isOutside ? standing : others
  const works = [...new Map(named.map((touch) => [touch.edit.id, touch])).values()]
  const outside = { text: 'A change made outside any thread', threadId: null, itemId: null }
  return [
    ...works.map((touch) => laterWork(services, touch)),
    ...(isOutside || works.length === 0 ? [outside] : []),
  ]
}

function spansFor(shares: Share[], forwards: boolean): Span[] {
  const spans = shares.filter(({ changes }) => changes.length > 0).map(spanOf)
  if (!forwards) return spans
  return spans.toReversed().map((span) => ({ ...span, before: span.after, after: span.before }))
}

/** Overlapping actions hold the same span, which is to be taken out once. */
const once = (spans: Span[]): Span[] =>
  spans.filter((span, index) => JSON.stringify(span) !== JSON.stringify(spans[index - 1]))

/** Takes edits out by three-way merge, all or nothing. Call it inside `holdingFolder`. */
export async function reverse(
  services: Services,
  folder: Folder,
  reversal: Reversal,
  work: Work,
): Promise<RevertOutcome> {
  const { spans, lists, checkpoints } = services
  const { projectId, disk } = folder
  const { edits, forwards, verb, object, step, marks } = reversal
  const ownIds = new Set(edits.map(({ id }) => id))
  const shares = await sharesOf(services, disk, spans.ofEdits([...ownIds]))
  const contested = shares.filter(({ span, changes }) => span.contested && changes.length > 0)
  const doubt = contested[0]?.span.doubt
  if (doubt && !forwards && !reversal.confirmed) {
    const list = lists.show(projectId, netChanges(contested))
    return { outcome: 'unsure', subject: object, doubt, list }
  }

  const isRestore = edits.some(({ kind }) => kind === 'restore')
  const databases = edits.flatMap(({ kind, checkpointId }) =>
    kind === 'restore' ? checkpoints.databases(checkpointId) : [],
  )
  const threadIds = [...new Set(edits.flatMap(({ threadId }) => threadId ?? []))]
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const plan = await folder.planned(disk.planRevert(once(spansFor(shares, forwards)), work))
    const since = shares[0] ? spans.since(projectId, shares[0].span.seq - 1) : []
    const touches = touchesByPath(await sharesOf(services, disk, since))
    if (plan.conflicts.length > 0) {
      const files = await Promise.all(
        plan.conflicts.slice(0, CONFLICTS_NAMED).map(async (path) => {
          const all = touches.get(path) ?? []
          const from = all.findIndex(({ edit }) => ownIds.has(edit.id))
          const later = await nameLaterWork(services, folder, plan, path, all.slice(from), ownIds)
          return { path, later }
        }),
      )
      const before = forwards ? undefined : checkpoints.find(edits[0]?.checkpointId ?? '')
      const total = plan.conflicts.length
      return {
        outcome: 'conflict',
        subject: object,
        files,
        total,
        checkpointId: before?.id ?? null,
      }
    }
    const rewrite: Rewrite = {
      ...{ kind: isRestore ? 'restore' : 'revert', verb, object, step, marks, databases },
      safetyLabel: `Before you ${verb.toLowerCase()} ${object}`,
      changes: plan.changes,
      threadId: threadIds.length === 1 ? (threadIds[0] ?? null) : null,
      threadIds: [
        ...threadIds,
        ...edits.flatMap(({ intent }) => intent?.threadIds ?? []),
        ...threadsOf(plan.changes.flatMap(({ path }) => touches.get(path) ?? [])),
      ].filter((id, index, all) => all.indexOf(id) === index),
    }
    const result = await carryOut(services, folder, rewrite, work)
    if (result.outcome !== 'stale') return result
  }
  return { outcome: 'failed', cause: 'Its files keep changing. Nothing was written.' }
}
