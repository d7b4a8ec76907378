import { inGroups } from '../code/groups.ts'
import { lastInLists } from './fence.ts'
import { parseBlocks } from './parse-blocks.ts'
import { PIECE_LINES, type Run } from './runs.ts'

/** Holds the code's place in the block around it. No text can know it. */
export const PLACEHOLDER = `code${Math.random()}`

/** A block that ends in an indented fence that is still open, such as a step's code in a list. */
export interface InnerFence {
  type: 'inner'
  /** The block, with `PLACEHOLDER` for the code. It does not change as the code grows. */
  around: string | Run
  /** The block's open text as it was written, to go on from when the fence ends. */
  source: string
  marker: string
  indent: string
  /** Each is `PIECE_LINES` lines of bare code. */
  settled: string[]
  /** The lines after those, as they were written. */
  open: string
}

export const isInner = (block: string | Run | InnerFence): block is InnerFence =>
  typeof block !== 'string' && block.type === 'inner'

export const bareCode = (lines: string, indent: string): string =>
  lines.replace(new RegExp(`(^|\\n) {1,${indent.length}}`, 'g'), '$1')

/** Undefined if a line might be anything but more code, which is for the parser to say. */
export function growFence(fence: InnerFence, added: string): InnerFence | undefined {
  const { marker, indent } = fence
  const lines = (fence.open + added).split('\n')
  const closing = new RegExp(`^\\s*${marker}+\\s*$`)
  const isCode = (line: string): boolean =>
    (line.startsWith(indent) || /^ *$/.test(line)) && !closing.test(line) && !line.includes('\r')
  if (!lines.every(isCode)) return undefined
  // The open lines keep a whole one.
  const count = Math.max(0, Math.floor((lines.length - 2) / PIECE_LINES)) * PIECE_LINES
  const pieces = inGroups(lines.slice(0, count), PIECE_LINES)
  return {
    ...fence,
    source: fence.source + added,
    settled: fence.settled.concat(pieces.map((piece) => bareCode(piece.join('\n'), indent))),
    open: lines.slice(count).join('\n'),
  }
}

/** Undefined unless the block ends in such a fence. */
export function enterFence(block: string | Run): InnerFence | undefined {
  if (typeof block !== 'string' && block.type !== 'list') return undefined
  const text = typeof block === 'string' ? block : block.open
  if (!/ (```|~~~)/.test(text)) return undefined
  const code = lastInLists(parseBlocks(text))
  if (code?.type !== 'code' || !code.position) return undefined
  const { offset = 0 } = code.position.start
  const before = text.slice(text.lastIndexOf('\n', offset) + 1, offset)
  const [opening, marker] = /^(`{3,}|~{3,})[^\r\n]*\n/.exec(text.slice(offset)) ?? []
  if (!opening || !marker || !/^[^\t\r]+$/.test(before)) return undefined
  const indent = ' '.repeat(before.length)
  const source = text.slice(0, offset + opening.length)
  const open = `${source}${indent}${PLACEHOLDER}\n`
  const around = typeof block === 'string' ? open : { ...block, open }
  const empty: InnerFence = { type: 'inner', around, source, marker, indent, settled: [], open: '' }
  return growFence(empty, text.slice(source.length))
}

export const leaveFence = ({ around, source }: InnerFence): string | Run =>
  typeof around === 'string' ? source : { ...around, open: source }
