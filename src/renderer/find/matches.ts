import { findPattern } from '../../shared/find.ts'

/** One match in a text: the nth, from 0, of a query. */
export interface Seek {
  query: string
  nth: number
}

export const countMatches = (text: string, query: string): number =>
  text.match(findPattern(query))?.length ?? 0

interface FindableProps {
  'data-find': ''
  'data-find-nth': number | undefined
}

/**
 * Marks an element as text in which find highlights, and says which of its matches is the current
 * one. Descendants with `data-find-skip` are passed over.
 */
export const findable = (current: { nth: number } | null | undefined): FindableProps => ({
  'data-find': '',
  'data-find-nth': current?.nth,
})
