import { expect, test } from 'vitest'
import { styleOutput } from './terminal-text.ts'

test.each([
  ['a progress bar', '10%\r50%\rdone\nnext', 'done\nnext'],
  ['CRLF', 'a\r\nb\r\n', 'a\nb\n'],
  ['cursor movement', '\x1b[?25l\x1b[2K\x1b[1Ga\x1b(B\x07', 'a'],
  ['a title and a link', '\x1b]0;title\x07\x1b]8;;https://example.com\x1b\\a\x1b]8;;\x1b\\', 'a'],
  ['an escape that is cut off', 'a\x1b[3', 'a'],
  ['HTML', '<b>&amp;</b>', '<b>&amp;</b>'],
])('%s leaves only its text', (_, output, text) => {
  expect(
    styleOutput(output)
      .map((run) => run.text)
      .join(''),
  ).toBe(text)
})

test('a colour outlasts the drawing that set it', () => {
  expect(styleOutput('\x1b[32m10%\rdone')).toMatchObject([
    { text: 'done', style: { color: 'var(--add)' } },
  ])
})

test.each([
  ['38;5;196', 'rgb(255 0 0)'],
  ['38;2;1;2;3', 'rgb(1, 2, 3)'],
])('the colour %s is %s', (code, colour) => {
  expect(styleOutput(`\x1b[${code}ma`)[0]?.style?.color).toContain(colour)
})
