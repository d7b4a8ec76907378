import type { RootContent } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { leadingFence } from './fence.ts'
import { cutRun, type Run } from './runs.ts'

/** Link and footnote definitions act across blocks. */
const DEFINITION = /^ {0,3}\[[^\]\n]{1,200}\]:/m
const BLANK_LINE_BEFORE = /\n[ \t\r]*\n$/

const startOf = ({ position }: RootContent): number => position?.start.offset ?? 0

/** Whether no further text can join this block to the one before. */
function standsApart(node: RootContent, previous: RootContent | undefined, text: string): boolean {
  const start = startOf(node)
  const before = text.slice(Math.max(0, start - 80), start)
  const firstLineIsWhole = text.includes('\n', start)
  const isFence = node.type === 'code' && before.endsWith('\n') && /[`~]/.test(text.charAt(start))
  const earlier = previous ? text.slice(startOf(previous), start) : ''
  const followsTitle = previous?.type === 'heading' && earlier.startsWith('#')
  // This parser takes a table for a paragraph, and a table ends in other ways.
  const listBreaksIn =
    node.type === 'list' && previous?.type === 'paragraph' && !earlier.includes('|')
  const breaksIn = before.endsWith('\n') && (followsTitle || listBreaksIn)
  return firstLineIsWhole && (isFence || breaksIn || BLANK_LINE_BEFORE.test(before))
}

/** Null if the text holds a definition, and so has to be read whole. */
function splitTail(tail: string, lineEnded: boolean): string[] | null {
  const fence = leadingFence(tail)
  if (fence && !fence.rest) return [tail]
  if (fence) {
    const after = splitTail(fence.rest, lineEnded)
    return after && [tail.slice(0, -fence.rest.length), ...after]
  }
  // A block can only settle when a line ends.
  if (!lineEnded && !DEFINITION.test(tail)) return [tail]
  const nodes = fromMarkdown(tail).children
  const sourceOf = (node: RootContent): string =>
    tail.slice(startOf(node), node.position?.end.offset)
  if (nodes.some((node) => node.type !== 'code' && DEFINITION.test(sourceOf(node)))) return null
  const starts = [
    0,
    ...nodes
      .slice(1)
      .filter((node, before) => standsApart(node, nodes[before], tail))
      .map(startOf),
  ]
  return starts.map((start, index) => tail.slice(start, starts[index + 1]))
}

/** A long list, table or fence is a run, so that only its last lines are read again. */
export type Block = string | Run

/** A growing text, in pieces that read the same apart as together. Only the last can still change. */
export interface Split {
  text: string
  blocks: Block[]
}

export const unsplit = (text: string): Split => ({ text, blocks: [text] })

/** Follows a change of the text, parsing only its last block if the text merely grew. */
export function resplit(previous: Split, text: string, pieceLength?: number): Split {
  // `startsWith` compares a character at a time, which shows in a long text.
  if (text.slice(0, previous.text.length) !== previous.text) return unsplit(text)
  return extend(previous, text, text.slice(previous.text.length), pieceLength)
}

/** The same, where it is known that `text` is the earlier one and `added`. It never reads `text`. */
export function extend(previous: Split, text: string, added: string, pieceLength?: number): Split {
  const lineEnded = added.includes('\n')
  const last = previous.blocks.at(-1) ?? ''
  const pieces = splitTail((typeof last === 'string' ? last : last.open) + added, lineEnded)
  if (!pieces) return unsplit(text)
  const blocks = pieces.map((piece, index): Block => {
    const block = index > 0 || typeof last === 'string' ? piece : { ...last, open: piece }
    const isClosed = index < pieces.length - 1
    return lineEnded && !(isClosed && typeof block === 'string')
      ? cutRun(block, pieceLength)
      : block
  })
  return { text, blocks: [...previous.blocks.slice(0, -1), ...blocks] }
}
