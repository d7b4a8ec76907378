import { randomUUID } from 'node:crypto'
import type { Db } from '../../store/database.ts'
import type { SnapshotId, StoredPath } from '../disk/types.ts'

/** Files that one action deleted, and a snapshot that holds them. */
export interface TrashRecord {
  id: string
  snapshot: SnapshotId
  paths: StoredPath[]
  by: string
  at: number
}

export class TrashRecords {
  readonly #db: Db

  constructor(db: Db) {
    this.#db = db
  }

  add(
    { projectId, threadId }: { projectId: string; threadId: string | null },
    { snapshot, paths, by }: Omit<TrashRecord, 'id' | 'at'>,
  ): void {
    this.#db.run(
      'INSERT INTO trash VALUES (?, ?, ?, ?, ?, ?, ?)',
      ...[randomUUID(), projectId, threadId, snapshot, JSON.stringify(paths), by, Date.now()],
    )
  }

  /** The threads that deleted these. */
  threadsOf(ids: string[]): string[] {
    const sql = `SELECT DISTINCT thread_id AS id FROM trash
      WHERE thread_id IS NOT NULL AND trash.id IN (SELECT value FROM json_each(?))`
    return this.#db.all<{ id: string }>(sql, JSON.stringify([...new Set(ids)])).map(({ id }) => id)
  }

  /** Newest first. */
  list(projectId: string): TrashRecord[] {
    return this.#db
      .all<Omit<TrashRecord, 'paths'> & { paths: string }>(
        `SELECT id, snapshot, paths, deleted_by AS "by", at FROM trash
         WHERE project_id = ? ORDER BY rowid DESC`,
        projectId,
      )
      .map((row) => ({ ...row, paths: JSON.parse(row.paths) as StoredPath[] }))
  }

  keepOnly(id: string, paths: StoredPath[]): void {
    if (paths.length === 0) this.#db.run('DELETE FROM trash WHERE id = ?', id)
    else this.#db.run('UPDATE trash SET paths = ? WHERE id = ?', JSON.stringify(paths), id)
  }
}
