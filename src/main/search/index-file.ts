import { appendFileSync, existsSync, rmSync } from 'node:fs'
import Database from 'better-sqlite3'
import { codeOf } from '../../shared/errors.ts'
import { Db, openReadOnly } from '../store/database.ts'

export interface SearchFiles {
  record: string
  index: string
}

/** Raise this when the tables or what goes in them change. Any other version is built afresh. */
export const VERSION = 2

const TABLES = `
CREATE TABLE threads (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, updated_at INTEGER);
-- Every item that has been read. A stamp differs when its text does.
CREATE TABLE seen (
  seq INTEGER PRIMARY KEY, item_id TEXT NOT NULL, thread INTEGER NOT NULL,
  stamp TEXT NOT NULL, recheck INTEGER NOT NULL
);
CREATE INDEX seen_by_thread ON seen (thread);
CREATE INDEX seen_to_recheck ON seen (seq) WHERE recheck;
CREATE TABLE texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL);
-- Without positions it is far smaller and quicker to build. Its answers are checked against texts.
CREATE VIRTUAL TABLE grams USING fts5 (
  text, content = '', contentless_delete = 1, detail = none, tokenize = 'trigram case_sensitive 1'
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (grams, row);
CREATE TABLE writes (
  path TEXT NOT NULL, thread INTEGER NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (path, seq)
) WITHOUT ROWID;
CREATE INDEX writes_by_seq ON writes (seq);
CREATE TABLE state (mark TEXT NOT NULL, holds_deleted INTEGER NOT NULL);
INSERT INTO state VALUES ('', 0);
PRAGMA user_version = ${VERSION};`

export const PARTS = ['row', 'detail', 'output'] as const

/** A text's id is its thread's number, its item's seq and its part, so a thread is one range. */
export const THREAD_SPAN = 2 ** 32
export const ITEM_SPAN = 4
export const firstTextId = (thread: number, seq = 0): number =>
  thread * THREAD_SPAN + seq * ITEM_SPAN

/** JavaScript's numbers are bound as reals, with which FTS5 would scan every row. */
export const ID_RANGE = 'rowid >= CAST(? AS INTEGER) AND rowid < CAST(? AS INTEGER)'

const OTHER_VERSION = 'OTHER_VERSION'

export const needsRebuilding = (error: unknown): boolean =>
  /^(SQLITE_CORRUPT|SQLITE_NOTADB|OTHER_VERSION)/.test(codeOf(error) ?? '')

/** False for an index that is still empty. */
function hasTables(index: Db): boolean {
  const version = index.get<{ user_version: number }>('PRAGMA user_version')?.user_version
  if (version === 0 || version === VERSION) return version === VERSION
  throw Object.assign(new Error('It was made by another version.'), { code: OTHER_VERSION })
}

export function openIndex(file: string): Db {
  // The data folder itself may be open to others.
  if (!existsSync(file)) appendFileSync(file, '', { mode: 0o600 })
  const connection = new Database(file)
  try {
    const index = new Db(connection)
    const isNew = !hasTables(index)
    if (isNew) connection.pragma('auto_vacuum = FULL')
    connection.pragma('journal_mode = WAL')
    connection.pragma('synchronous = NORMAL')
    connection.pragma('secure_delete = ON')
    if (isNew) index.transaction(() => connection.exec(TABLES))
    return index
  } catch (error) {
    connection.close()
    throw error
  }
}

/** Undefined if there is no index yet. */
export function readIndex<Value>(file: string, read: (index: Db) => Value): Value | undefined {
  if (!existsSync(file)) return undefined
  const index = openReadOnly(file)
  try {
    return index.transaction(() => (hasTables(index) ? read(index) : undefined))
  } finally {
    index.close()
  }
}

export function removeIndex(file: string): void {
  for (const suffix of ['-wal', '-shm', '']) rmSync(file + suffix, { force: true })
}

/** Differs once items or threads have come or gone. Empty while there are no items. */
export function markOf(record: Db): string {
  const sql = `SELECT id || ' ' || (SELECT count(*) || ' ' || sum(updated_at) FROM threads) AS mark
    FROM items ORDER BY seq DESC LIMIT 1`
  return record.get<{ mark: string }>(sql)?.mark ?? ''
}

/** Cheap enough for the main thread, which so needs no worker to learn that there is nothing to do. */
export function isBehind(record: Db, file: string): boolean {
  const stored = readIndex(file, (index) => index.get<{ mark: string }>('SELECT mark FROM state'))
  return (stored?.mark ?? '') !== markOf(record)
}
