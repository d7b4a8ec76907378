import { copyFileSync, existsSync, rmSync } from 'node:fs'
import Database from 'better-sqlite3'
import { formatOf } from '../copies.ts'
import { isDamage } from '../faults.ts'
import { MIGRATIONS } from '../migrations/index.ts'
import { migrate } from '../open.ts'
import { mendFirstPage } from './first-page.ts'

/** It is derived, and find makes it again. */
const SKIPPED = ['stretch_versions', 'sqlite_sequence']

/** Undefined where the file is too damaged to say. */
function tolerantly<Value>(read: () => Value): Value | undefined {
  try {
    return read()
  } catch (error) {
    if (isDamage(error)) return undefined
    throw error
  }
}

const MOST_STEPS = 2000

/** Reads on from beyond each bad page, in steps that grow slowly so that little is jumped over. */
function readRows(source: Database.Database, select: string, take: (row: unknown[]) => void): void {
  const sql = `${select} WHERE rowid >= ? ORDER BY rowid`
  const rows = source.prepare<[number], unknown[]>(sql).raw()
  let next = Number.MIN_SAFE_INTEGER
  for (let misses = 0; misses < MOST_STEPS; misses++) {
    const isDone = tolerantly(() => {
      for (const [rowid, ...row] of rows.iterate(next)) {
        if (Number(rowid) < next) continue
        next = Number(rowid) + 1
        misses = 0
        take(row)
      }
      return true
    })
    if (isDone) return
    next = Math.max(1, next + Math.floor(1.01 ** misses))
  }
}

const columnsOf = (connection: Database.Database, table: string): string[] =>
  connection.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck().all(table)

function copyTables(source: Database.Database, target: Database.Database): void {
  const tables = "SELECT name FROM sqlite_schema WHERE type = 'table'"
  for (const table of target.prepare<[], string>(tables).pluck().all()) {
    const found = tolerantly(() => columnsOf(source, table)) ?? []
    const columns = columnsOf(target, table).filter((column) => found.includes(column))
    if (SKIPPED.includes(table) || columns.length === 0) continue
    const names = columns.map((column) => `"${column}"`).join()
    const marks = columns.map(() => '?').join()
    const insert = target.prepare(`INSERT OR IGNORE INTO ${table} (${names}) VALUES (${marks})`)
    readRows(source, `SELECT rowid, ${names} FROM ${table}`, (row) => {
      try {
        insert.run(row)
      } catch (error) {
        // Garbage can be of the wrong type, which OR IGNORE doesn't cover.
        const isGarbage =
          error instanceof Database.SqliteError && /CONSTRAINT|MISMATCH/.test(error.code)
        if (!isGarbage) throw error
      }
    })
  }
}

/** Copies every row that can be read into the new, empty `target`. It reads a copy, at `scratch`. */
export function salvage(file: string, target: Database.Database, scratch: string): void {
  const template = new Database(':memory:')
  migrate(template, MIGRATIONS)
  const header = template.serialize()
  template.close()
  let source: Database.Database | undefined
  try {
    copyFileSync(file, scratch)
    if (existsSync(`${file}-wal`)) copyFileSync(`${file}-wal`, `${scratch}-wal`)
    mendFirstPage(scratch, header)
    const opened = (source = new Database(scratch))
    // This has SQLite put up with a file that is too short, and a schema with holes.
    opened.unsafeMode().pragma('writable_schema = ON')
    const format = tolerantly(() => formatOf(opened)) ?? 0
    migrate(target, format > 0 ? MIGRATIONS.slice(0, format) : MIGRATIONS)
    target.transaction(() => copyTables(opened, target))()
  } finally {
    source?.close()
    for (const ending of ['', '-wal', '-shm']) rmSync(scratch + ending, { force: true })
  }
}
