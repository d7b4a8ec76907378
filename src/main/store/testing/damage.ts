import { readFileSync, writeFileSync } from 'node:fs'
import Database from 'better-sqlite3'

export function change(file: string, how: (bytes: Buffer) => Buffer) {
  writeFileSync(file, how(readFileSync(file)))
}

/** Overwrites one of a table's pages of rows, counted from its first. */
export function spoilPage(file: string, table: string, index = 0) {
  const database = new Database(file)
  const sql = "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path"
  const page = database.prepare<[string], number>(sql).pluck().all(table)[index]!
  database.close()
  change(file, (bytes) => bytes.fill(0xa5, (page - 1) * 4096, page * 4096))
}
