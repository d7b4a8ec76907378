import { isAbsolute, join, relative } from 'node:path'
import type { Db } from '../store/database.ts'
import { isInside } from './paths.ts'

const PATH_FIELDS = ['path', 'cwd', 'file']
const SQLITE_KEY = 'sqlite:'

/** Each holds JSON with whole paths in it: the table, the column, and which rows are the project's. */
const HOLDERS = [
  ['projects', 'choices', 'id = ?'],
  ['threads', 'memory', 'project_id = ?'],
  ['project_grants', 'data', 'project_id = ?'],
  ['edits', 'intent', 'project_id = ?'],
  [
    'database_snapshots',
    'data',
    'checkpoint_id IN (SELECT id FROM checkpoints WHERE project_id = ?)',
  ],
] as const

/** Changes the paths that Belay acts on. What the conversations say stays as it was said. */
export function moveRows(db: Db, projectId: string, from: string, to: string): void {
  const moved = (path: string): string =>
    isAbsolute(path) && isInside(from, path) ? join(to, relative(from, path)) : path
  const movedIn = (value: unknown, field: string): unknown => {
    // Only an agent's adapter can read that.
    if (field === 'resume') return value
    if (Array.isArray(value)) return value.map((part) => movedIn(part, field))
    if (value && typeof value === 'object') {
      const fields = Object.entries(value).map(([name, part]) => [name, movedIn(part, name)])
      return Object.fromEntries(fields)
    }
    if (typeof value !== 'string') return value
    if (field === 'key' && value.startsWith(SQLITE_KEY)) {
      return SQLITE_KEY + moved(value.slice(SQLITE_KEY.length))
    }
    return field === 'extraFolders' || PATH_FIELDS.includes(field) ? moved(value) : value
  }

  db.run('UPDATE projects SET folder = ? WHERE id = ?', to, projectId)
  for (const [table, column, own] of HOLDERS) {
    const sql = `SELECT id, ${column} AS json FROM ${table} WHERE ${own} AND ${column} != 'null'`
    for (const { id, json } of db.all<{ id: string; json: string }>(sql, projectId)) {
      const changed = JSON.stringify(movedIn(JSON.parse(json), ''))
      // A grant may now be the twin of another.
      const update = `UPDATE OR REPLACE ${table} SET ${column} = ? WHERE id = ?`
      if (changed !== json) db.run(update, changed, id)
    }
  }
  const key = "data ->> '$.database.key'"
  db.run(`UPDATE database_snapshots SET key = ${key} WHERE key != ${key}`)
  const changes = 'SELECT id, path FROM instruction_changes WHERE project_id = ?'
  for (const { id, path } of db.all<{ id: string; path: string }>(changes, projectId)) {
    db.run('UPDATE instruction_changes SET path = ? WHERE id = ?', moved(path), id)
  }
}
