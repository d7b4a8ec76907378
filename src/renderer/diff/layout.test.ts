import { expect, test } from 'vitest'
import { layOutDiff } from './layout.ts'

const rowsOf = (hunks: string) => layOutDiff(hunks, 0).rows

test('lines that look like file headers are ordinary lines', () => {
  const rows = rowsOf('@@ -1,1 +1,1 @@\n--- a/x\n+++ b/y\n@@ -9,1 +9,1 @@\n diff --git a/x b/y')
  expect(rows.map(({ type, text, afterGap }) => [type, text, afterGap])).toEqual([
    ['delete', '-- a/x', false],
    ['insert', '++ b/y', false],
    ['context', 'diff --git a/x b/y', true],
  ])
})

test.each([
  ['every line has one', '-a\r\n+b\r', ['a', 'b']],
  ['it is the change', '-a\r\n+a', ['a␍', 'a']],
  ['it is inside a line', '+safe\r-hidden', ['safe␍-hidden']],
])('a carriage return, where %s', (_, lines, texts) => {
  expect(rowsOf(`@@ -1,1 +1,1 @@\n${lines}`).map(({ text }) => text)).toEqual(texts)
})

test('words are marked against the most alike line', () => {
  const rows = rowsOf('@@ -1,1 +1,2 @@\n-const limit = 10\n+// Raised\n+const limit = 20')
  expect(rows.map(({ text, marks }) => marks?.map((span) => text.slice(...span)))).toEqual([
    ['10'],
    undefined,
    ['20'],
  ])
})

test('a missing last newline is noted', () => {
  const rows = rowsOf('@@ -1,1 +1,1 @@\n-a\n\\ No newline at end of file\n+a')
  expect(rows.map(({ noNewline }) => noNewline)).toEqual([true, false])
})

test('the pages of a very long line hold all of it, with no character cut in two', () => {
  const line = `a${'😀'.repeat(60_000)}`
  const hunks = `@@ -0,0 +1,1 @@\n+${line}`
  const pieces = Array.from(
    { length: layOutDiff(hunks, 0).pages },
    (_, page) => layOutDiff(hunks, page).rows,
  ).flat()
  expect(pieces.map(({ text }) => text.isWellFormed())).toEqual([true, true, true])
  expect(pieces.map(({ text }) => text).join('')).toBe(line)
})
