import workerPath from './bulk.worker.ts?modulePath'
import type { BulkApi } from './bulk.worker.ts'
import { keyOf, type Connection } from './connection.ts'
import { connectionsForRestore, connectionsForSave, withFirstAccepted } from './credentials.ts'
import { findDatabases } from './discovery/discover.ts'
import type { Engine, Job } from './engine.ts'
import { KeyLock } from './key-lock.ts'
import { deadline, DEFAULT_LIMITS, type Limits } from './limits.ts'
import { CLIENT_NAMES, DUMP_NAMES } from './mysql/client.ts'
import { mysqlEngine } from './mysql/engine.ts'
import { postgresEngine } from './postgres/engine.ts'
import { sqliteEngine } from './sqlite/engine.ts'
import { SnapshotStore, type Manifest } from './storage/snapshot-store.ts'
import { ToolFinder } from './tools/find.ts'
import type { DatabaseAccess, DatabaseEngine, DatabaseRef, Databases } from './types.ts'
import { WorkerClient } from '../workers/client.ts'
import { join, relative } from 'node:path'
import { messageOf } from '../../shared/errors.ts'
import { isInside } from '../projects/paths.ts'

export interface DatabasesOptions {
  /** A folder that holds snapshots and nothing else. It is made on first use. */
  snapshotDir: string
  /** The person's environment: PATH for the tools, and values for `${NAME}` in `.env` files. */
  env: NodeJS.ProcessEnv
  limits?: Partial<Limits>
}

const TOOL_NAMES = {
  pg_dump: ['pg_dump'],
  pg_restore: ['pg_restore'],
  psql: ['psql'],
  mysqldump: DUMP_NAMES,
  mysql: CLIENT_NAMES,
}

/** A SQLite file in the project's folder moves when that does. */
function sourcesOf({ connection, folder }: Manifest, folderNow: string): Connection[] {
  if (connection.engine !== 'sqlite' || !isInside(folder, connection.file)) return [connection]
  return [connection, { ...connection, file: join(folderNow, relative(folder, connection.file)) }]
}

export function openDatabases(options: DatabasesOptions): Databases {
  const { env } = options
  const limits = { ...DEFAULT_LIMITS, ...options.limits }
  const worker = new WorkerClient<BulkApi>(workerPath)
  const store = new SnapshotStore(options.snapshotDir, (path) => worker.call('checksum', path))
  const finder = new ToolFinder(env)
  const lock = new KeyLock()
  const closing = new AbortController()
  const engines: Record<DatabaseEngine, Engine<Connection>> = {
    sqlite: sqliteEngine(worker),
    postgres: postgresEngine(finder, worker),
    mysql: mysqlEngine(finder, worker),
  }

  async function exclusively<Result>(
    verb: 'save' | 'restore',
    database: DatabaseRef,
    access: DatabaseAccess,
    work: (job: Omit<Job, 'dataFile'>) => Promise<Result>,
  ): Promise<Result> {
    const { signal, end } = deadline(limits[`${verb}Ms`], [access.signal, closing.signal])
    try {
      return await lock.run(database.key, signal, () =>
        store.withScratchDir((scratchDir) => work({ scratchDir, limits, signal })),
      )
    } catch (error) {
      throw new Error(`Could not ${verb} ${database.label}. ${messageOf(error)}`, { cause: error })
    } finally {
      end()
    }
  }

  return {
    async discover(folder) {
      const { found, notCovered } = await findDatabases(folder, env)
      return { databases: found.map(({ ref }) => ref), notCovered }
    },

    save: (database, access) =>
      exclusively('save', database, access, async (job) => {
        const { folder } = access
        const connections = connectionsForSave(database, folder, env, store)
        const stored = await store.add((dataFile) =>
          withFirstAccepted(connections, access, async (connection) => {
            const saved = await engines[connection.engine].save(connection, { ...job, dataFile })
            return { folder, connection, saved }
          }),
        )
        return { ...stored, database }
      }),

    restore: ({ id, database }, access) =>
      exclusively('restore', database, access, async (job) => {
        const { manifest, dataFile } = await store.verified(id)
        const source = sourcesOf(manifest, access.folder).find((one) => keyOf(one) === database.key)
        if (!source) throw new Error('The snapshot came from another database.')
        const connections = connectionsForRestore(source, access.folder, env)
        await withFirstAccepted(connections, access, (connection) =>
          engines[connection.engine].restore(connection, manifest.saved, { ...job, dataFile }),
        )
      }),

    remove: (id) => store.remove(id),
    removeAllBut: (keep) => store.removeAllBut(keep),

    tools: () =>
      Promise.all(
        Object.entries(TOOL_NAMES).map(async ([name, names]) => {
          const [tool] = await finder.all(...names)
          return { name, path: tool?.path ?? null, version: tool?.version ?? null }
        }),
      ),

    async close() {
      closing.abort()
      await lock.idle()
      await worker.close()
    },
  }
}
