import { randomBytes } from 'node:crypto'
import type { Checkpoint } from '../../../shared/history.ts'
import type { DatabaseSnapshot } from '../../databases/types.ts'
import type { Db } from '../../store/database.ts'
import type { GitHead, Snapshot, SnapshotId } from '../disk/types.ts'

export interface CheckpointRecord extends Omit<Checkpoint, 'hasDatabase'> {
  projectId: string
  itemId: string | null
  snapshot: SnapshotId
  head: GitHead | null
  /** Spans with a greater `seq` came after it. */
  position: number
  databaseNote: string | null
}

export interface NewCheckpoint {
  projectId: string
  kind: Checkpoint['kind']
  label: string
  threadId?: string
  itemId?: string
  name?: string
  /** The key for which it is saved. */
  keyName?: string
}

export class CheckpointRecords {
  readonly #db: Db

  constructor(db: Db) {
    this.#db = db
  }

  /** Call in the same tick as the snapshot was taken, so that its place among the spans is right. */
  add(snapshot: Pick<Snapshot, 'id' | 'head'>, about: NewCheckpoint): string {
    const id = randomBytes(6).toString('hex')
    this.#db.run(
      `INSERT INTO checkpoints
         (id, project_id, thread_id, item_id, kind, name, label, at, snapshot, head, key_name, position)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT coalesce(max(seq), 0) FROM spans))`,
      ...[id, about.projectId, about.threadId ?? null, about.itemId ?? null, about.kind],
      ...[about.name ?? null, about.label, Date.now(), snapshot.id, JSON.stringify(snapshot.head)],
      about.keyName ?? null,
    )
    return id
  }

  find(id: string): CheckpointRecord | undefined {
    return this.#first('id = ?', id)
  }

  get(id: string): CheckpointRecord {
    const found = this.find(id)
    if (!found) throw new Error(`There is no checkpoint ${id}. It may have expired.`)
    return found
  }

  ofItem(itemId: string): CheckpointRecord | undefined {
    return this.#first('item_id = ?', itemId)
  }

  latest(projectId: string): CheckpointRecord | undefined {
    return this.#first('project_id = ?', projectId)
  }

  list(projectId: string): Checkpoint[] {
    return this.#db
      .all<Omit<Checkpoint, 'hasDatabase'> & { copies: number }>(
        `SELECT id, kind, name, label, at, thread_id AS threadId,
           (SELECT count(*) FROM database_snapshots WHERE checkpoint_id = checkpoints.id) AS copies
         FROM checkpoints WHERE project_id = ? AND (kind != 'action' OR name IS NOT NULL)
         ORDER BY seq DESC`,
        projectId,
      )
      .map(({ copies, ...row }) => ({ ...row, hasDatabase: copies > 0 }))
  }

  /** That makes a key's checkpoint the person's. */
  rename(id: string, name: string | null): void {
    this.#db.run('UPDATE checkpoints SET name = ?, key_name = NULL WHERE id = ?', name, id)
  }

  addDatabases(id: string, snapshots: DatabaseSnapshot[], note: string | null = null): void {
    this.#db.transaction(() => {
      this.#db.run('UPDATE checkpoints SET database_note = ? WHERE id = ?', note, id)
      for (const snapshot of snapshots) {
        const sql = 'INSERT INTO database_snapshots VALUES (?, ?, ?, ?)'
        this.#db.run(sql, snapshot.id, id, snapshot.database.key, JSON.stringify(snapshot))
      }
    })
  }

  databases(id: string): DatabaseSnapshot[] {
    return this.#db
      .all<{ data: string }>('SELECT data FROM database_snapshots WHERE checkpoint_id = ?', id)
      .map(({ data }) => JSON.parse(data) as DatabaseSnapshot)
  }

  databaseBytes(projectId: string): number {
    const sql = `SELECT total(data ->> 'bytes') AS bytes FROM database_snapshots
      JOIN checkpoints ON checkpoints.id = checkpoint_id WHERE project_id = ?`
    return this.#db.get<{ bytes: number }>(sql, projectId)?.bytes ?? 0
  }

  /** The threads, of any project, that have had a turn with this database. */
  threadsUsing(key: string): string[] {
    const sql = `SELECT DISTINCT thread_id AS id FROM database_snapshots
      JOIN checkpoints ON checkpoints.id = checkpoint_id WHERE key = ? AND thread_id IS NOT NULL`
    return this.#db.all<{ id: string }>(sql, key).map(({ id }) => id)
  }

  #first(where: string, parameter: string): CheckpointRecord | undefined {
    const row = this.#db.get<Omit<CheckpointRecord, 'head'> & { head: string }>(
      `SELECT id, project_id AS projectId, thread_id AS threadId, item_id AS itemId, kind, name,
         label, at, snapshot, head, position, database_note AS databaseNote
       FROM checkpoints WHERE ${where} ORDER BY seq DESC LIMIT 1`,
      parameter,
    )
    return row && { ...row, head: JSON.parse(row.head) as GitHead | null }
  }
}
