import { dirname } from 'node:path'
import Database from 'better-sqlite3'
import { hasCode } from '../../../../shared/errors.ts'
import { fs } from '../fs.ts'
import type { StoreDir } from './store-dir.ts'

const WAIT_MS = 30_000

/** Node has no file locks, so this borrows SQLite's, which the system frees if the process dies. */
export async function withStoreLock<T>(dir: StoreDir, run: () => Promise<T>): Promise<T> {
  fs.mkdirSync(dirname(dir.lock), { recursive: true, mode: 0o700 })
  const lock = new Database(dir.lock, { timeout: WAIT_MS })
  try {
    try {
      lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    } catch (error) {
      if (!hasCode(error, 'SQLITE_BUSY')) throw error
      throw new Error("Another Belay process is using this folder's checkpoints.", { cause: error })
    }
    return await run()
  } finally {
    lock.close()
  }
}
