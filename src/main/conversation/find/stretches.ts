import { stripVTControlCharacters } from 'node:util'
import type { FindHit } from '../../../shared/find.ts'
import { ChunkStore } from '../../store/chunks.ts'
import type { Db } from '../../store/database.ts'
import { ItemStore } from '../../store/items.ts'
import { DETAIL_COLUMNS, searchedDetail, type DetailRow } from './detail-text.ts'

/** How many top-level items make a stretch. The triggers on `stretch_versions` have it too. */
export const STRETCH = 256

export interface Stretch {
  threadId: string
  index: number
  /** Differs whenever its content does. */
  stamp: string
}

/** One text of one item. */
export type Place = Omit<FindHit, 'count'>

const VERSIONS = `
  WITH RECURSIVE up AS (
    SELECT parent_id, stretch, version FROM stretch_versions WHERE thread_id = ?
    UNION ALL
    SELECT items.parent_id, position / ${STRETCH}, version FROM up JOIN items ON id = up.parent_id)
  SELECT stretch, sum(version) AS version FROM up WHERE parent_id = '' GROUP BY stretch`

export function stretchesOf(db: Db, threadId: string): Stretch[] {
  const total = new ItemStore(db, new ChunkStore(db)).count(threadId, null)
  const rows = db.all<{ stretch: number; version: number }>(VERSIONS, threadId)
  const versions = new Map(rows.map(({ stretch, version }) => [stretch, version]))
  return Array.from({ length: Math.ceil(total / STRETCH) }, (_, index) => ({
    ...{ threadId, index },
    stamp: `${Math.min(STRETCH, total - index * STRETCH)} ${versions.get(index) ?? 0}`,
  }))
}

interface Row extends DetailRow {
  id: string
  position: number
  type: string
  /** Its output, or its text while that streams. */
  grown: string | null
  hasChildren: number
}

const ROWS = `
  SELECT id, position, type, ${DETAIL_COLUMNS},
    (SELECT group_concat(text, '' ORDER BY stop) FROM chunks WHERE chunks.item_id = own.id) AS grown,
    type = 'action' AND
      EXISTS (SELECT 1 FROM items WHERE thread_id = own.thread_id AND parent_id = own.id) AS hasChildren
  FROM items AS own LEFT JOIN action_details ON action_details.item_id = id
  WHERE thread_id = ? AND parent_id = ? AND position >= ? AND position < ? ORDER BY position`

// eslint-disable-next-line no-control-regex -- nearly all escapes are colours, which this drops quicker
const COLOURS = /\x1b\[[\d;]{0,20}m/g
const withoutEscapes = (output: string): string =>
  stripVTControlCharacters(output.replace(COLOURS, ''))

/** All the text that find searches in a stretch, in reading order. */
export function* textsOf(db: Db, { threadId, index }: Stretch): Generator<[Place, string]> {
  function* walk(row: Row, position: number, ancestors: string[]): Generator<[Place, string]> {
    const grown = row.grown ?? ''
    const parts: [Place['part'], string][] =
      row.type === 'action'
        ? [
            ['row', row.rowText],
            ['detail', searchedDetail(row)],
            ['output', withoutEscapes(grown)],
          ]
        : [['row', grown || row.rowText]]
    for (const [part, text] of parts) {
      if (text) yield [{ itemId: row.id, position, ancestors, part }, text]
    }
    if (!row.hasChildren) return
    for (const child of db.all<Row>(ROWS, threadId, row.id, 0, Infinity)) {
      yield* walk(child, position, [...ancestors, row.id])
    }
  }

  for (const row of db.all<Row>(ROWS, threadId, '', index * STRETCH, (index + 1) * STRETCH)) {
    yield* walk(row, row.position, [])
  }
}
