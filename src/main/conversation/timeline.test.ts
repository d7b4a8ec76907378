import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { DEFAULT_CHOICES } from '../../shared/workspace.ts'
import { openStore } from '../store/index.ts'
import { tempFolder } from '../testing/temp.ts'
import { Timelines, toSegments, type Entry } from './timeline.ts'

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

const step = (at: number, startedAt: number, allowedBy = 'person') => ({ at, startedAt, allowedBy })

test.each([
  ['allowed after a wait', { startedAt: 900 }, [], 100],
  ['stopped while it ran', { startedAt: 900, status: 'stopped' }, [], 100],
  ['run without asking', {}, [], 1000],
  ['stopped while it waited', { status: 'stopped' }, [], 0],
  ['denied', { status: 'denied' }, [], 0],
  ['a question', { kind: 'question' }, [], 0],
  ['a plan', { kind: 'plan' }, [], 0],
  ['a subtask whose steps waited', {}, [step(100, 400), step(200, 500), step(600, 700)], 500],
  ['a subtask with a denied step', {}, [{ at: 100, endedAt: 800, status: 'denied' }], 300],
  ['a subtask whose step asked nobody', {}, [step(100, 400, 'mode')], 1000],
])('only the time that it ran counts: %s', (_, action, steps: object[], durationMs) => {
  const folder = tempFolder()
  const { db, items, threads, projects } = openStore(join(folder, 'belay.db'))
  onTestFinished(() => db.close())
  const threadId = threads.create(projects.ensure(folder).id, 'claude', DEFAULT_CHOICES)
  const save = (more: object) =>
    items.save(threadId, {
      ...{ type: 'action', kind: 'other', verb: 'Used', object: '', status: 'done' },
      ...{ id: 'top', parentId: null, position: 0, at: 0, endedAt: 1000, ...more },
    } as any)
  save({ ...action, childCount: steps.length })
  steps.forEach((one, position) => save({ ...one, id: `s${position}`, parentId: 'top', position }))
  expect(new Timelines(db).of(threadId, 60)).toMatchObject([{ durationMs }])
})
