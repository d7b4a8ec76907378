import { fingerprint } from './entries.ts'

/** Text here is Latin-1, one character to a byte, so that a file in any encoding survives. */
export interface Hunk {
  id: string
  /** How many lines come before it, on each side. */
  skipped: { old: number; new: number }
  /** Each with its mark and, unless the file ends without one, its newline. */
  lines: string[]
}

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/

/** The hunks of a patch, as git printed them, without the headers of files. */
export function hunkTexts(patch: Buffer): string[] {
  return patch
    .toString('latin1')
    .split(/(?<=\n)(?=@@ -|diff --git )/)
    .filter((section) => section.startsWith('@@'))
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []

export function parseHunk(text: string): Hunk {
  const [header = '', ...lines] = linesOf(text.replace(/\n\\ [^\n]*\n/g, '\n\\\n'))
  const [, oldStart, oldCount, newStart, newCount] = HEADER.exec(header) ?? []
  const skipped = (start = '', count = '1'): number => Number(start) - (count === '0' ? 0 : 1)
  return {
    id: fingerprint(text),
    skipped: { old: skipped(oldStart, oldCount), new: skipped(newStart, newCount) },
    lines: lines.flatMap((line, index) => {
      if (line.startsWith('\\')) return []
      return lines[index + 1]?.startsWith('\\') ? line.slice(0, -1) : line
    }),
  }
}

const withCarriageReturn = (line: string): string => line.replace(/\n$/, '\r\n')

/**
 * Makes one hunk's change in a file, or takes it out, at its exact place. Git may have compared a
 * CRLF file as LF, and then lines go in as CRLF. Null if the file doesn't hold the hunk's lines.
 */
export function applyHunk(content: Buffer, hunk: Hunk, way: 'forwards' | 'back'): Buffer | null {
  const lines = linesOf(content.toString('latin1'))
  const [start, incoming] = way === 'forwards' ? [hunk.skipped.old, '+'] : [hunk.skipped.new, '-']
  const present = hunk.lines.filter((line) => line[0] !== incoming).map((line) => line.slice(1))
  const found = lines.slice(start, start + present.length)
  const fits = (line: string, at: number): boolean =>
    found[at] === line || found[at] === withCarriageReturn(line)
  if (!present.every(fits)) return null
  const isConverted = present.some((line, at) => found[at] !== line)

  let at = 0
  const middle = hunk.lines.map((line) => {
    if (line[0] === incoming) return isConverted ? withCarriageReturn(line.slice(1)) : line.slice(1)
    const own = found[at++] ?? ''
    return line[0] === ' ' ? own : ''
  })
  const parts = [lines.slice(0, start), middle, lines.slice(start + present.length)]
  return Buffer.from(parts.flat().join(''), 'latin1')
}
