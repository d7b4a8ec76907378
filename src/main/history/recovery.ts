import { messageOf } from '../../shared/errors.ts'
import { requireMounted } from '../projects/mount.ts'
import { closeAction } from './actions.ts'
import type { Recovery, Snapshot } from './disk/types.ts'
import type { Folder } from './folders.ts'
import { finishRewrite, type Loaded } from './going-back/finish.ts'
import type { EditRecord } from './records/edits.ts'
import type { Services } from './services.ts'
import type { Work } from './works.ts'

/** The app may have used its database since the crash, and is then left to it. */
async function finishDatabases(services: Services, edit: EditRecord, work: Work): Promise<Loaded> {
  const { checkpoints, databases } = services
  const { projectId } = edit
  const safety = checkpoints.databases(edit.checkpointId)
  const result: Loaded = { labels: [], problems: [] }
  for (const wanted of edit.intent?.databases ?? []) {
    const { key, label } = wanted.database
    try {
      const present = await databases.digest(projectId, wanted.database, work)
      if (present !== wanted.digest) {
        if (present !== safety.find(({ database }) => database.key === key)?.digest) {
          throw new Error(
            `${label} has changed since, so it was left as it is. Version history has it from before the restore.`,
          )
        }
        await databases.restore(projectId, wanted)
      }
      result.labels.push(label)
    } catch (error) {
      result.problems.push(messageOf(error))
    }
  }
  return result
}

type Ending = Recovery['outcome'] | 'unknown'

const UNFINISHED = {
  'rolled-back': 'It was rolled back, so the files are as they were before it.',
  failed:
    'It could be neither finished nor rolled back. Its safety checkpoint is in Version history.',
  unknown:
    "Its files have changed since, so Belay can't tell whether it was done, and has left them alone. Its safety checkpoint is in Version history.",
}

/** With no journal, the writing either never began or was all done. */
async function endingOf(folder: Folder, edit: EditRecord, now: Snapshot): Promise<Ending> {
  const samples = edit.intent?.samples ?? []
  if (!edit.latest || samples.length === 0) return 'finished'
  const paths = samples.map(({ path }) => path)
  const changes = await folder.disk.changes({ before: edit.latest, after: now.id, paths })
  if (changes.length === 0) return 'rolled-back'
  const isWritten = changes.some(({ path, after }) =>
    samples.some((sample) => sample.path === path && sample.oid === (after?.oid ?? null)),
  )
  return isWritten ? 'finished' : 'unknown'
}

async function recoverRewrite(
  services: Services,
  folder: Folder,
  edit: EditRecord,
  work: Work,
): Promise<string> {
  const opening = `Belay closed during a ${edit.kind} in ${services.store.projects.get(edit.projectId).name}.`
  const recovery = await folder.disk.recover()
  const now = await folder.disk.save({ ...work, include: edit.named ?? [] })
  const ending = recovery?.outcome ?? (await endingOf(folder, edit, now))
  if (ending !== 'finished') {
    services.edits.delete(edit.id)
    return [opening, UNFINISHED[ending], recovery?.detail].filter(Boolean).join(' ')
  }
  const loaded = await finishDatabases(services, edit, work)
  const text = finishRewrite(services, edit, now.id, loaded)
  const unloaded = loaded.problems.length > 0 ? ['The database was not put back.'] : []
  return [opening, `It is now finished: ${text}.`, ...unloaded, ...loaded.problems].join(' ')
}

async function recoverActions(
  services: Services,
  folder: Folder,
  actions: EditRecord[],
): Promise<void> {
  const now = await folder.disk.save({ include: actions.flatMap(({ named }) => named ?? []) })
  for (const edit of actions) folder.timeline.begin(edit)
  folder.timeline.observe(now.id, { interrupted: true })
  for (const edit of actions) folder.timeline.end(edit.id)
  for (const edit of actions) await closeAction(services, folder, edit)
}

/** Brings to an end whatever the last engine left open. Gives sentences for the person. */
export async function recover(services: Services, work: Work): Promise<string[]> {
  const { store, edits, folders } = services
  const sentences: string[] = []
  for (const [projectId, open] of Map.groupBy(edits.allOpen(), (edit) => edit.projectId)) {
    try {
      requireMounted(store, projectId)
      const folder = await folders.get(projectId)
      for (const edit of open.filter(({ kind }) => kind !== 'action')) {
        sentences.push(await recoverRewrite(services, folder, edit, work))
      }
      const actions = open.filter(({ kind }) => kind === 'action')
      if (actions.length > 0) await recoverActions(services, folder, actions)
    } catch (error) {
      const { name } = store.projects.get(projectId)
      sentences.push(
        `Belay closed while files in ${name} were changing, and can't yet tell how that ended. ${messageOf(error)} It will look again at the next start.`,
      )
    }
  }
  return sentences
}
