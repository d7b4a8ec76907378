import { stripVTControlCharacters } from 'node:util'
import { findPattern, type FindHit } from '../../shared/find.ts'
import { ChunkStore } from '../store/chunks.ts'
import type { Db } from '../store/database.ts'

interface Row {
  id: string
  parentId: string
  position: number
  type: string
  rowText: string
  detailText: string | null
  hasChunks: number
}

const ROWS = `
  SELECT id, parent_id AS parentId, position, type, row_text AS rowText, detail_text AS detailText,
    EXISTS (SELECT 1 FROM chunks WHERE chunks.item_id = id) AS hasChunks
  FROM items LEFT JOIN action_details ON action_details.item_id = id
  WHERE thread_id = ? ORDER BY parent_id, position`

function countMatches(pattern: RegExp, text: string): number {
  let count = 0
  // A failed test resets `lastIndex`, so the pattern is ready for the next text.
  while (pattern.test(text)) count++
  return count
}

export function findInThread(db: Db, threadId: string, query: string): FindHit[] {
  const pattern = findPattern(query)
  const chunks = new ChunkStore(db)
  const childrenOf = Map.groupBy(db.all<Row>(ROWS, threadId), (row) => row.parentId)
  const hits: FindHit[] = []

  const search = (row: Row, position: number, ancestors: string[]): void => {
    const grown = row.hasChunks ? chunks.whole(row.id) : ''
    const parts: [FindHit['part'], string][] =
      row.type === 'action'
        ? [
            ['row', row.rowText],
            ['detail', row.detailText ?? ''],
            ['output', stripVTControlCharacters(grown)],
          ]
        : [['row', grown || row.rowText]]
    for (const [part, text] of parts) {
      const count = countMatches(pattern, text)
      if (count > 0) hits.push({ itemId: row.id, position, ancestors, part, count })
    }
    for (const child of childrenOf.get(row.id) ?? []) {
      search(child, position, [...ancestors, row.id])
    }
  }

  for (const row of childrenOf.get('') ?? []) search(row, row.position, [])
  return hits
}

/** Where a line's nth visible character is, counting its escapes too. */
function offsetWithEscapes(line: string, visibleOffset: number): number {
  let [end, visible] = [0, 0]
  // eslint-disable-next-line no-control-regex -- each piece is an escape and the text after it
  for (const piece of line.split(/(?=\x1b(?!\\))/)) {
    end += piece.length
    visible += stripVTControlCharacters(piece).length
    if (visible > visibleOffset) break
  }
  return end - (visible - visibleOffset)
}

/** The offset of the nth match, or 0 if there is no such match. */
export function locateInOutput(db: Db, actionId: string, query: string, nth: number): number {
  const pattern = findPattern(query)
  let seen = 0
  for (const line of new ChunkStore(db).whole(actionId).matchAll(/[^\n]+/g)) {
    const visible = stripVTControlCharacters(line[0])
    for (let match = pattern.exec(visible); match; match = pattern.exec(visible)) {
      if (seen++ === nth) return line.index + offsetWithEscapes(line[0], match.index)
    }
  }
  return 0
}
