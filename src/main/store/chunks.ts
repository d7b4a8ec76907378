import type { Db } from './database.ts'

/** Text that only grows, so that adding to it costs the same however long it is. */
export class ChunkStore {
  readonly #db: Db

  constructor(db: Db) {
    this.#db = db
  }

  /** In UTF-16 units. */
  length(itemId: string): number {
    const sql = 'SELECT max(stop) AS length FROM chunks WHERE item_id = ?'
    return this.#db.get<{ length: number | null }>(sql, itemId)?.length ?? 0
  }

  /** Returns the offset at which the text went. */
  append(itemId: string, text: string): number {
    const start = this.length(itemId)
    if (text === '') return start
    const sql = 'INSERT INTO chunks VALUES (?, ?, ?, ?)'
    // SQLite would turn half a surrogate pair into three characters, and shift every offset.
    this.#db.run(sql, itemId, start, start + text.length, text.toWellFormed())
    return start
  }

  slice(itemId: string, from: number, to: number): string {
    const sql = 'SELECT start, text FROM chunks WHERE item_id = ? AND stop > ? ORDER BY stop'
    let text = ''
    for (const chunk of this.#db.iterate<{ start: number; text: string }>(sql, itemId, from)) {
      if (chunk.start >= to) break
      text += chunk.text.slice(Math.max(0, from - chunk.start), to - chunk.start)
    }
    return text
  }

  whole(itemId: string): string {
    return this.slice(itemId, 0, Infinity)
  }

  clear(itemId: string): void {
    this.#db.run('DELETE FROM chunks WHERE item_id = ?', itemId)
  }
}
