import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import Database from 'better-sqlite3'
import { codeOf, messageOf } from '../../shared/errors.ts'
import { makeRunFolder } from './data-folder.ts'

const RETRY_MS = 40

export interface Lock {
  release(): void
}

/**
 * Node has no file locks, so this borrows SQLite's. The system frees it when the process dies, and
 * no child inherits it. Nothing else in the process may open the file: closing it would unlock it.
 */
export function tryLock(dataFolder: string): Lock | null {
  const file = join(makeRunFolder(dataFolder), 'lock')
  let connection: Database.Database | undefined
  try {
    const held = (connection = new Database(file, { timeout: 0 }))
    held.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    return { release: () => void held.close() }
  } catch (error) {
    connection?.close()
    if (codeOf(error) === 'SQLITE_BUSY') return null
    throw new Error(`${file} can't be locked: ${messageOf(error)}`, { cause: error })
  }
}

/** `whileHeld` runs after each failed try, and may throw to give up. */
export async function waitForLock(
  dataFolder: string,
  whileHeld: () => void | Promise<void>,
): Promise<Lock> {
  for (;;) {
    const lock = tryLock(dataFolder)
    if (lock) return lock
    await whileHeld()
    // Two that try in the same instant both fail, so they must not keep step.
    await delay(RETRY_MS * (0.5 + Math.random()))
  }
}
