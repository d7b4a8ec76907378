import { stripVTControlCharacters } from 'node:util'
import type { Item } from '../../shared/items.ts'
import { INDEXED } from '../../shared/search-limits.ts'
import { DETAIL_COLUMNS, searchedDetail, type DetailRow } from '../conversation/find/detail-text.ts'
import { ChunkStore } from '../store/chunks.ts'
import type { Db } from '../store/database.ts'
import { endsOfChunks, endsOfText, type Ends } from '../store/ends.ts'
import { ItemStore } from '../store/items.ts'
import { writtenPaths } from './written-paths.ts'

export interface SourceRow extends DetailRow {
  seq: number
  id: string
  threadId: string
  folder: string
  unfinished: number
  stamp: string
  data: string
}

const ROWS = `
SELECT seq, items.id, thread_id AS threadId, folder, unfinished, items.data,
  ${DETAIL_COLUMNS},
  concat_ws(' ', items.data ->> 'status', octet_length(row_text), octet_length(detail_text),
    octet_length(body), (SELECT max(stop) FROM chunks WHERE chunks.item_id = items.id)) AS stamp
FROM items CROSS JOIN threads ON threads.id = thread_id CROSS JOIN projects ON projects.id = project_id
  LEFT JOIN action_details ON action_details.item_id = items.id`

const joined = ({ head, tail }: Ends): string => (tail ? `${head}\n…\n${tail}` : head)

/** Reads from the record what goes into the index. */
export class Source {
  readonly #record: Db
  readonly #chunks: ChunkStore
  readonly #items: ItemStore

  constructor(record: Db) {
    this.#record = record
    this.#chunks = new ChunkStore(record)
    this.#items = new ItemStore(record, this.#chunks)
  }

  at(seq: number): SourceRow | undefined {
    return this.#record.get<SourceRow>(`${ROWS} WHERE seq = ?`, seq)
  }

  after(seq: number): SourceRow | undefined {
    return this.#record.get<SourceRow>(`${ROWS} WHERE seq > ? ORDER BY seq LIMIT 1`, seq)
  }

  /** `texts` are in the order of `PARTS`. */
  content(row: SourceRow): { texts: string[]; writes: string[] } {
    const item = JSON.parse(row.data) as Item
    if (item.type !== 'action') {
      const ends =
        'streaming' in item && item.streaming
          ? endsOfChunks(this.#chunks, row.id, INDEXED.message)
          : endsOfText(row.rowText, INDEXED.message)
      return { texts: [joined(ends)], writes: [] }
    }
    const texts = [
      joined(endsOfText(row.rowText, INDEXED.action)),
      joined(endsOfText(searchedDetail(row), INDEXED.action)),
      stripVTControlCharacters(joined(endsOfChunks(this.#chunks, row.id, INDEXED.action))),
    ]
    if (row.detailText === null) return { texts, writes: [] }
    return { texts, writes: writtenPaths(item, () => this.#items.detail(row.id), row.folder) }
  }
}
