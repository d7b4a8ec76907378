import { closeSync, existsSync, openSync, rmSync, statSync } from 'node:fs'
import Database from 'better-sqlite3'
import { messageOf } from '../../shared/errors.ts'
import { formatBytes } from '../../shared/format.ts'
import { formatOf, makeCopy } from './copies.ts'
import { Db } from './database.ts'
import { damaged, faultFrom, isDamage, StoreFault, tooNew } from './faults.ts'
import type { Health } from './health.ts'
import { MIGRATIONS } from './migrations/index.ts'
import { plainDamage } from './raw-checks.ts'
import { damageMarkOf, isMarkedDamaged, reserveOf } from './side-files.ts'

export const isSound = (connection: Database.Database): boolean =>
  connection.pragma('integrity_check(1)', { simple: true }) === 'ok'

/** Reads every page only if damage was met before, since the file may have been replaced since. */
function examine(reader: Database.Database, latest: number): void {
  const file = reader.name
  if (formatOf(reader) > latest) throw tooNew(file)
  reader.prepare('SELECT count(*) FROM sqlite_schema').get()
  if (!isMarkedDamaged(file)) return
  if (!isSound(reader)) throw damaged(file, null)
  rmSync(damageMarkOf(file))
}

function copyFirst(connection: Database.Database): void {
  const file = connection.name
  try {
    makeCopy(connection, 'upgrade')
  } catch (error) {
    if (isDamage(error)) throw error
    const isFull = faultFrom(error, file)?.kind === 'full'
    const cause = isFull
      ? `the disk is full. Free at least ${formatBytes(statSync(file).size)}`
      : `${messageOf(error)}. Mend that`
    const message = `Belay's database ${file} was not upgraded, because it could not be copied first: ${cause}, then try again.`
    throw new StoreFault(isFull ? 'full' : 'unusable', file, message, error)
  }
}

/** In one transaction, so that after a failure the earlier version of Belay still opens it. */
export function migrate(connection: Database.Database, migrations: string[]): void {
  try {
    connection.transaction(() => {
      for (const migration of migrations.slice(formatOf(connection))) connection.exec(migration)
      connection.pragma(`user_version = ${migrations.length}`)
    })()
  } catch (error) {
    const file = connection.name
    const message = `Belay's database ${file} could not be upgraded: ${messageOf(error)}. It is as it was, so the version of Belay that you had before still opens it.`
    throw faultFrom(error, file) ?? new StoreFault('unusable', file, message, error)
  }
}

/** Until a new file has its log, a kill can leave a journal, which a reader can't roll back. */
function rollBackJournal(file: string): void {
  if (!existsSync(`${file}-journal`)) return
  const connection = new Database(file)
  try {
    formatOf(connection)
  } finally {
    connection.close()
  }
}

function connect(file: string, migrations: string[]): Database.Database {
  const damage = plainDamage(file)
  if (damage) throw damaged(file, damage)
  // SQLite gives its log the same permissions.
  if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600))
  rollBackJournal(file)
  // While this is open, closing the other can't move the log into a file that has been refused.
  const reader = new Database(file, { readonly: true })
  let connection: Database.Database | undefined
  try {
    examine(reader, migrations.length)
    connection = new Database(file)
    const format = formatOf(connection)
    if (format > 0 && format < migrations.length) copyFirst(connection)
    connection.pragma('journal_mode = WAL')
    if (format < migrations.length) migrate(connection, migrations)
    connection.pragma('synchronous = NORMAL')
    connection.pragma('foreign_keys = ON')
    return connection
  } catch (error) {
    connection?.close()
    throw error
  } finally {
    reader.close()
  }
}

/** Refuses, without changing it, a file that is damaged or too new. Copies it before a migration. */
export function openDatabase(health: Health, migrations = MIGRATIONS): Db {
  const { file } = health
  try {
    return new Db(connect(file, migrations), health)
  } catch (error) {
    const fault = faultFrom(error, file)
    if (fault?.kind === 'full' && existsSync(reserveOf(file))) {
      rmSync(reserveOf(file))
      return openDatabase(health, migrations)
    }
    const message = `Belay's database ${file} can't be opened: ${messageOf(error)}`
    throw fault ?? new StoreFault('unusable', file, message, error)
  }
}
