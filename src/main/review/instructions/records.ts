import { randomUUID } from 'node:crypto'
import type { Db } from '../../store/database.ts'
import type { Sighting } from './surveyor.ts'
import { sameVersion, type Version } from './versions.ts'

/** The action to which a change is put down. */
export interface Author {
  projectId: string
  threadId: string | null
  itemId: string | null
  how: string
}

export interface ChangeRecord extends Sighting, Author {
  id: string
  at: number
  putBackAt: number | null
}

type Row = Omit<ChangeRecord, 'before' | 'after'> &
  Record<'before' | 'after', string> &
  Partial<Record<'beforeContent' | 'afterContent', Uint8Array | null>>

const CONTENTS = ', before_content AS beforeContent, after_content AS afterContent'

const describe = (version: Version | null): string =>
  JSON.stringify(version && { ...version, content: null })

function versionOf(description: string, content: Uint8Array | null = null): Version | null {
  const version = JSON.parse(description) as Version | null
  return version && { ...version, content }
}

export class ChangeRecords {
  readonly #db: Db

  constructor(db: Db) {
    this.#db = db
  }

  /** Changes that follow one another unseen are one change, from the last content that was accepted. */
  add({ path, before, after }: Sighting, author: Author): void {
    const last = this.#select('path = ? AND put_back_at IS NULL', CONTENTS, path).at(-1)
    const continues = last && sameVersion(last.after, before)
    const repeats = last && sameVersion(last.before, before) && sameVersion(last.after, after)
    if (continues || repeats) this.delete(last.id)
    const first = continues ? last.before : before
    if (sameVersion(first, after)) return
    this.#db.run(
      'INSERT INTO instruction_changes VALUES (?, ?, ?, ?, ?, ?, ?, NULL, ?, ?, ?, ?)',
      ...[continues ? last.id : randomUUID(), path, author.projectId, author.threadId],
      ...[author.itemId, author.how, Date.now(), describe(first), describe(after)],
      ...[first?.content ?? null, after?.content ?? null],
    )
  }

  get(id: string): ChangeRecord {
    const [found] = this.#select('id = ?', CONTENTS, id)
    if (!found) throw new Error('That change is no longer waiting.')
    return found
  }

  /** Oldest first, and without their contents. */
  all(): ChangeRecord[] {
    return this.#select('TRUE', '')
  }

  any(): boolean {
    return this.#db.get('SELECT 1 FROM instruction_changes LIMIT 1') !== undefined
  }

  /** Holds through a power cut, since the row is about to be the only copy of what the file held. */
  setPutBack(id: string, at: number | null): void {
    const sql = 'UPDATE instruction_changes SET put_back_at = ? WHERE id = ?'
    this.#db.durably(() => this.#db.run(sql, at, id))
  }

  delete(id: string): void {
    this.#db.run('DELETE FROM instruction_changes WHERE id = ? AND put_back_at IS NULL', id)
  }

  /** False if the change has grown or gone since it was seen. */
  keep({ id, at }: { id: string; at: number }): boolean {
    const sql = 'DELETE FROM instruction_changes WHERE id = ? AND at = ? AND put_back_at IS NULL'
    return this.#db.run(sql, id, at) > 0
  }

  forgetPutBackBefore(at: number): void {
    this.#db.run('DELETE FROM instruction_changes WHERE put_back_at < ?', at)
  }

  #select(where: string, more: string, ...parameters: string[]): ChangeRecord[] {
    const sql = `SELECT id, path, project_id AS projectId, thread_id AS threadId, item_id AS itemId,
        how, at, put_back_at AS putBackAt, before, after ${more}
      FROM instruction_changes WHERE ${where} ORDER BY at, rowid`
    return this.#db.all<Row>(sql, ...parameters).map(({ beforeContent, afterContent, ...row }) => ({
      ...row,
      before: versionOf(row.before, beforeContent),
      after: versionOf(row.after, afterContent),
    }))
  }
}
