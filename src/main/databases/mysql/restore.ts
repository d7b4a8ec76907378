import { hash } from 'node:crypto'
import { join } from 'node:path'
import type { BulkWorker } from '../bulk.worker.ts'
import { keyOf, type ServerConnection } from '../connection.ts'
import type { Job, Saved } from '../engine.ts'
import { lockedMessage, withoutCancel } from '../limits.ts'
import { ToolFailed } from '../tools/run.ts'
import { quoteName, type MysqlClient } from './client.ts'
import { messageOf } from '../../../shared/errors.ts'

type Settings = Saved['settings']

export interface Restore {
  client: MysqlClient
  worker: BulkWorker
  target: ServerConnection
  /** The account as the server knows it: `user@host`. */
  account: string
  job: Job
}

const SCRATCH_PREFIX = 'belay_rehearsal_'
const ACCESS_DENIED_AT_START = /ERROR 1044 .* at line [12]:/
const LOCKED_AT_START = /ERROR 1205 .* at line [12]:/

/** Nothing has changed if line 1 or 2 is refused. Line 1 proves the right to make the database again. */
function recreateSql(database: string, { charset = '', collation = '' }: Settings): string {
  const name = quoteName(database)
  const definition = `${name} CHARACTER SET ${quoteName(charset)} COLLATE ${quoteName(collation)}`
  return [
    `SET foreign_key_checks = 0; CREATE DATABASE IF NOT EXISTS ${definition};`,
    `DROP DATABASE ${name};`,
    `CREATE DATABASE ${definition};`,
    `USE ${name};`,
  ].join('\n')
}

const dropSql = (database: string): string =>
  `SET foreign_key_checks = 0; DROP DATABASE IF EXISTS ${quoteName(database)}`

function missingRightMessage(account: string): string {
  const at = account.lastIndexOf('@')
  const grantee = `${quoteName(account.slice(0, at))}@${quoteName(account.slice(at + 1))}`
  const grant = `GRANT ALL ON \`${SCRATCH_PREFIX}%\`.* TO ${grantee};`
  return `A restore is first tried in a scratch database, which this user may not make. Nothing was changed. An administrator can allow it with: ${grant}`
}

async function rehearse(
  restore: Restore,
  subject: string,
  dumpFile: string,
  settings: Settings,
): Promise<void> {
  const { client, worker, target, job } = restore
  // The name is the same each time, so that the next restore clears what a crash left.
  const scratch = SCRATCH_PREFIX + hash('sha256', keyOf(target)).slice(0, 12)
  const path = join(job.scratchDir, 'rehearsal.sql')
  const script = { path, opening: recreateSql(scratch, settings), dumpFile }
  await worker.call('writeScript', { ...script, rehearsalOf: target.database })
  let failure: string | undefined
  try {
    await client.load(path, job)
  } catch (error) {
    if (ToolFailed.matches(error, ACCESS_DENIED_AT_START)) {
      throw new Error(missingRightMessage(restore.account), { cause: error })
    }
    failure = messageOf(error)
  }
  await client.query(dropSql(scratch), withoutCancel(job)).catch((error: unknown) => {
    failure = `${failure ?? ''} ${scratch} could not be dropped: ${messageOf(error)}`.trim()
  })
  job.signal.throwIfAborted()
  if (failure) {
    throw new Error(
      `${subject} failed a trial in a scratch database, so nothing was changed. ${failure}`,
    )
  }
}

/** One detached client drops and loads, so the database is finished even if Belay is killed. */
async function replace(restore: Restore, dumpFile: string, settings: Settings): Promise<void> {
  const { client, worker, target, job } = restore
  const path = join(job.scratchDir, 'load.sql')
  const opening = recreateSql(target.database, settings)
  await worker.call('writeScript', { path, opening, dumpFile })
  await client.load(path, withoutCancel(job), { detached: true })
}

/** MySQL can't undo a DROP, so the snapshot and a dump to fall back on must both be seen to load. */
export async function restoreMysql(
  restore: Restore,
  saved: Saved,
  present: Settings | null,
): Promise<void> {
  const { client, target, job } = restore
  const settings = saved.existed ? saved.settings : present
  if (!settings) return
  if (saved.existed) await rehearse(restore, 'The snapshot', job.dataFile, settings)
  const fallback = join(job.scratchDir, 'present.sql')
  if (present) {
    await client.dump(fallback, job)
    await rehearse(restore, 'Its present contents', fallback, present)
  }
  job.signal.throwIfAborted()
  try {
    await replace(restore, job.dataFile, settings)
  } catch (error) {
    const cause = messageOf(error)
    if (ToolFailed.matches(error, LOCKED_AT_START)) {
      throw new Error(lockedMessage(job.limits), { cause: error })
    }
    if (present && ToolFailed.matches(error, ACCESS_DENIED_AT_START)) throw error
    const putBack = present
      ? replace(restore, fallback, present)
      : client.query(dropSql(target.database), withoutCancel(job))
    await putBack.catch((second: unknown) => {
      const state = 'It could not be put back either, and may be incomplete until it is restored.'
      throw new Error(`${cause} ${state} ${messageOf(second)}`, { cause: second })
    })
    throw new Error(`It was put back as it was. ${cause}`, { cause: error })
  }
}
