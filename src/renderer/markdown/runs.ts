import type { List } from 'mdast'
import { inGroups } from '../code/groups.ts'
import { endsInUnclosedFence, leadingFence } from './fence.ts'
import { parseBlocks } from './parse-blocks.ts'

export const PIECE_LENGTH = 400
export const PIECE_LINES = 40
const TABLE_HEAD = /^\n*(\|[^\n\\]*\|) *\n(\|(?: *:?-+:? *\|)+) *\n/

/** A long block in pieces, each of which but the last is finished. */
interface Pieces {
  settled: string[]
  /** The last piece, which starts as a block of its kind does. Other blocks may follow in it. */
  open: string
}

/** Each piece is a list of its own, of which the items count. */
export interface ListRun extends Pieces {
  type: 'list'
  /** Each piece's first number, if the list has numbers. */
  starts?: number[]
  /** Whether it has blank lines anywhere, which makes paragraphs of all its items. */
  loose: 'settled' | 'open' | false
}

/** Each piece repeats the table's head. */
export interface TableRun extends Pieces {
  type: 'table'
}

/** A settled piece is `PIECE_LINES` lines of bare code. */
interface CodeRun extends Pieces {
  type: 'code'
}

export type Run = ListRun | TableRun | CodeRun

/** Whether the first so many items, and the gaps after them, have blank lines. */
const isLoose = ({ children }: List, count: number): boolean =>
  children.slice(0, count).some(({ spread, position }, index) => {
    const gap = (children[index + 1]?.position?.start.line ?? 0) - (position?.end.line ?? 0)
    return spread || gap > 1
  })

function cutList(run: ListRun | undefined, text: string, pieceLength: number): Run | undefined {
  // One long item has nowhere to be cut.
  if (!run && !/\n[-+*\d]/.test(text.trimStart())) return undefined
  const [list] = parseBlocks(text).children
  if (list?.type !== 'list') return run
  const firstStarts = run ? run.starts : list.ordered ? [list.start ?? 1] : undefined
  const pieces = []
  const numbers = []
  let cut = { item: 0, offset: 0 }
  for (const [item, { position }] of list.children.entries()) {
    const { column, offset = 0 } = position?.start ?? {}
    if (item === 0 || column !== 1 || offset - cut.offset < pieceLength) continue
    if (endsInUnclosedFence(list.children[item - 1], text)) continue
    // An item can be relied on once its first line has ended.
    if (!text.includes('\n', offset)) break
    pieces.push(text.slice(cut.offset, offset))
    numbers.push((firstStarts?.at(-1) ?? 1) + item)
    cut = { item, offset }
  }
  if (!run && pieces.length === 0) return undefined
  const isSettledLoose = run?.loose === 'settled' || isLoose(list, cut.item)
  return {
    type: 'list',
    starts: firstStarts?.concat(numbers),
    loose: isSettledLoose ? 'settled' : isLoose(list, Infinity) && 'open',
    settled: (run?.settled ?? []).concat(pieces),
    open: text.slice(cut.offset),
  }
}

/** The head of the table that a text starts with, if it is of the plainest kind. */
export function tableHead(text: string): string | undefined {
  const [head, titles = '', rule = ''] = TABLE_HEAD.exec(text) ?? []
  return titles.split('|').length === rule.split('|').length ? head : undefined
}

/** Only the plainest tables, in which every line starts with a bar, are cut. */
function cutTable(run: Run | undefined, text: string, pieceLength: number): Run | undefined {
  const head = tableHead(text)
  if (!head) return run
  const pieces = []
  let start = head.length
  let end = start
  while (text[end] === '|' && (end = text.indexOf('\n', end) + 1) > 0) {
    if (end - start < pieceLength) continue
    pieces.push(head + text.slice(start, end))
    start = end
  }
  if (pieces.length === 0) return run
  const settled = (run?.settled ?? []).concat(pieces)
  return { type: 'table', settled, open: head + text.slice(start) }
}

function cutCode(run: Run | undefined, text: string, code: string): Run | undefined {
  const lines = code.split('\n')
  // The last line may yet turn out to close the fence, and the open piece must keep one.
  const count = Math.floor((lines.length - 2) / PIECE_LINES)
  if (count < 1) return run
  const pieces = inGroups(lines, PIECE_LINES)
    .slice(0, count)
    .map((piece) => piece.join('\n'))
  const start = text.indexOf('\n', text.search(/[`~]/)) + 1
  const open = text.slice(0, start) + text.slice(start + pieces.join('\n').length + 1)
  return { type: 'code', settled: [...(run?.settled ?? []), ...pieces], open }
}

/** Settles what it can of a block that starts with a long list, table or fence. */
export function cutRun(block: string | Run, pieceLength = PIECE_LENGTH): string | Run {
  const [run, text] = typeof block === 'string' ? [undefined, block] : [block, block.open]
  if (!run && text.length < pieceLength) return block
  const fence = leadingFence(text)
  if (fence) return cutCode(run, text, fence.code) ?? block
  if (/^\n*\|/.test(text)) return cutTable(run, text, pieceLength) ?? block
  const list = run?.type === 'list' ? run : undefined
  return (/^\n*[-+*\d]/.test(text) && cutList(list, text, pieceLength)) || block
}
