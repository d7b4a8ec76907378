import { messageOf } from '../../../shared/errors.ts'
import type { Done, Unrecorded } from '../../../shared/history.ts'
import type { DatabaseSnapshot } from '../../databases/types.ts'
import { troubleWith } from '../../projects/presence.ts'
import type { FileChange, Snapshot } from '../disk/types.ts'
import type { Folder } from '../folders.ts'
import type { EditRecord, RewriteIntent, NewEdit } from '../records/edits.ts'
import type { Services } from '../services.ts'
import type { Work } from '../works.ts'
import { finishRewrite, loadDatabases } from './finish.ts'

const SAMPLES = 20

/** A restore or a revert, ready to be carried out. */
export interface Rewrite
  extends
    Pick<NewEdit, 'threadId' | 'verb' | 'object' | 'step' | 'keyName'>,
    Omit<RewriteIntent, 'samples' | 'digests'> {
  kind: 'restore' | 'revert'
  /** Names its safety checkpoint, such as "Before a restore". */
  safetyLabel: string
  changes: FileChange[]
  /** Sees the folder as it is just before the first write, and may throw to stop that. */
  check?: (safety: Snapshot) => void
}

function begin(
  { store, checkpoints, edits }: Services,
  { projectId }: Folder,
  rewrite: Rewrite,
  safety: Snapshot,
  present: DatabaseSnapshot[],
): EditRecord {
  const { kind, threadId, verb, object, step, marks, databases, threadIds, changes } = rewrite
  const samples = changes
    .filter(({ before, after }) => (after ?? before)?.kind !== 'folder')
    .slice(0, SAMPLES)
    .map(({ path, after }) => ({ path, oid: after?.oid ?? null }))
  return store.db.durably(() => {
    const label = rewrite.safetyLabel
    const checkpointId = checkpoints.add(safety, { projectId, kind: 'safety', label })
    checkpoints.addDatabases(checkpointId, present)
    return edits.open({
      ...{ projectId, threadId, kind, verb, object, step, checkpointId, latest: safety.id },
      ...{ turnId: null, itemId: null, agentId: null, outside: [], keyName: rewrite.keyName },
      named: changes.map(({ path }) => path),
      intent: { marks, databases, threadIds, samples },
    })
  })
}

async function withAdvice(cause: unknown, folder: string): Promise<unknown> {
  const message = messageOf(cause)
  const isFull = /( is full|quota is used up)\.(?! Free)/.test(message)
  const isReadOnly =
    message.includes("can't be written") && (await troubleWith(folder)) === 'read-only'
  if (!isFull && !isReadOnly) return cause
  const advice = isFull ? 'Free some space' : 'Make the folder writable'
  return new Error(`${message} ${advice}, then try again.`, { cause })
}

/**
 * The one way in which Belay writes to a project: it saves all that it will overwrite, records what
 * it means to do, and only then writes. Call it inside `holdingFolder`.
 */
export async function carryOut(
  services: Services,
  folder: Folder,
  rewrite: Rewrite,
  work: Work,
): Promise<Done | Unrecorded | { outcome: 'stale' }> {
  const { databases, edits, events } = services
  const { projectId } = folder
  const present: DatabaseSnapshot[] = []
  let edit: EditRecord | undefined
  let after: Snapshot | undefined
  try {
    for (const { database } of rewrite.databases) {
      present.push(await databases.save(projectId, database, work))
    }
    const result = await folder.disk.apply(rewrite.changes, {
      ...work,
      label: rewrite.kind,
      onSafetySaved: (safety) => {
        folder.timeline.observe(safety.id)
        rewrite.check?.(safety)
        edit = begin(services, folder, rewrite, safety, present)
        folder.timeline.announce(edit)
      },
    })
    if (result.outcome === 'applied') after = result.after
  } catch (error) {
    throw await withAdvice(error, services.store.projects.get(projectId).folder)
  } finally {
    // Once recorded, a safety checkpoint stays whatever follows: a rollback can fail too.
    if (!edit) await databases.discard(present)
    else if (!after) {
      edits.delete(edit.id)
      events.emit('history.changed', { projectId })
    }
  }
  if (!edit || !after) return { outcome: 'stale' }

  const undo = edit.checkpointId
  let problems: string[] = []
  try {
    folder.timeline.observe(after.id, { written: edit.named ?? [] })
    if (rewrite.databases.length > 0) work.onProgress({ phase: 'database', done: 0, total: null })
    const loaded = await loadDatabases(services, projectId, rewrite.databases, work)
    problems = loaded.problems
    const text = finishRewrite(services, edit, after.id, loaded)
    return { outcome: 'done', text, editId: edit.id, undo, problems }
  } catch (error) {
    // Its row stays open, so the next start records it.
    return { outcome: 'unrecorded', cause: [messageOf(error), ...problems].join(' '), undo }
  }
}

/** Runs `work` while no agent can start to write in the folder, and nothing else of history does. */
export async function holdingFolder<Value>(
  { folders, threads, events }: Services,
  projectId: string,
  work: (folder: Folder) => Promise<Value>,
): Promise<Value> {
  const folder = await folders.covered(projectId)
  return threads.holding(projectId, () =>
    folder.exclusively(async () => {
      // A rollback that was itself cut short leaves a journal, but no open row for start-up to find.
      const recovery = await folder.disk.recover()
      if (recovery) {
        const end =
          recovery.outcome === 'failed'
            ? 'could not be put right'
            : `was ${recovery.outcome.replace('-', ' ')}`
        const message = `An earlier ${recovery.label} had been cut short, and ${end}. ${recovery.detail ?? ''}`
        events.emit('problem', { message: message.trim() })
      }
      return work(folder)
    }),
  )
}
