import { fromMarkdown } from 'mdast-util-from-markdown'

/** Link and footnote definitions act across blocks. */
const DEFINITION = /^ {0,3}\[[^\]\n]{1,200}\]:/m
const BLANK_LINE_BEFORE = /\n[ \t\r]*\n$/

/** Where blocks start that no further text can join to the block before. */
function settledStarts(text: string): number[] {
  const lastLineStart = text.lastIndexOf('\n') + 1
  return fromMarkdown(text).children.flatMap(({ position }, index) => {
    const start = position?.start.offset ?? 0
    const settled =
      index > 0 &&
      start < lastLineStart &&
      BLANK_LINE_BEFORE.test(text.slice(Math.max(0, start - 80), start))
    return settled ? [start] : []
  })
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
  const tail = (previous.blocks.at(-1) ?? '') + text.slice(previous.text.length)
  if (DEFINITION.test(tail)) return unsplit(text)
  // A block can only settle when a line ends.
  const starts = [0, ...(text.includes('\n', previous.text.length) ? settledStarts(tail) : [])]
  const pieces = starts.map((start, index) => tail.slice(start, starts[index + 1]))
  return { text, blocks: [...previous.blocks.slice(0, -1), ...pieces] }
}
