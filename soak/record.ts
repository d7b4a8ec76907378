import Database from 'better-sqlite3'
import { databaseFileOf } from '../src/main/engine/data-folder.ts'
import type { Stage } from './stage.ts'

/** The first column of each row. The connection is brief, so that it can't help the app recover. */
export function readDatabase(file: string, sql: string, ...parameters: string[]): string[] {
  const connection = new Database(file, { readonly: true })
  try {
    return connection
      .prepare(sql)
      .pluck()
      .all(...parameters)
      .map(String)
  } finally {
    connection.close()
  }
}

export const readRecord = ({ data }: Stage, sql: string, ...parameters: string[]): string[] =>
  readDatabase(databaseFileOf(data), sql, ...parameters)
