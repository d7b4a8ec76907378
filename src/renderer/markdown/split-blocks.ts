import type { RootContent } from 'mdast'
import { isAnyUsed, labelsDefinedIn } from './definitions.ts'
import { endsInUnclosedFence, leadingFence } from './fence.ts'
import { enterFence, growFence, isInner, leaveFence, type InnerFence } from './inner-fence.ts'
import { parseBlocks } from './parse-blocks.ts'
import { cutRun, PIECE_LENGTH, tableHead, type Run } from './runs.ts'

const BLANK_LINE_BEFORE = /\n[ \t\r]*\n$/

const startOf = ({ position }: RootContent): number => position?.start.offset ?? 0

/** Whether no further text can join this block to the one before. */
function standsApart(node: RootContent, previous: RootContent | undefined, text: string): boolean {
  if (endsInUnclosedFence(previous, text)) return false
  const start = startOf(node)
  // After indented code, the parser takes some lists for text.
  const followsCode = previous?.type === 'code' && node.type !== 'list'
  if (followsCode && /[-+*\d]/.test(text.charAt(start))) return false
  const before = text.slice(Math.max(0, start - 80), start)
  const firstLineIsWhole = text.includes('\n', start)
  const isFence = node.type === 'code' && before.endsWith('\n') && /[`~]/.test(text.charAt(start))
  const earlier = previous ? text.slice(startOf(previous), start) : ''
  const followsTitle = previous?.type === 'heading' && earlier.startsWith('#')
  const startsListOrTable =
    node.type === 'list' || (node.type === 'table' && tableHead(text.slice(start)) !== undefined)
  const breaksIn =
    before.endsWith('\n') && (followsTitle || (previous?.type === 'paragraph' && startsListOrTable))
  return firstLineIsWhole && (isFence || breaksIn || BLANK_LINE_BEFORE.test(before))
}

function splitTail(tail: string, lineEnded: boolean): string[] {
  const fence = leadingFence(tail)
  if (fence && !fence.rest) return [tail]
  if (fence) return [tail.slice(0, -fence.rest.length), ...splitTail(fence.rest, lineEnded)]
  // A block can only settle when a line ends.
  if (!lineEnded) return [tail]
  const starts = parseBlocks(tail)
    .children.filter((node, index, nodes) => index > 0 && standsApart(node, nodes[index - 1], tail))
    .map(startOf)
  return [0, ...starts].map((start, index) => tail.slice(start, starts[index]))
}

/** A long list, table or fence is a run, so that only its last lines are read again. */
export type Block = string | Run | InnerFence

/** A growing text, in pieces that read the same apart as together. Only the last can still change. */
export interface Split {
  text: string
  blocks: Block[]
  /** Those of its link definitions. Null once one is used, and the text has to be read whole. */
  labels: ReadonlySet<string> | null
}

export const unsplit = (text: string): Split => ({ text, blocks: [text], labels: new Set() })

const whole = (text: string): Split => ({ text, blocks: [text], labels: null })

const openOf = (block: Block): string => (typeof block === 'string' ? block : block.open)

/** How much the parser would read again for one more chunk. Open code goes past it. */
export function openLength({ blocks }: Split): number {
  const last = blocks.at(-1) ?? ''
  if (isInner(last) || leadingFence(openOf(last))?.rest === '') return 0
  return openOf(last).length
}

const withLabelsOf = (tail: string, known: ReadonlySet<string>): ReadonlySet<string> => {
  const found = labelsDefinedIn(tail)
  return found.length > 0 ? new Set([...known, ...found]) : known
}

/** For a text that has ended, whose last line may be a definition, or make a list loose. */
export function finish(split: Split): Split {
  const last = split.blocks.at(-1) ?? ''
  if (!split.labels || isInner(last)) return split
  const tail = `${openOf(last)}\n`
  if (isAnyUsed(withLabelsOf(tail, split.labels), tail, split.text)) return whole(split.text)
  if (typeof last === 'string' || last.type !== 'list') return split
  return { ...split, blocks: [...split.blocks.slice(0, -1), cutRun(last, Infinity)] }
}

/** Follows a change of the text, parsing only its last block if the text merely grew. */
export function resplit(previous: Split, text: string, pieceLength?: number): Split {
  // `startsWith` compares a character at a time, which shows in a long text.
  const from = text.slice(0, previous.text.length) === previous.text ? previous : unsplit('')
  return extend(from, text, text.slice(from.text.length), pieceLength)
}

/** The same, where it is known that `text` is the earlier one and `added`. It seldom reads `text`. */
export function extend(
  previous: Split,
  text: string,
  added: string,
  pieceLength = PIECE_LENGTH,
): Split {
  if (!previous.labels) return whole(text)
  const earlier = previous.blocks.slice(0, -1)
  let last = previous.blocks.at(-1) ?? ''
  if (isInner(last)) {
    const grown = growFence(last, added)
    if (grown) return { ...previous, text, blocks: [...earlier, grown] }
    last = leaveFence(last)
  }
  const lineEnded = added.includes('\n')
  const tail = openOf(last) + added
  const labels = lineEnded ? withLabelsOf(tail, previous.labels) : previous.labels
  if (isAnyUsed(labels, tail, text)) return whole(text)
  const blocks = splitTail(tail, lineEnded).map((piece, index, pieces): Block => {
    const block = index > 0 || typeof last === 'string' ? piece : { ...last, open: piece }
    const isClosed = index < pieces.length - 1
    if (!lineEnded || (isClosed && typeof block === 'string')) return block
    const cut = cutRun(block, pieceLength)
    return (!isClosed && openOf(cut).length >= pieceLength && enterFence(cut)) || cut
  })
  return { text, blocks: [...earlier, ...blocks], labels }
}
