import type { RootContent } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { leadingFence } from './fence.ts'

/** Link and footnote definitions act across blocks. */
const DEFINITION = /^ {0,3}\[[^\]\n]{1,200}\]:/m
const BLANK_LINE_BEFORE = /\n[ \t\r]*\n$/

const startOf = ({ position }: RootContent): number => position?.start.offset ?? 0

/** Whether no further text can join this block to the one before. */
function standsApart(node: RootContent, text: string): boolean {
  const start = startOf(node)
  const before = text.slice(Math.max(0, start - 80), start)
  const firstLineIsWhole = text.includes('\n', start)
  const isFence = node.type === 'code' && before.endsWith('\n') && /[`~]/.test(text.charAt(start))
  return firstLineIsWhole && (isFence || BLANK_LINE_BEFORE.test(before))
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
      .filter((node) => standsApart(node, tail))
      .map(startOf),
  ]
  return starts.map((start, index) => tail.slice(start, starts[index + 1]))
}

/** A growing text, in pieces that read the same apart as together. Only the last can still change. */
export interface Split {
  text: string
  blocks: string[]
}

export const unsplit = (text: string): Split => ({ text, blocks: [text] })

/** Follows a change of the text, parsing only its last block if the text merely grew. */
export function resplit(previous: Split, text: string): Split {
  if (!text.startsWith(previous.text)) return unsplit(text)
  const added = text.slice(previous.text.length)
  const pieces = splitTail((previous.blocks.at(-1) ?? '') + added, added.includes('\n'))
  return pieces ? { text, blocks: [...previous.blocks.slice(0, -1), ...pieces] } : unsplit(text)
}
