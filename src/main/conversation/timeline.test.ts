import { expect, test } from 'vitest'
import { toSegments, type Entry } from './timeline.ts'

const entry = (index: number, more: Partial<Entry> = {}): Entry => ({
  ...{ id: `a${index}`, kind: 'read', status: 'done', turnId: 'one', label: '', durationMs: 10 },
  ...more,
})

test('a short thread has a segment for each action, with its turns marked', () => {
  const segments = toSegments([entry(0), entry(1, { turnId: 'two', status: 'error' })], 60)
  expect(segments).toMatchObject([
    { actionId: 'a0', count: 1, failed: 0, startsTurn: false },
    { actionId: 'a1', count: 1, failed: 1, startsTurn: true },
  ])
})

test('thousands are merged without hiding an error or a long command', () => {
  const entries = Array.from({ length: 5000 }, (_, index) => entry(index))
  entries[1234] = entry(1234, { status: 'error' })
  entries[4321] = entry(4321, { kind: 'terminal', durationMs: 60_000 })
  const segments = toSegments(entries, 60)
  expect(segments.length).toBeLessThanOrEqual(60)
  expect(segments.reduce((sum, { count }) => sum + count, 0)).toBe(5000)
  expect(segments.filter(({ failed }) => failed)).toMatchObject([{ actionId: 'a1234' }])
  expect(segments.filter(({ kind }) => kind === 'terminal')).toMatchObject([{ actionId: 'a4321' }])
})
