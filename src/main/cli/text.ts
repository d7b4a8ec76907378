import { toBytes } from '../history/disk/paths.ts'

/** What a terminal would obey rather than show, what reorders a line, and bytes that aren't text. */
const UNSAFE = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/gu
const SHORT_ESCAPES: Record<string, string> = { '\t': '\\t', '\n': '\\n', '\r': '\\r' }

const escapeAsGitDoes = (character: string): string =>
  SHORT_ESCAPES[character] ??
  [...toBytes(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('')

export const safeText = (text: string): string => text.replace(UNSAFE, escapeAsGitDoes)

/** A message of any origin, as one line. */
export const oneLine = (text: string): string => safeText(text.trim().replace(/\s*\n\s*/g, ' '))

/** A line of a file, which keeps its tabs. */
export const safeLine = (line: string): string => line.split('\t').map(safeText).join('\t')

/** Bare if that is safe and unambiguous, and otherwise quoted as Git would. */
export function safePath(path: string): string {
  const escaped = safeText(path.replace(/["\\]/g, '\\$&'))
  return escaped === path ? path : `"${escaped}"`
}

/** `JSON.stringify` leaves some of the unsafe characters raw. */
export const safeJson = (value: unknown): string =>
  JSON.stringify(value).replace(
    UNSAFE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )

export function columns(rows: string[][]): string[] {
  const widths: number[] = []
  for (const row of rows) {
    row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, cell.length)))
  }
  const pad = (cell: string, index: number): string => cell.padEnd(widths[index] ?? 0)
  return rows.map((row) => row.map(pad).join('  ').trimEnd())
}

/** "2026-03-14 09:05", in the person's time zone. */
export function localTime(at: number): string {
  const shifted = new Date(at - new Date(at).getTimezoneOffset() * 60_000)
  return shifted.toISOString().slice(0, 16).replace('T', ' ')
}
