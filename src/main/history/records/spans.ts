import type { Db } from '../../store/database.ts'
import type { SnapshotId, StoredPath } from '../disk/types.ts'

/** An edit's share of what happened between two snapshots. */
export interface Claim {
  /** Paths that others are known to have written meanwhile. */
  ceded: StoredPath[]
  /** Why the writer can't be told, as the end of a sentence. */
  doubt: string | null
  /** Whether someone outside the edit's thread may be the writer. */
  contested: boolean
}

export const SOLE_CLAIM: Claim = { ceded: [], doubt: null, contested: false }

export interface SpanRecord extends Claim {
  seq: number
  editId: string
  before: SnapshotId
  after: SnapshotId
}

type Row = Omit<SpanRecord, 'ceded' | 'contested'> & { ceded: string; contested: number }

export class SpanRecords {
  readonly #db: Db

  constructor(db: Db) {
    this.#db = db
  }

  add(editId: string, before: SnapshotId, after: SnapshotId, claim: Claim): void {
    this.#db.run(
      'INSERT INTO spans (edit_id, before, after, ceded, doubt, contested) VALUES (?, ?, ?, ?, ?, ?)',
      ...[editId, before, after, JSON.stringify(claim.ceded), claim.doubt, Number(claim.contested)],
    )
  }

  delete(seq: number): void {
    this.#db.run('DELETE FROM spans WHERE seq = ?', seq)
  }

  /** Oldest first. */
  ofEdits(editIds: string[]): SpanRecord[] {
    return this.#select('edit_id IN (SELECT value FROM json_each(?))', JSON.stringify(editIds))
  }

  /** Oldest first. */
  since(projectId: string, position: number): SpanRecord[] {
    const where = 'seq > ? AND (SELECT project_id FROM edits WHERE id = edit_id) = ?'
    return this.#select(where, position, projectId)
  }

  #select(where: string, ...parameters: (string | number)[]): SpanRecord[] {
    const sql = `SELECT seq, edit_id AS editId, before, after, ceded, doubt, contested
      FROM spans WHERE ${where} ORDER BY seq`
    return this.#db.all<Row>(sql, ...parameters).map((row) => ({
      ...row,
      ceded: JSON.parse(row.ceded) as StoredPath[],
      contested: row.contested === 1,
    }))
  }
}
