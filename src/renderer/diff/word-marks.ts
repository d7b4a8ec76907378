import { diffWordsWithSpace } from 'diff'
import { newDistanceFn, newMatcherFn } from 'diff2html/lib-esm/rematch'
import type { Span } from '../code/segments.ts'
import type { DiffRow } from './layout.ts'

const MAX_LINE_LENGTH = 2000
/** Pairing lines by likeness compares every character with every other. */
const MAX_COMPARISONS = 4_000_000
/** Where less than this share of a line stays, marks would only be noise. */
const MIN_SHARED = 0.4

const groupAlike = newMatcherFn(newDistanceFn((row: DiffRow) => row.text))
const lengthOf = (rows: DiffRow[]): number =>
  rows.reduce((sum, row) => sum + row.text.length + 1, 0)

function markPair(before: DiffRow, after: DiffRow): void {
  const longest = Math.max(before.text.trim().length, after.text.trim().length)
  if (Math.max(before.text.length, after.text.length) > MAX_LINE_LENGTH) return
  const removed: Span[] = []
  const added: Span[] = []
  let [oldAt, newAt, shared] = [0, 0, 0]
  for (const part of diffWordsWithSpace(before.text, after.text)) {
    const { length } = part.value
    if (part.removed) removed.push([oldAt, oldAt + length])
    else if (part.added) added.push([newAt, newAt + length])
    else shared += part.value.trim().length
    if (!part.added) oldAt += length
    if (!part.removed) newAt += length
  }
  if (shared < longest * MIN_SHARED) return
  before.marks = removed
  after.marks = added
}

function markRun(run: DiffRow[]): void {
  const deleted = run.filter(({ type }) => type === 'delete')
  const inserted = run.filter(({ type }) => type === 'insert')
  const affordable = lengthOf(deleted) * lengthOf(inserted) <= MAX_COMPARISONS
  for (const [before = [], after = []] of affordable
    ? groupAlike(deleted, inserted)
    : [[deleted, inserted]]) {
    before.forEach((row, index) => after[index] && markPair(row, after[index]))
  }
}

/** Pairs each deleted line with the one that replaced it, and marks the words that differ. */
export function markChangedWords(rows: DiffRow[]): void {
  let run: DiffRow[] = []
  for (const row of rows) {
    if (row.type === 'context' || row.afterGap) {
      markRun(run)
      run = []
    }
    run.push(row)
  }
  markRun(run)
}
