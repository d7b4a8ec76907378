import { tildePath } from '../../../shared/format.ts'
import { holdingFolder } from '../../history/going-back/rewrite.ts'
import type { Services } from '../../history/services.ts'
import { displayPath, isInside } from '../../projects/paths.ts'
import type { WorkerClient } from '../../workers/client.ts'
import { homeOf } from '../../projects/home.ts'
import { spelled } from './ground.ts'
import type { ChangeRecord, ChangeRecords } from './records.ts'
import type { SurveyApi } from './survey.worker.ts'
import { sameVersion, type Version } from './versions.ts'
import type { InstructionWatcher } from './watcher.ts'

export interface Parts {
  services: Services
  worker: WorkerClient<SurveyApi>
  records: ChangeRecords
  watcher: InstructionWatcher
}

const CHANGED_SINCE = 'Something else has changed the file since, and that work would be lost.'

/** What the file must hold now, and what it would be given. */
const stepOf = ({ before, after, putBackAt }: ChangeRecord): (Version | null)[] =>
  putBackAt === null ? [after, before] : [before, after]

/** Why a waiting change can't be put back, or one that was put back can't be made again. */
export async function refusalOf(
  change: ChangeRecord,
  present: Version | null,
): Promise<string | null> {
  const [expected = null] = stepOf(change)
  if (change.before?.content === null)
    return "Its earlier content is unknown, so it can't be put back."
  if (!sameVersion(present, expected)) return CHANGED_SINCE
  if (change.after?.content === null)
    return 'Its present content is too large to save first, or unreadable.'
  const isMoved = (await spelled(change.path)) !== change.path
  return isMoved ? 'Its folder has since become a link to another place.' : null
}

/** Belay's own write must not pass for the work of a command that is running in the folder. */
async function apartFromActions(
  { services }: Parts,
  { projectId, path }: ChangeRecord,
  write: () => Promise<boolean>,
): Promise<boolean> {
  const { folder } = services.store.projects.get(projectId)
  const isWatched = services.edits.allOpen().some((edit) => edit.projectId === projectId)
  if (!isWatched || !isInside(folder, path)) return write()
  return holdingFolder(services, projectId, async (held) => {
    await held.snapshot()
    const written = await write()
    held.timeline.skipTo((await held.disk.save()).id)
    return written
  })
}

async function tellThread({ services }: Parts, change: ChangeRecord): Promise<void> {
  const { store, threads, environment } = services
  const home = homeOf(await environment())
  const { threadId, projectId, before, putBackAt } = change
  if (!threadId || !store.threads.find(threadId)) return
  const path = displayPath(store.projects.get(projectId).folder, change.path)
  const verb = putBackAt !== null ? 'brought back the change to' : before ? 'put back' : 'took away'
  threads.tellAgent(
    threadId,
    `Since your last turn, the user ${verb} ${JSON.stringify(path)}. Read it again before you rely on it, and leave it as it is unless you are asked to change it.`,
  )
  const title = `You ${verb} ${tildePath(path, home)}`
  threads.addNotice(threadId, { level: 'info', title, advice: null, detail: null, remedies: [] })
}

/** Puts a change back, or undoes that. Both of its contents are on record before anything is written. */
export async function setPutBack(parts: Parts, changeId: string, putBack: boolean): Promise<void> {
  const { services, worker, records, watcher } = parts
  const change = records.get(changeId)
  if ((change.putBackAt !== null) === putBack) return
  const [expected = null, next = null] = stepOf(change)
  const refusal = await refusalOf(change, await worker.call('read', change.path))
  if (refusal) throw new Error(`Nothing was written. ${refusal}`)

  let written = false
  const write = async (): Promise<boolean> => {
    records.setPutBack(changeId, putBack ? Date.now() : null)
    try {
      return (written = await worker.call('write', change.path, expected, next))
    } finally {
      if (!written) records.setPutBack(changeId, change.putBackAt)
    }
  }
  try {
    await apartFromActions(parts, change, () => watcher.unblamed(change.path, write))
  } finally {
    services.events.emit('instructions.changed', {})
  }
  if (!written) throw new Error(`Nothing was written. ${CHANGED_SINCE}`)
  await tellThread(parts, change)
}
