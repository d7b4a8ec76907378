import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { stampNow, syncFile } from '../copies.ts'
import { Db } from '../database.ts'
import { isDamage } from '../faults.ts'
import { MIGRATIONS } from '../migrations/index.ts'
import { isSound, migrate } from '../open.ts'
import { asideFolderOf, damageMarkOf } from '../side-files.ts'
import { holdAll } from './held.ts'
import { reconcile } from './reconcile.ts'
import { salvage } from './salvage.ts'

/** What to go on with. */
export type Source = { type: 'salvage' } | { type: 'copy'; path: string } | { type: 'nothing' }

export interface Repaired {
  /** The folder that now holds the old database. */
  aside: string
  threads: number
}

/** A copy would let in again whoever has been revoked since. */
const WAYS_IN = ['access_keys', 'devices', 'telegram_chats']

const DAMAGED_TOO = 'That copy is damaged too.'

/** Made from the old rows, and made again when they are needed. */
const DERIVED = ['search.db', 'search.db-wal', 'search.db-shm', 'find']

/** Returns how many threads it holds. */
function build(file: string, next: string, source: Source): number {
  if (source.type === 'copy') copyFileSync(source.path, next)
  else writeFileSync(next, '', { mode: 0o600 })
  const connection = new Database(next)
  try {
    connection.pragma('foreign_keys = OFF')
    if (source.type === 'salvage') salvage(file, connection, `${next}-source`)
    if (!isSound(connection)) throw new Error(DAMAGED_TOO)
    migrate(connection, MIGRATIONS)
    const db = new Db(connection)
    return db.transaction(() => {
      if (source.type === 'copy') for (const table of WAYS_IN) db.run(`DELETE FROM ${table}`)
      reconcile(db, file)
      return db.get<{ count: number }>('SELECT count(*) AS count FROM threads')?.count ?? 0
    })
  } catch (cause) {
    throw source.type === 'copy' && isDamage(cause) ? new Error(DAMAGED_TOO, { cause }) : cause
  } finally {
    connection.close()
  }
}

/**
 * Moves the database aside, byte for byte, once its successor is whole. The caller must hold the
 * data folder's lock.
 */
export function repair(file: string, source: Source): Repaired {
  const aside = join(asideFolderOf(file), stampNow())
  const next = join(aside, 'next.tmp')
  mkdirSync(aside, { recursive: true, mode: 0o700 })
  let threads: number
  try {
    threads = build(file, next, source)
    syncFile(next)
    holdAll(file, aside)
    for (const name of DERIVED) rmSync(join(dirname(file), name), { force: true, recursive: true })
  } catch (error) {
    rmSync(aside, { recursive: true })
    throw error
  }
  for (const old of [file, `${file}-wal`, `${file}-shm`, `${file}-journal`]) {
    if (existsSync(old)) renameSync(old, join(aside, basename(old)))
  }
  renameSync(next, file)
  rmSync(damageMarkOf(file), { force: true })
  return { aside, threads }
}
