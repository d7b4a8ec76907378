import { parse } from 'diff2html'
import { LineType, type DiffLine } from 'diff2html/lib-esm/types'
import { describePage, locate, paginate } from '../code/pages.ts'
import type { Span } from '../code/segments.ts'
import type { Seek } from '../find/matches.ts'
import { markChangedWords } from './word-marks.ts'

export interface DiffRow {
  type: `${LineType}`
  text: string
  oldNumber?: number
  newNumber?: number
  marks?: Span[]
  /** The index of the hunk that it is in. */
  hunk: number
  /** Unchanged lines are left out above it. */
  afterGap: boolean
  noNewline: boolean
}

export interface DiffPage {
  rows: DiffRow[]
  page: number
  pages: number
  note: string
  /** Which of this page's matches was sought. */
  match: { nth: number } | null
}

/** A page's index, or a match whose page is wanted. */
export type Wanted = number | Seek

const FILE_HEADER = 'diff --git a/file b/file\n--- a/file\n+++ b/file\n'

/** The parser would take a carriage return for a line's end. Show it, unless every line has one. */
function showCarriageReturns(hunks: string): string {
  const mixed = hunks
    .split('\n')
    .some(
      (line, index, lines) =>
        /^[-+ ]/.test(line) && !line.endsWith('\r') && !lines[index + 1]?.startsWith('\\'),
    )
  return (mixed ? hunks : hunks.replace(/\r(?=\n|$)/g, '')).replaceAll('\r', '␍')
}

function parseLines(hunks: string): { lines: DiffLine[]; hunkOf: number[] } {
  const blocks = parse(FILE_HEADER + showCarriageReturns(hunks))[0]?.blocks ?? []
  return {
    lines: blocks.flatMap((block) => block.lines),
    hunkOf: blocks.flatMap((block, hunk) => block.lines.map(() => hunk)),
  }
}

/** One page of a diff, ready to draw. */
export function layOutDiff(hunks: string, wanted: Wanted): DiffPage {
  const { lines, hunkOf } = parseLines(hunks)
  const pages = paginate(lines.map(({ content }) => content.slice(1)))
  const match = typeof wanted === 'number' ? null : locate(pages, wanted)
  const page = Math.min(typeof wanted === 'number' ? wanted : (match?.page ?? 0), pages.length - 1)
  const rows = (pages[page] ?? []).map(({ text, index, continued }): DiffRow => {
    const line = lines[index]
    return {
      type: line?.type ?? LineType.CONTEXT,
      text,
      ...(!continued && { oldNumber: line?.oldNumber, newNumber: line?.newNumber }),
      hunk: hunkOf[index] ?? 0,
      afterGap: !continued && index > 0 && hunkOf[index] !== hunkOf[index - 1],
      noNewline: Boolean(line?.noNewline && line.content.endsWith(text)),
    }
  })
  markChangedWords(rows)
  return { rows, page, pages: pages.length, note: describePage(pages, page), match }
}
