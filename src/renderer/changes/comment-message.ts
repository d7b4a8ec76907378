const QUOTED_LENGTH = 300

/** A line of a diff. `removed` says that its number is from before the change. */
export interface Anchor {
  path: string
  line: number
  removed: boolean
  quote: string
}

/** A line has at most one. */
export interface Comment {
  at: Anchor
  text: string
}

export const quoteOf = (text: string): string =>
  text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH).toWellFormed()}…` : text

export const isAt = (a: Anchor, b: Anchor): boolean =>
  a.path === b.path && a.line === b.line && a.removed === b.removed && a.quote === b.quote

export const placeOf = ({ path, line, removed }: Anchor): string =>
  `${path}:${line}${removed ? ' (a removed line, numbered as before the change)' : ''}`

/** One message that holds all the comments, in the order of files and lines. */
export function messageFrom(comments: Comment[]): string {
  const entries = comments
    .filter(({ text }) => text.trim() !== '')
    .toSorted((a, b) => a.at.path.localeCompare(b.at.path) || a.at.line - b.at.line)
    .map(({ at, text }) => `${placeOf(at)}\n> ${at.quote}\n${text.trim()}`)
  return ['Please address my comments on the changes:', ...entries].join('\n\n')
}
