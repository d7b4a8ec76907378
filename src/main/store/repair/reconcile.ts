// Makes a salvaged, older or empty database agree with itself, and with what is stored beside it.
import { randomBytes, randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Db } from '../database.ts'
import { storesFolderOf } from '../side-files.ts'
import { snapshotsIn, storesBeside } from './held.ts'

/** Version history lists no more than this of a project's unknown snapshots. The rest are only held. */
const MOST_ADOPTED = 50

const JSON_COLUMNS = [
  ['settings', 'value'],
  ['items', 'data'],
  ['action_details', 'body'],
  ['project_grants', 'data'],
  ['database_snapshots', 'data'],
] as const

/** A conversation outlives the loss of its thread's own row. Its agent starts with no context. */
function standInForThreads(db: Db): void {
  const first = (column: string, table: string, condition = '1'): string =>
    `(SELECT ${column} FROM ${table} WHERE thread_id = lost.id AND ${condition} ORDER BY rowid LIMIT 1)`
  db.run(
    `INSERT INTO threads (id, project_id, agent_id, title, created_at, updated_at, marks)
     SELECT id, coalesce(${first('project_id', 'checkpoints')}, ?),
       coalesce(${first('agent_id', 'agent_sessions')}, ${first('agent_id', 'edits')}, 'unknown'),
       ${first('substr(row_text, 1, 60)', 'items', "type = 'user'")}, at, at, '{"empty":false}'
     FROM (SELECT thread_id AS id, CAST(coalesce(max(data ->> 'at'), 0) AS INTEGER) AS at FROM items
       WHERE thread_id NOT IN (SELECT id FROM threads) GROUP BY thread_id) AS lost`,
    randomUUID(),
  )
}

/** Its folder is missing, so the window offers to locate it. */
function standInForProjects(db: Db, file: string): void {
  const named = db.all<{ id: string }>('SELECT DISTINCT project_id AS id FROM threads')
  const stored = storesBeside(file).filter(
    (id) => snapshotsIn(join(storesFolderOf(file), id)).length > 0,
  )
  for (const id of [...named.map((row) => row.id), ...stored]) {
    const folder = join(dirname(file), 'Unknown folder', `Recovered ${id.slice(0, 4)}`)
    const sql = 'INSERT OR IGNORE INTO projects (id, folder, created_at) VALUES (?, ?, ?)'
    db.run(
      sql,
      id,
      db.get('SELECT 1 FROM projects WHERE folder = ?', folder) ? folder + id : folder,
      Date.now(),
    )
  }
}

function dropOrphans(db: Db): void {
  const sql = `SELECT broken."table" AS owner, broken.rowid AS row, "from" AS field, on_delete AS rule
    FROM pragma_foreign_key_check AS broken
    JOIN pragma_foreign_key_list(broken."table") AS link ON link.id = broken.fkid`
  type Orphan = { owner: string; row: number; field: string; rule: string }
  db.run('DELETE FROM stretch_versions')
  for (let orphans = db.all<Orphan>(sql); orphans.length > 0; orphans = db.all<Orphan>(sql)) {
    for (const { owner, row, field, rule } of orphans) {
      const change =
        rule === 'SET NULL' ? `UPDATE ${owner} SET ${field} = NULL` : `DELETE FROM ${owner}`
      db.run(`${change} WHERE rowid = ?`, row)
    }
    db.run('DELETE FROM stretch_versions')
  }
}

/** A conversation's positions must have no gaps, and nothing may point at a row that is lost. */
function closeGaps(db: Db): void {
  const lost = "DELETE FROM items WHERE parent_id != '' AND parent_id NOT IN (SELECT id FROM items)"
  while (db.run(lost) > 0);
  const misplaced = `SELECT * FROM (SELECT seq, position,
      row_number() OVER (PARTITION BY thread_id, parent_id ORDER BY position) - 1 AS place FROM items)
    WHERE position != place ORDER BY place`
  for (const { seq, place } of db.all<{ seq: number; place: number }>(misplaced)) {
    const sql = `UPDATE items SET position = ?, data = json_set(data, '$.position', CAST(? AS INTEGER))
      WHERE seq = ?`
    db.run(sql, place, place, seq)
  }
  const children = `(SELECT count(*) FROM items AS child
    WHERE child.thread_id = items.thread_id AND child.parent_id = items.id)`
  db.run(`UPDATE items SET data = json_set(data, '$.childCount', ${children})
    WHERE type = 'action' AND data ->> 'childCount' != ${children}`)
  for (const field of ['latestTodosId', 'remedyItemId']) {
    db.run(`UPDATE threads SET memory = json_remove(memory, '$.${field}')
      WHERE memory ->> '${field}' NOT IN (SELECT id FROM items)`)
  }
}

function adoptSnapshots(db: Db, file: string): void {
  const known = `SELECT 1 FROM checkpoints WHERE project_id = ? AND snapshot = ?`
  for (const projectId of storesBeside(file)) {
    const unknown = snapshotsIn(join(storesFolderOf(file), projectId)).filter(
      ({ id }) => !db.get(known, projectId, id),
    )
    const latest = 'SELECT coalesce(max(at), 0) AS at FROM checkpoints WHERE project_id = ?'
    const since = db.get<{ at: number }>(latest, projectId)?.at ?? 0
    for (const { id, at } of unknown.filter((one) => one.at >= since).slice(-MOST_ADOPTED)) {
      db.run(
        `INSERT INTO checkpoints (id, project_id, kind, label, at, snapshot, head, position) VALUES
           (?, ?, 'safety', 'Found when the database was repaired', ?, ?, 'null',
            (SELECT coalesce(max(seq), 0) FROM spans))`,
        ...[randomBytes(6).toString('hex'), projectId, at, id],
      )
    }
  }
}

/** What it records as under way may have been finished long since, and must not be cleared away. */
function forgetUnfinished(db: Db): void {
  db.run('DELETE FROM edits WHERE ordinal IS NULL')
  db.run('DELETE FROM instruction_watches')
  for (const { root } of db.all<{ root: string }>('SELECT root FROM worktrees WHERE NOT made')) {
    if (existsSync(root)) db.run('UPDATE worktrees SET made = 1 WHERE root = ?', root)
  }
}

/** Foreign keys must be off. */
export function reconcile(db: Db, file: string): void {
  for (const [table, column] of JSON_COLUMNS) {
    db.run(`DELETE FROM ${table} WHERE NOT json_valid(${column})`)
  }
  db.run("UPDATE threads SET memory = '{}' WHERE NOT json_valid(memory)")
  db.run("UPDATE threads SET marks = '{}' WHERE NOT json_valid(marks)")
  db.run('UPDATE threads SET draft = NULL WHERE NOT json_valid(draft)')
  standInForThreads(db)
  standInForProjects(db, file)
  forgetUnfinished(db)
  closeGaps(db)
  dropOrphans(db)
  adoptSnapshots(db, file)
}
