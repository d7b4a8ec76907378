import { randomUUID } from 'node:crypto'
import type { ImageRef } from '../../shared/items.ts'
import type { Db } from './database.ts'

export class ImageStore {
  readonly #db: Db

  constructor(db: Db) {
    this.#db = db
  }

  add(threadId: string, mediaType: string, content: Uint8Array): ImageRef {
    const id = randomUUID()
    this.#db.run('INSERT INTO images VALUES (?, ?, ?, ?)', id, threadId, mediaType, content)
    return { id, mediaType }
  }

  read(id: string): { mediaType: string; base64: string } {
    const sql = 'SELECT media_type AS mediaType, content FROM images WHERE id = ?'
    const row = this.#db.get<{ mediaType: string; content: Buffer }>(sql, id)
    if (!row) throw new Error('That image is no longer stored.')
    return { mediaType: row.mediaType, base64: row.content.toString('base64') }
  }
}
