import { expect, test } from 'vitest'
import { verbOf, type Worded } from './action-verb.ts'

const worded = (kind: Worded['kind'], verb: string, status: Worded['status'], more = {}) =>
  verbOf({ kind, verb, status, exitCode: null, background: false, childCount: 0, ...more })

test('what has not happened is not worded as if it had', () => {
  expect(worded('terminal', 'Ran', 'pending')).toBe('Run')
  expect(worded('edit', 'Wrote', 'waiting')).toBe('Write')
  expect(worded('terminal', 'Ran', 'denied')).toBe('Did not run')
  expect(worded('subtask', 'Delegated a subtask', 'denied')).toBe('Did not delegate a subtask')
  expect(worded('terminal', 'Ran', 'stopped')).toBe('Tried to run')
  expect(worded('terminal', 'Ran', 'error', { startedAt: 1 })).toBe('Tried to run')
  expect(worded('edit', 'Edited', 'stopped', { startedAt: 1 })).toBe('Tried to edit')
  expect(worded('edit', 'Wrote', 'error', { exitCode: 1 })).toBe('Could not write')
})

test('what did happen keeps its verb, however it ended', () => {
  expect(worded('edit', 'Edited', 'done')).toBe('Edited')
  expect(worded('terminal', 'Ran', 'error', { exitCode: 2 })).toBe('Ran')
  expect(worded('terminal', 'Ran', 'stopped', { startedAt: 1 })).toBe('Ran')
  expect(worded('terminal', 'Ran in the background', 'stopped', { background: true })).toBe(
    'Ran in the background',
  )
  expect(worded('subtask', 'Delegated a subtask', 'error', { childCount: 3 })).toBe(
    'Delegated a subtask',
  )
  expect(worded('plan', 'Proposed a plan', 'denied')).toBe('Proposed a plan')
  expect(worded('other', 'constructor', 'denied')).toBe('constructor')
})
