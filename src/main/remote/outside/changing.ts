import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import type { Effect } from '../../../shared/items.ts'
import { endAction } from '../../history/actions.ts'
import { MAX_FILE_BYTES } from '../../history/disk/limits.ts'
import type { Entry, Holding, Snapshot } from '../../history/disk/types.ts'
import type { Folder } from '../../history/folders.ts'
import { holdingFolder } from '../../history/going-back/rewrite.ts'
import { trimKeyCheckpoints } from '../../history/retention.ts'
import { saveCheckpoint } from '../../history/saving.ts'
import { labelOf } from '../../history/wording.ts'
import type { Work } from '../../history/works.ts'
import { SAVING } from './holding.ts'
import type { ProjectCall } from './types.ts'

const SILENCE_MS = 30 * 60_000
/** What has been written must be recorded, whoever has hung up. */
const UNCANCELLED = new AbortController().signal

const NOT_SAVED: Partial<Record<string & Holding, string>> = {
  'too-large': `it is over ${MAX_FILE_BYTES / 2 ** 20} MB`,
  special: 'it is not an ordinary file',
  excluded: "it is the app's database",
}

/** Saves "Before KEY edits" if this is the key's first edit in the project, or its first in a while. */
export async function beginEditing(call: ProjectCall, work: Work): Promise<void> {
  const { history, store, events, key, wantsCheckpoint } = call
  const { id: projectId, settings } = store.projects.get(call.project.id)
  const sql = 'SELECT at FROM last_key_edits WHERE key_id = ? AND project_id = ?'
  const last = store.db.get<{ at: number }>(sql, key.id, projectId)?.at ?? 0
  if (wantsCheckpoint && settings.autoCheckpoint && Date.now() - last >= SILENCE_MS) {
    const name = `Before ${key.name} edits`
    const about = { projectId, kind: 'automatic', name, label: name, keyName: key.name } as const
    await saveCheckpoint(history, about, work)
    trimKeyCheckpoints(history, projectId)
    events.emit('history.changed', { projectId })
    await history.databases
      .dropUnused()
      .catch((error: unknown) => events.report('An old database snapshot was not deleted', error))
  }
  call.signal.throwIfAborted()
  store.db.run(
    'INSERT OR REPLACE INTO last_key_edits VALUES (?, ?, ?)',
    key.id,
    projectId,
    Date.now(),
  )
}

/** Has any instruction files among these paths flagged, if `write` changes them. */
export async function flaggingInstructions<Value>(
  { instructions, project, key }: ProjectCall,
  names: string[],
  write: () => Promise<Value>,
): Promise<Value> {
  const id = randomUUID()
  const paths = names.map((name) => join(project.folder, name))
  await instructions.beforeKey(id, { projectId: project.id, keyName: key.name, paths })
  try {
    return await write()
  } finally {
    await instructions.after(id)
  }
}

/** Saves these paths, and throws unless the snapshot holds every one. */
export async function saveOrRefuse(
  folder: Folder,
  paths: { existing: string[]; created?: string[] },
  options: Work & { quick: boolean },
): Promise<{ snapshot: Snapshot; entries: Entry[] }> {
  const { existing, created = [] } = paths
  const databases = folder.discovery.databases.flatMap(({ file }) => file ?? [])
  const { inside } = await folder.place(databases)
  const refuse = (path: string, why = 'checkpoints leave it out'): never => {
    throw new Error(`Belay can't save ${path} first, because ${why}. Nothing was changed.`)
  }
  for (const path of created) {
    if (inside.includes(path.replace(/-(wal|shm|journal)$/, ''))) refuse(path, NOT_SAVED.excluded)
  }
  const snapshot = await folder.snapshot({ ...options, include: [...existing, ...created] })
  const holdings = await folder.disk.holdings({ snapshot: snapshot.id, paths: existing })
  const entries = existing.map((path, index) => {
    const held = holdings[index] ?? 'ignored'
    return typeof held === 'string' ? refuse(path, NOT_SAVED[held]) : held
  })
  return { snapshot, entries }
}

export interface Change {
  verb: string
  object: string
  existing: string[]
  created?: string[]
  /** Names a safety checkpoint, for a change that gets one. */
  safetyLabel?: string
  toTrash?: boolean
  /** Throws if the files are no longer as the change found them. */
  write(): Promise<void>
}

/** Saves, writes, and records that in Activity. Call it inside `holdingToEdit`. */
export async function carryOutChange(
  call: ProjectCall,
  change: Change,
  work: Work,
): Promise<Effect> {
  const { history, project, key, signal } = call
  const { store, checkpoints, edits, works } = history
  const { verb, object, existing, created = [], safetyLabel, toTrash = true } = change
  const [projectId, keyName, named] = [project.id, key.name, [...existing, ...created]]

  const record = async (folder: Folder): Promise<Effect> => {
    const { snapshot } = await saveOrRefuse(folder, change, { ...work, quick: !safetyLabel })
    signal.throwIfAborted()
    const edit = store.db.durably(() => {
      const [kind, label] = [
        safetyLabel ? 'safety' : 'action',
        safetyLabel ?? labelOf(change),
      ] as const
      return edits.open({
        ...{ projectId, keyName, kind: 'action', verb, object, named, latest: snapshot.id },
        ...{ threadId: null, turnId: null, itemId: null, agentId: null },
        ...{ outside: [], intent: null, step: null },
        checkpointId: checkpoints.add(snapshot, { projectId, keyName, kind, label }),
      })
    })
    folder.timeline.begin(edit)
    const [written] = await Promise.allSettled([change.write()])
    // A write that failed before it changed anything must not be blamed for what made it fail.
    if (written.status === 'rejected' && written.reason instanceof Overtaken) {
      folder.timeline.end(edit.id)
      edits.delete(edit.id)
      throw written.reason
    }
    const effect = await works.run({ label: SAVING, signal: UNCANCELLED }, (last) =>
      endAction(history, edit, last, { toTrash }),
    )
    if (written.status === 'rejected') throw written.reason
    return effect ?? { files: 0, added: 0, removed: 0 }
  }

  await beginEditing(call, work)
  return holdingFolder(history, projectId, (folder) =>
    flaggingInstructions(call, named, () => record(folder)),
  )
}

/** Something else changed the files just before the write, which has written nothing. */
export class Overtaken extends Error {}
