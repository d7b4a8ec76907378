import type { RestoreTarget, RevertOutcome } from '../../../shared/history.ts'
import { netChanges, sharesOf, spanOf, threadsOf, touchesByPath } from '../attribution.ts'
import type { Share } from '../attribution.ts'
import type { Span } from '../disk/types.ts'
import type { Folder } from '../folders.ts'
import type { EditRecord } from '../records/edits.ts'
import type { Services } from '../services.ts'
import type { Work } from '../works.ts'
import { databasesUsedSince, laterWorkOn } from './later-work.ts'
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

/** Where to restore to, for going back with the later work too. */
function pointBefore(
  { checkpoints }: Services,
  { edits, forwards }: Reversal,
): RestoreTarget | null {
  const [first] = edits
  if (forwards || !first || !checkpoints.find(first.checkpointId)) return null
  return first.itemId ? { itemId: first.itemId } : { checkpointId: first.checkpointId }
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
  const { store, spans, lists, checkpoints } = services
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
  const loaded = edits.flatMap(({ intent }) => intent?.databases ?? [])
  if (databases.length < loaded.length) return { outcome: 'gone' }
  const used = await databasesUsedSince(services, projectId, edits, databases, work)
  const threadIds = [...new Set(edits.flatMap(({ threadId }) => threadId ?? []))]
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const plan = await folder.planned(disk.planRevert(once(spansFor(shares, forwards)), work))
    const since = shares[0] ? spans.since(projectId, shares[0].span.seq - 1) : []
    const touches = touchesByPath(await sharesOf(services, disk, since))
    if (plan.conflicts.length + used.length > 0) {
      const files = await Promise.all(
        plan.conflicts.slice(0, CONFLICTS_NAMED).map(async (path) => {
          const file = { path, touches: touches.get(path) ?? [], now: plan.now.id }
          return { path, later: await laterWorkOn(store, disk, file, ownIds) }
        }),
      )
      const [total, before] = [plan.conflicts.length + used.length, pointBefore(services, reversal)]
      return { outcome: 'conflict', subject: object, files: [...used, ...files], total, before }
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
