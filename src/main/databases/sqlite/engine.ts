import type { BulkWorker } from '../bulk.worker.ts'
import { realPathOf, type SqliteConnection } from '../connection.ts'
import { ABSENT, type Engine, type Job } from '../engine.ts'
import { CANCELLED } from '../limits.ts'
import type { BackupJob } from './backup.ts'
import { messageOf } from '../../../shared/errors.ts'

async function inWorker<Result>(
  { file }: SqliteConnection,
  { signal, ...job }: Job,
  work: (job: BackupJob) => Promise<Result>,
): Promise<Result> {
  const leadsTo = await realPathOf(file)
  if (leadsTo !== file) throw new Error(`Its path is now a link to another file, ${leadsTo}.`)
  signal.throwIfAborted()
  const cancelled = new Int32Array(new SharedArrayBuffer(4))
  signal.addEventListener('abort', () => Atomics.store(cancelled, 0, 1))
  try {
    return await work({ ...job, file, cancelled })
  } catch (error) {
    throw messageOf(error) === CANCELLED ? signal.reason : error
  }
}

export function sqliteEngine(worker: BulkWorker): Engine<SqliteConnection> {
  return {
    async save(target, job) {
      const mode = await inWorker(target, job, (backup) => worker.call('saveSqlite', backup))
      if (mode === null) return ABSENT
      const digest = await worker.call('digest', 'sqlite', job.dataFile)
      return { existed: true, digest, settings: { mode: String(mode) } }
    },
    restore(target, saved, job) {
      const mode = saved.existed ? Number(saved.settings.mode) : null
      return inWorker(target, job, (backup) => worker.call('restoreSqlite', backup, mode))
    },
  }
}
