import type { BulkWorker } from '../bulk.worker.ts'
import type { ServerConnection } from '../connection.ts'
import { ABSENT, ConnectionRefused, type Engine, type Job, type Saved } from '../engine.ts'
import type { ToolFinder } from '../tools/find.ts'
import { ToolFailed } from '../tools/run.ts'
import { MysqlClient, quoteName } from './client.ts'
import { restoreMysql } from './restore.ts'

const UNKNOWN_DATABASE = /ERROR 1049 /

interface Connected {
  client: MysqlClient
  account: string
  /** Null when the database doesn't exist. */
  settings: Saved['settings'] | null
}

async function connect(target: ServerConnection, finder: ToolFinder, job: Job): Promise<Connected> {
  const client = await MysqlClient.open(target, finder)
  const who = 'SELECT VERSION(), CURRENT_USER()'
  // A catalog query would hide a database that the user may not see, as if it didn't exist.
  const inside = `USE ${quoteName(target.database)}; ${who}, @@character_set_database, @@collation_database`
  const [[version = '', account = '', charset, collation] = []] = await client
    .query(inside, job)
    .catch((error: unknown) => {
      if (!(error instanceof ToolFailed)) throw error
      if (ToolFailed.matches(error, UNKNOWN_DATABASE)) return client.query(who, job)
      throw new ConnectionRefused(error.message, { cause: error })
    })
  client.matchVersion(version)
  return { client, account, settings: charset && collation ? { charset, collation } : null }
}

export function mysqlEngine(finder: ToolFinder, worker: BulkWorker): Engine<ServerConnection> {
  return {
    async save(target, job) {
      const { client, settings } = await connect(target, finder, job)
      if (!settings) return ABSENT
      await client.dump(job.dataFile, job)
      return { existed: true, settings, digest: await worker.call('digest', 'mysql', job.dataFile) }
    },
    async restore(target, saved, job) {
      const { client, account, settings } = await connect(target, finder, job)
      await restoreMysql({ client, worker, target, account, job }, saved, settings)
    },
  }
}
