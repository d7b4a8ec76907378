import { expect, test } from 'vitest'
import {
  afterPlanCommand,
  commandSuggestions,
  complete,
  fileSuggestion,
  triggerAt,
} from './completion.ts'

/** A bar marks the caret. */
const trigger = (marked: string) => triggerAt(marked.replace('|', ''), marked.indexOf('|'))

test.each([
  ['/|', 'command', ''],
  ['/com|pact now', 'command', 'com'],
  ['@|', 'file', ''],
  ['look at @src/a|', 'file', 'src/a'],
  ['first\n(@日本|', 'file', '日本'],
  ['see @"my no|', 'file', 'my no'],
])('%j asks for suggestions', (marked, kind, query) => {
  expect(trigger(marked)).toMatchObject({ kind, query })
})

test.each([
  'a /b|',
  '/usr/bin|',
  '/plan it|',
  'me@example.com|',
  '@a.ts |',
  '@"a b"|',
  '@"a b" c|',
])('%j asks for none', (marked) => expect(trigger(marked)).toBeNull())

test.each([
  ['see @no|', 'notes.md', 'see @notes.md |'],
  ['see @n|o and more', 'my notes.md', 'see @"my notes.md" |and more'],
  ['see @"my| old.md" too', 'my notes.md', 'see @"my notes.md" |too'],
  ['@"my| and @"b c"', 'my notes.md', '@"my notes.md" |and @"b c"'],
])('%j completes with %j', (marked, path, expected) => {
  const { text, caret } = complete(marked.replace('|', ''), trigger(marked)!, fileSuggestion(path))
  expect(`${text.slice(0, caret)}|${text.slice(caret)}`).toBe(expected)
})

test('commands are ranked exact, then by prefix, and /plan is listed once', () => {
  const commands = ['replan', 'planet', 'plan', 'clear'].map((name) => ({
    name,
    description: '',
    hint: '',
  }))
  expect(commandSuggestions(commands, 'PLAN').map(({ text }) => text)).toEqual([
    '/plan',
    '/planet',
    '/replan',
  ])
})

test.each([
  ['/plan', ''],
  [' /plan \n', ''],
  ['/plan the move\nin two steps', 'the move\nin two steps'],
  ['/planet', null],
  ['use /plan', null],
])('after the plan command in %j comes %j', (text, rest) => {
  expect(afterPlanCommand(text)).toBe(rest)
})
