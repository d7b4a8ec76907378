export interface Segment {
  text: string
  colour?: string
  /** Part of the words that differ from the line's other version. */
  marked?: boolean
}

export type ColouredLine = Segment[]
export type Span = [start: number, end: number]

/** Cuts a line wherever its colour or marking changes. Colours made for other text are left out. */
export function segmentsOf(
  text: string,
  colours: ColouredLine = [],
  marks: Span[] = [],
): Segment[] {
  const coloured = colours.map((token) => token.text).join('')
  const tokens = text.startsWith(coloured)
    ? [...colours, { text: text.slice(coloured.length) }]
    : [{ text }]
  const edges = marks.flat()
  const segments: Segment[] = []
  let start = 0
  for (const token of tokens) {
    const end = start + token.text.length
    for (const stop of [...edges.filter((edge) => edge > start && edge < end), end]) {
      const marked = marks.some(([from, to]) => from <= start && start < to)
      if (stop > start) segments.push({ ...token, text: text.slice(start, stop), marked })
      start = stop
    }
  }
  return segments
}
