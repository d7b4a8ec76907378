import type { FindHit } from '../../shared/find.ts'
import type { Match } from './store.ts'

export const totalOf = (hits: FindHit[]): number => hits.reduce((sum, { count }) => sum + count, 0)

/** A match's place among all, from 0. It is -1 once the match is gone. */
export function indexOf(hits: FindHit[], match: Match | null): number {
  const at = hits.findIndex(
    ({ itemId, part }) => itemId === match?.hit.itemId && part === match.hit.part,
  )
  return match && match.nth < (hits[at]?.count ?? 0) ? totalOf(hits.slice(0, at)) + match.nth : -1
}

/** The match at this place among all, going round at either end. */
export function matchAt(hits: FindHit[], query: string, index: number): Match | null {
  const total = totalOf(hits)
  let nth = (index + total) % total
  for (const hit of hits) {
    if (nth < hit.count) return { hit, query, nth }
    nth -= hit.count
  }
  return null
}
