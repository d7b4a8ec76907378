import { formatCount } from '../../shared/format.ts'
import { countMatches, type Seek } from '../find/matches.ts'

const PAGE_LINES = 500
const PAGE_LENGTH = 50_000

export interface PagedLine {
  text: string
  /** Its index among all lines. The pieces of one very long line share it. */
  index: number
  /** Goes on from the piece before. */
  continued: boolean
}

/** Pages that are quick to draw, however many or long the lines are. There is always one. */
export function paginate(lines: string[]): PagedLine[][] {
  let page: PagedLine[] = []
  let length = 0
  const pages = [page]
  lines.forEach((line, index) => {
    let start = 0
    do {
      let end = start + PAGE_LENGTH
      // Keep a surrogate pair together.
      if ((line.codePointAt(end - 1) ?? 0) > 0xffff) end -= 1
      const text = line.slice(start, end)
      if (
        page.length >= PAGE_LINES ||
        (page.length > 0 && length >= PAGE_LENGTH / 2 && length + text.length > PAGE_LENGTH)
      ) {
        pages.push((page = []))
        length = 0
      }
      page.push({ text, index, continued: start > 0 })
      length += text.length
      start = end
    } while (start < line.length)
  })
  return pages
}

/** The page that holds a match, and which of that page's matches it is. */
export function locate(pages: PagedLine[][], seek: Seek): { page: number; nth: number } | null {
  let nth = seek.nth
  for (const [page, lines] of pages.entries()) {
    const count = countMatches(lines.map(({ text }) => text).join('\n'), seek.query)
    if (nth < count) return { page, nth }
    nth -= count
  }
  return null
}

/** "Lines 1–500 of 50,000". */
export const describeStretch = (unit: string, first: number, last: number, total: number): string =>
  `${unit} ${formatCount(first)}–${formatCount(last)} of ${formatCount(total)}`

export function describePage(pages: PagedLine[][], page: number): string {
  const numberOf = (line: PagedLine | undefined): number => (line?.index ?? 0) + 1
  const first = numberOf(pages[page]?.[0])
  const last = numberOf(pages[page]?.at(-1))
  const total = numberOf(pages.at(-1)?.at(-1))
  const cutsLine = pages[page]?.[0]?.continued || pages[page + 1]?.[0]?.continued
  const lines =
    first === last
      ? `Line ${formatCount(first)} of ${formatCount(total)}`
      : describeStretch('Lines', first, last, total)
  return cutsLine ? `${lines}, in part` : lines
}
