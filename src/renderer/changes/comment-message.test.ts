import { expect, test } from 'vitest'
import { messageFrom, quoteOf } from './comment-message.ts'

test('orders comments by file and line, marks removed lines, and drops blank ones', () => {
  const at = (path: string, line: number, text: string, removed = false) => ({
    at: { path, line, removed, quote: `  code ${line}` },
    text,
  })
  const comments = [
    at('b', 1, 'Why?', true),
    at('a', 10, 'Ten\n'),
    at('a', 9, 'Nine'),
    at('c', 1, ' '),
  ]
  expect(messageFrom(comments).split('\n\n').slice(1)).toEqual([
    'a:9\n>   code 9\nNine',
    'a:10\n>   code 10\nTen',
    'b:1 (a removed line, numbered as before the change)\n>   code 1\nWhy?',
  ])
})

test('quotes only the start of a very long line', () => {
  expect(quoteOf('x'.repeat(2_000_000))).toBe(`${'x'.repeat(300)}…`)
})
