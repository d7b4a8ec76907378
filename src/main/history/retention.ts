import type { Project } from '../../shared/workspace.ts'
import { heldBeside } from '../store/repair/held.ts'
import type { SnapshotId } from './disk/types.ts'
import type { Services } from './services.ts'

export const DAY_MS = 86_400_000
const KEPT_KEY_CHECKPOINTS = 5

const daysAgo = (days: number): number => Date.now() - days * DAY_MS

/** Returns how many rows went. Named checkpoints, and the person's restores and reverts, stay. */
export function forgetThreadRows({ store, lists }: Services, threadId: string): number {
  const { db, threads } = store
  const rows = db.transaction(
    () =>
      db.run('DELETE FROM checkpoints WHERE thread_id = ? AND name IS NULL', threadId) +
      db.run("DELETE FROM edits WHERE thread_id = ? AND kind = 'action'", threadId),
  )
  if (rows > 0) lists.release(threads.get(threadId).projectId)
  return rows
}

/** Lets go of all but a thread's latest database snapshots. */
export function trimDatabases({ store }: Services, threadId: string): void {
  const { db } = store
  const kept = store.settings.read().databaseSnapshotsPerThread
  const note = `Its copy from then is no longer kept: each thread keeps its latest ${kept}.`
  const old = db.all<{ id: string }>(
    `SELECT id FROM checkpoints WHERE thread_id = ? AND name IS NULL
       AND id IN (SELECT checkpoint_id FROM database_snapshots)
     ORDER BY seq DESC LIMIT -1 OFFSET ?`,
    ...[threadId, kept],
  )
  db.transaction(() => {
    for (const { id } of old) {
      db.run('UPDATE database_snapshots SET checkpoint_id = NULL WHERE checkpoint_id = ?', id)
      db.run('UPDATE checkpoints SET database_note = ? WHERE id = ?', note, id)
    }
  })
}

/** Lets go of all but the newest checkpoints from before a key began to edit. */
export function trimKeyCheckpoints({ store }: Services, projectId: string): void {
  store.db.run(
    `DELETE FROM checkpoints WHERE seq IN (SELECT seq FROM checkpoints
       WHERE project_id = ? AND kind = 'automatic' AND key_name NOT NULL
       ORDER BY seq DESC LIMIT -1 OFFSET ?)`,
    ...[projectId, KEPT_KEY_CHECKPOINTS],
  )
}

/** Deletes the rows that have had their time, and returns how many. */
export function expire(services: Services, projectId: string): number {
  const { db, settings, threads } = services.store
  const limits = settings.read()
  const safetyLimit = daysAgo(limits.safetyCheckpointDays)
  const held = JSON.stringify(heldBeside(db.file))
  const unheld = 'project_id = ? AND snapshot NOT IN (SELECT value FROM json_each(?))'
  const unnamed = `${unheld} AND name IS NULL AND thread_id IS NULL`
  const automatic = `${unnamed} AND kind != 'safety'`
  const statements: [string, ...(string | number)[]][] = [
    [`checkpoints WHERE ${automatic} AND at < ?`, held, daysAgo(limits.automaticCheckpointDays)],
    [
      `checkpoints WHERE seq IN
         (SELECT seq FROM checkpoints WHERE ${automatic} AND key_name IS NULL
          ORDER BY seq DESC LIMIT -1 OFFSET ?)`,
      held,
      limits.automaticCheckpointsPerProject,
    ],
    [`checkpoints WHERE ${unnamed} AND kind = 'safety' AND at < ?`, held, safetyLimit],
    [`trash WHERE ${unheld} AND at < ?`, held, safetyLimit],
    [
      'edits WHERE project_id = ? AND thread_id IS NULL AND ordinal IS NOT NULL AND at < ?',
      safetyLimit,
    ],
  ]
  return db.transaction(() => {
    for (const { id } of threads.inProject(projectId)) trimDatabases(services, id)
    return statements.reduce(
      (rows, [what, ...rest]) => rows + db.run(`DELETE FROM ${what}`, projectId, ...rest),
      0,
    )
  })
}

function isAbandoned(store: Services['store'], { id, removedAt, worktree }: Project): boolean {
  const isLongRemoved =
    removedAt !== null && removedAt < daysAgo(store.settings.read().removedProjectDays)
  if (worktree) return worktree.gone && (isLongRemoved || store.threads.inProject(id).length === 0)
  // A worktree on disk may hold unmerged work, and can be reached only through its parent.
  return isLongRemoved && !store.db.get('SELECT 1 FROM worktrees WHERE parent_id = ?', id)
}

/** A removed project waits for its safety checkpoints and its Trash, which may be the only copies. */
export function isDueForPurge({ store }: Services, project: Project): boolean {
  if (!isAbandoned(store, project)) return false
  const { id } = project
  if (heldBeside(store.db.file).includes(id)) return false
  const limits = store.settings.read()
  const since = daysAgo(limits.safetyCheckpointDays)
  const sql = `SELECT 1 FROM checkpoints WHERE project_id = ? AND kind = 'safety' AND at >= ?
    UNION SELECT 1 FROM trash WHERE project_id = ? AND at >= ?`
  return store.db.get(sql, id, since, id, since) === undefined
}

/** Every snapshot that a row of the project refers to. */
export function snapshotsInUse({ store }: Services, projectId: string): SnapshotId[] {
  const spans = 'spans JOIN edits ON edits.id = edit_id'
  const sources = [
    ['snapshot', 'checkpoints'],
    ['snapshot', 'trash'],
    ['latest', 'edits'],
    ['before', spans],
    ['after', spans],
  ]
  const sql = sources
    .map(([column, rows]) => `SELECT ${column} AS id FROM ${rows} WHERE project_id = ?`)
    .join(' UNION ')
  return store.db
    .all<{ id: SnapshotId | null }>(sql, ...sources.map(() => projectId))
    .flatMap(({ id }) => id ?? [])
}
