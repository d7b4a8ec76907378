import { diffIndices } from 'node-diff3'
import { isBinary } from '../../../review/text-diff.ts'

const MAX_MERGED_BYTES = 16 * 1024 * 1024

/** Lines `start` up to `end` of the base become `lines`. */
interface Hunk {
  start: number
  end: number
  lines: string[]
}

/** Latin-1 maps bytes to characters one for one, so any encoding and line end survives. */
const linesOf = (content: Buffer): string[] =>
  content.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? []

function hunksBetween(base: string[], changed: string[]): Hunk[] {
  return diffIndices(base, changed).map(({ buffer1: [start, length], buffer2Content }) => ({
    start,
    end: start + length,
    lines: buffer2Content,
  }))
}

const isSame = (a: Hunk, b: Hunk): boolean =>
  a.start === b.start && a.end === b.end && a.lines.join('') === b.lines.join('')

/** Neighbours merge, unlike in diff3, unless their order or their very lines are in doubt. */
function collide(first: Hunk, second: Hunk, base: string[]): boolean {
  if (first.end !== second.start) return first.end > second.start
  // Two insertions at one place.
  if (first.start === second.end) return true
  // Two deletions in a run of like lines may be one and the same.
  const bothDelete = first.lines.length + second.lines.length === 0
  return (
    bothDelete &&
    (base[first.start] === base[second.start] || base[first.end - 1] === base[second.end - 1])
  )
}

/** Both sides' changes to `base`, or null if they overlap or the content isn't text. */
export function mergeLines(base: Buffer, ours: Buffer, theirs: Buffer): Buffer | null {
  if ([base, ours, theirs].some((side) => side.length > MAX_MERGED_BYTES || isBinary(side))) {
    return null
  }
  const lines = linesOf(base)
  const hunks = [ours, theirs]
    .flatMap((side) => hunksBetween(lines, linesOf(side)))
    .sort((a, b) => a.start - b.start || a.end - b.end)
  const parts: string[][] = []
  let previous: Hunk | undefined
  for (const hunk of hunks) {
    if (previous && isSame(previous, hunk)) continue
    if (previous && collide(previous, hunk, lines)) return null
    parts.push(lines.slice(previous?.end ?? 0, hunk.start), hunk.lines)
    previous = hunk
  }
  const merged = [...parts, lines.slice(previous?.end ?? 0)].flat()
  // A last line with no line end would run into whatever the other side put after it.
  if (merged.slice(0, -1).some((line) => !line.endsWith('\n'))) return null
  return Buffer.from(merged.join(''), 'latin1')
}
