import { copyFileSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import Database from 'better-sqlite3'
import { CANCELLED, lockedMessage, tooLargeMessage, type Limits } from '../limits.ts'
import { codeOf } from '../../../shared/errors.ts'

export interface BackupJob {
  file: string
  dataFile: string
  scratchDir: string
  limits: Limits
  /** Shared with the main thread, which sets it to 1 to cancel. */
  cancelled: Int32Array
}

/** Smaller steps start again at each write by another program, and may never finish. */
const ALL_PAGES = 0x7fffffff
const RETRY_MS = 10

/** Not read-only, because a read-only connection leaves `-wal` and `-shm` files behind. */
async function withDatabase<Result>(
  file: string,
  work: (db: Database.Database) => Result | Promise<Result>,
): Promise<Result> {
  const db = new Database(file, { fileMustExist: true, timeout: 50 })
  try {
    return await work(db)
  } finally {
    db.close()
  }
}

const numberFrom = (db: Database.Database, pragma: string): number =>
  Number(db.pragma(pragma, { simple: true }))

function stopIfCancelled(job: BackupJob): void {
  if (Atomics.load(job.cancelled, 0) !== 0) throw new Error(CANCELLED)
}

/** Repeats `attempt` while it returns false or finds the database busy. */
async function whenUnlocked(job: BackupJob, attempt: () => Promise<boolean>): Promise<void> {
  const giveUpAt = performance.now() + job.limits.lockMs
  for (;;) {
    stopIfCancelled(job)
    try {
      if (await attempt()) return
    } catch (error) {
      if (codeOf(error) === 'SQLITE_NOTADB') {
        const message = 'The file is damaged, encrypted, or not a SQLite database.'
        throw new Error(message, { cause: error })
      }
      if (!codeOf(error)?.startsWith('SQLITE_BUSY')) throw error
    }
    if (performance.now() > giveUpAt) throw new Error(lockedMessage(job.limits))
    await delay(RETRY_MS)
  }
}

/** False when the destination was locked, which better-sqlite3 reports as a backup of no pages. */
async function copy(source: Database.Database, to: string, job: BackupJob): Promise<boolean> {
  const progress = (): number => {
    stopIfCancelled(job)
    return ALL_PAGES
  }
  return (await source.backup(to, { progress })).totalPages > 0
}

/** Returns the file's permission bits, or null if there is no file. */
export async function saveSqlite(job: BackupJob): Promise<number | null> {
  const stats = statSync(job.file, { throwIfNoEntry: false })
  if (!stats) return null
  if (!stats.isFile()) throw new Error('It is not a file.')
  await whenUnlocked(job, () =>
    withDatabase(job.file, async (db) => {
      // The read lock lasts from the first pragma to the end of the copy.
      db.exec('BEGIN')
      const bytes = numberFrom(db, 'page_count') * numberFrom(db, 'page_size')
      if (bytes > job.limits.bytes) throw new Error(tooLargeMessage(job.limits))
      await copy(db, job.dataFile, job)
      return true
    }),
  )
  return stats.mode & 0o777
}

/** A database in WAL mode accepts only pages of its own size. */
async function sourceFor(job: BackupJob, existed: boolean): Promise<string> {
  const needed = await withDatabase(job.file, (db) =>
    db.pragma('journal_mode', { simple: true }) === 'wal' ? numberFrom(db, 'page_size') : null,
  )
  const saved = existed ? await withDatabase(job.dataFile, (db) => numberFrom(db, 'page_size')) : 0
  if (existed && (needed === null || needed === saved)) return job.dataFile
  const resized = join(job.scratchDir, 'resized')
  copyFileSync(job.dataFile, resized)
  await withDatabase(resized, (db) => {
    db.exec(`PRAGMA journal_mode = DELETE; PRAGMA page_size = ${needed ?? 4096}; VACUUM`)
  })
  return resized
}

function createFile(file: string, mode: number): void {
  mkdirSync(dirname(file), { recursive: true })
  // A deleted database's journals would be replayed into the new file.
  for (const suffix of ['-wal', '-shm', '-journal']) rmSync(file + suffix, { force: true })
  writeFileSync(file, '', { mode, flag: 'wx' })
}

/**
 * Writes into the file in one transaction, so open connections see the change. A null `mode`
 * stands for a database that didn't exist: the file is then emptied, as it may be open.
 */
export async function restoreSqlite(job: BackupJob, mode: number | null): Promise<void> {
  const stats = statSync(job.file, { throwIfNoEntry: false })
  if (stats && !stats.isFile()) throw new Error('It is not a file.')
  if (!stats) {
    if (mode === null) return
    createFile(job.file, mode | 0o200)
  }
  try {
    await whenUnlocked(job, async () =>
      withDatabase(await sourceFor(job, mode !== null), (db) => copy(db, job.file, job)),
    )
  } catch (error) {
    if (!stats && statSync(job.file).size === 0) rmSync(job.file)
    throw error
  }
}
