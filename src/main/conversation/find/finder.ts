import type { FindHit, FindMatch, FindPoint, FindTally } from '../../../shared/find.ts'
import { ChunkStore } from '../../store/chunks.ts'
import type { Db } from '../../store/database.ts'
import { ItemStore } from '../../store/items.ts'
import type { Copies } from './copies.ts'
import { fold } from './fold.ts'
import { STRETCH, stretchesOf, type Stretch } from './stretches.ts'
import { countIn, countInList, isWithinWord } from './words.ts'

/** The query as a copy spells it. */
const bytesOf = (query: string): Buffer => Buffer.from(fold(query))

/** Matches the query in a copy's text. */
function patternOf(query: string): RegExp {
  if (!query.isWellFormed()) return /(?!)/g
  return new RegExp(bytesOf(query).toString('hex').replace(/../g, '\\x$&'), 'g')
}

const totalOf = (hits: FindHit[]): number => hits.reduce((sum, { count }) => sum + count, 0)

/** One query in one thread. It remembers each stretch's count, and searches only what has changed. */
export class Finder {
  readonly threadId: string
  readonly query: string
  readonly #db: Db
  readonly #copies: Copies
  readonly #pattern: RegExp
  readonly #isWithinWord: boolean
  readonly #counts = new Map<number, { stamp: string; count: number }>()

  constructor(db: Db, copies: Copies, threadId: string, query: string) {
    this.#db = db
    this.#copies = copies
    this.threadId = threadId
    this.query = query
    this.#pattern = patternOf(query)
    this.#isWithinWord = isWithinWord(bytesOf(query).toString('latin1'))
  }

  all(): FindHit[] {
    return this.#stretches().flatMap((stretch) => this.#hitsIn(stretch))
  }

  tally(point?: FindPoint): FindTally {
    const stretches = this.#stretches()
    const found = point && this.#locate(point, stretches)
    let [total, index] = [0, null as number | null]
    for (const stretch of stretches) {
      if (stretch.index === found?.stretch) index = total + found.index
      total += this.#countIn(stretch)
    }
    return { total, index }
  }

  /** The match after or before this one, going round at either end. With none, the first or last. */
  step(point: FindPoint | undefined, by: 1 | -1): FindMatch | null {
    const stretches = this.#stretches()
    const found = point && this.#locate(point, stretches)
    const near = found && matchAt(found.hits, found.index + by)
    if (near) return near
    const split = found ? found.stretch + Number(by > 0) : 0
    const round = [...stretches.slice(split), ...stretches.slice(0, split)]
    const next = (by > 0 ? round : round.reverse()).find((stretch) => this.#countIn(stretch) > 0)
    const hits = next ? this.#hitsIn(next) : []
    return matchAt(hits, by > 0 ? 0 : totalOf(hits) - 1)
  }

  #stretches(): Stretch[] {
    return stretchesOf(this.#db, this.threadId)
  }

  /** A match's stretch, and its place among the matches there. Null once it is gone. */
  #locate(
    { itemId, part, nth }: FindPoint,
    stretches: Stretch[],
  ): { stretch: number; hits: FindHit[]; index: number } | null {
    const items = new ItemStore(this.#db, new ChunkStore(this.#db))
    if (!this.#db.get('SELECT 1 FROM items WHERE id = ?', itemId)) return null
    const stretch = stretches[Math.floor(items.locate(itemId).position / STRETCH)]
    const hits = stretch ? this.#hitsIn(stretch) : []
    const at = hits.findIndex((hit) => hit.itemId === itemId && hit.part === part)
    if (!stretch || nth >= (hits[at]?.count ?? 0)) return null
    return { stretch: stretch.index, hits, index: totalOf(hits.slice(0, at)) + nth }
  }

  #countIn(stretch: Stretch): number {
    const known = this.#counts.get(stretch.index)
    if (known?.stamp === stretch.stamp) return known.count
    const words = this.#isWithinWord ? this.#copies.words(stretch) : undefined
    const count =
      words === undefined
        ? countIn(this.#copies.read(stretch).text, this.#pattern)
        : countInList(words, this.#pattern)
    this.#counts.set(stretch.index, { stamp: stretch.stamp, count })
    return count
  }

  #hitsIn(stretch: Stretch): FindHit[] {
    const copy = this.#copies.read(stretch)
    const pattern = new RegExp(this.#pattern)
    let found = pattern.test(copy.text)
    if (!found) return []
    return copy.places().flatMap(({ end, ...place }) => {
      let count = 0
      for (; found && pattern.lastIndex < end; found = pattern.test(copy.text)) count++
      return count > 0 ? { ...place, count } : []
    })
  }
}

function matchAt(hits: FindHit[], index: number): FindMatch | null {
  if (index < 0) return null
  let nth = index
  for (const hit of hits) {
    if (nth < hit.count) return { hit, nth }
    nth -= hit.count
  }
  return null
}
