import { open, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import type { BulkWorker } from '../bulk.worker.ts'
import type { ServerConnection } from '../connection.ts'
import { ABSENT, ConnectionRefused, type Engine, type Job, type Saved } from '../engine.ts'
import { lockedMessage, withoutCancel } from '../limits.ts'
import type { ToolFinder } from '../tools/find.ts'
import { ToolFailed } from '../tools/run.ts'
import { PostgresClient, quoteName } from './client.ts'
import { beginAndClearSql, createDatabaseSql, describeSql } from './scripts.ts'
import { messageOf } from '../../../shared/errors.ts'

/** Where to connect in order to look for, or make, another database. */
const MAINTENANCE_DATABASE = 'postgres'

const description = z.object({
  major: z.number(),
  settings: z.record(z.string(), z.string()).nullable(),
})
type Description = z.infer<typeof description>

async function describe(client: PostgresClient, database: string, job: Job): Promise<Description> {
  const ask = async (through: string): Promise<Description> =>
    description.parse(JSON.parse(await client.psql(['-c', describeSql(database)], job, through)))
  try {
    return await ask(database)
  } catch (error) {
    if (!(error instanceof ToolFailed)) throw error
    // Only the catalog's word counts as "it doesn't exist". Otherwise the first error stands.
    const mayBeMissing = ToolFailed.matches(error, /FATAL/)
    const outside = mayBeMissing ? await ask(MAINTENANCE_DATABASE).catch(() => null) : null
    job.signal.throwIfAborted()
    if (outside?.settings === null) return outside
    throw new ConnectionRefused(error.message, { cause: error })
  }
}

function explainLocks(error: unknown, job: Job): never {
  const timedOut = ToolFailed.matches(error, /(lock|statement) timeout/)
  throw timedOut ? new Error(lockedMessage(job.limits), { cause: error }) : error
}

/** pg_dump 17 writes a setting that older servers reject. It is turned into a comment in place. */
async function disableNewerSettings(script: string, serverMajor: number): Promise<void> {
  if (serverMajor >= 17) return
  const file = await open(script, 'r+')
  try {
    const { buffer } = await file.read(Buffer.alloc(1024), 0, 1024, 0)
    const at = buffer.indexOf('\nSET transaction_timeout = 0;')
    if (at !== -1) await file.write('-- ', at + 1)
  } finally {
    await file.close()
  }
}

/** The whole script is written before the server is touched. Its only COMMIT is its last statement. */
async function writeLoadScript(client: PostgresClient, major: number, job: Job): Promise<string> {
  const [list, script] = [join(job.scratchDir, 'list'), join(job.scratchDir, 'load.sql')]
  const entries = (await client.run('pg_restore', ['--list', job.dataFile], job)).split('\n')
  // Only its owner may comment on an extension, which brings its own comment anyway.
  const wanted = entries.filter((entry) => !/^\d+; \d+ \d+ COMMENT - EXTENSION /.test(entry))
  await writeFile(list, wanted.join('\n'))
  const args = ['--single-transaction', `--use-list=${list}`, `--file=${script}`, job.dataFile]
  await client.run('pg_restore', args, job)
  await disableNewerSettings(script, major)
  return script
}

async function restore(
  client: PostgresClient,
  database: string,
  saved: Saved,
  job: Job,
): Promise<void> {
  const { major, settings } = await describe(client, database, job)
  if (!saved.existed && !settings) return
  client.matchVersion(major)
  const load = saved.existed ? ['-f', await writeLoadScript(client, major, job)] : ['-c', 'COMMIT']
  const clear = beginAndClearSql(job.limits.lockMs, saved.settings.hasPublic !== 'false')
  const administer = (sql: string): Promise<string> =>
    client.psql(['-c', sql], withoutCancel(job), MAINTENANCE_DATABASE)

  if (!settings) await administer(createDatabaseSql(database, saved.settings))
  try {
    await client.psql(['-c', clear, ...load], job)
  } catch (error) {
    if (!settings) {
      await administer(`DROP DATABASE ${quoteName(database)}`).catch((cause: unknown) => {
        const left = `The empty database made for it is still there: ${messageOf(cause)}`
        throw new Error(`${messageOf(error)} ${left}`, { cause })
      })
    }
    explainLocks(error, job)
  }
}

export function postgresEngine(finder: ToolFinder, worker: BulkWorker): Engine<ServerConnection> {
  return {
    async save(target, job) {
      const client = await PostgresClient.open(target, finder)
      const { major, settings } = await describe(client, target.database, job)
      if (!settings) return ABSENT
      client.matchVersion(major)
      const format = ['--format=custom', '--compress=1', '--no-subscriptions', '--no-password']
      const args = [...format, `--lock-wait-timeout=${job.limits.lockMs}`]
      await client
        .run('pg_dump', args, job, { outputFile: job.dataFile })
        .catch((error: unknown) => explainLocks(error, job))
      // The archive holds times and object ids, but its text doesn't. Reading it also checks it.
      const text = join(job.scratchDir, 'dump.sql')
      await client.run('pg_restore', ['--file=-', job.dataFile], job, { outputFile: text })
      return { existed: true, settings, digest: await worker.call('digest', 'postgres', text) }
    },
    async restore(target, saved, job) {
      await restore(await PostgresClient.open(target, finder), target.database, saved, job)
    },
  }
}
