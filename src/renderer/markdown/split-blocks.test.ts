import fc from 'fast-check'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import { expect, test, vi } from 'vitest'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { fuzz } from '../../main/testing/fuzz.ts'
import { BlockView } from './Blocks.tsx'
import { leadingFence } from './fence.ts'
import { caughtUp, pace } from './pace.ts'
import { finish, openLength, resplit, unsplit, type Block } from './split-blocks.ts'

vi.mock('../bridge.ts', () => ({}))
vi.mock('../thread/context.ts', () => ({ useThread: () => ({}) }))

const LIST_SEAMS = /<\/ul><ul>|<\/ol><ol[^>]*>/g

const html = (block: Block) =>
  renderToStaticMarkup(createElement(BlockView, { block }))
    // Line ends count in code alone.
    .replace(/(<pre.*?<\/pre>)|\n/gs, '$1')
    // No style uses it.
    .replaceAll(' class="contains-task-list"', '')
    // The seams of a run. Its widths and numbers are checked in the window.
    .replace(/<\/?div[^>]*>/g, '')
    .replace(/<\/tbody>(<\/table><table>)?<tbody>/g, '')
    .replace(LIST_SEAMS, '')

const streamed = (text: string, step: number, pieceLength?: number) =>
  (text.match(new RegExp(`.{1,${step}}`, 'gs')) ?? []).reduce(
    (split, piece) => resplit(split, split.text + piece, pieceLength),
    unsplit(''),
  )

const LINES = [
  '',
  '',
  '',
  'text',
  '# Title',
  '1. one',
  '2. two',
  '- item',
  '  inside',
  '```',
  '````ts',
  '~~~',
  '> quote',
  '| a |\n| - |',
  '---',
  '[link][x]',
  '[x]: https://example.com',
]

test('a streamed text reads the same in pieces as whole', () => {
  const texts = fc
    .array(fc.constantFrom(...LINES), { maxLength: 14, size: 'max' })
    .map((lines) => lines.join('\n'))
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 12 }), (text, step) => {
      expect(finish(streamed(text, step)).blocks.map(html).join('')).toBe(html(text))
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('so does a list or a table that is cut into pieces', () => {
  const items = [
    '- item',
    '- item',
    '- item',
    '3. three',
    '1. one',
    '  - nested',
    '  inside',
    '',
    '-',
  ]
  const rows = ['| a | b |\n| - | -: |', '| 1 | 2 |', '| 3 | 4 |', '| 5 |']
  const lines = (usual: string[]) =>
    fc.array(fc.constantFrom(...usual, ...usual, '', 'text', '# Title', '---'), {
      maxLength: 12,
      size: 'max',
    })
  const texts = fc.oneof(
    lines(items),
    lines(rows).map((all) => [rows[0], ...all]),
  )
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 12 }), (all, step) => {
      const text = `${all.join('\n')}\n`
      expect(streamed(text, step, 1).blocks.map(html).join('')).toBe(html(text))
    }),
    { seed: 1, numRuns: 300 },
  )
})

test.each([
  ['Steps:\n', '1. One more step\n'],
  ['', '- One more point\n\n'],
  ['## Sizes\n| a | b |\n| - | - |\n', '| one | two |\n'],
])('little of a long %j + %j is parsed again', (opening, line) => {
  // A thread that is opened in the middle of a reply gets it all at once.
  for (const step of [40, 5000]) {
    const last: any = streamed(opening + line.repeat(100), step).blocks.at(-1)
    for (const piece of [...last.settled, last.open]) expect(piece.length).toBeLessThan(500)
  }
})

test.each([1, 7, 300, 5000])(
  'a long fence, cut as it comes by %i, reads as it does whole',
  (step) => {
    for (const count of [40, 119, 120, 121, 122, 170]) {
      const lines = Array.from({ length: count }, (_, index) => (index % 4 ? `a ${index}` : ''))
      const text = `\n~~~~ts\n${lines.join('\n')}\n~~~~\n\nAfter\n`
      const { blocks }: any = streamed(text, step)
      expect(blocks.map(html).join('')).toBe(html(text))
      if (count > 150 && step < 5000) expect(blocks[0].settled.length).toBeGreaterThan(0)
    }
  },
)

const drawn = (split) => finish(split).blocks.map(html).join('')

test.each([
  '**Sums:**\n| a | b |\n|-|-|\n| 1 | 2 |\n|-|-|\n| 3 |\nx',
  'a\n:-:\n| b |\n|-|\n| 1 |\n',
  'a\n| b | c |\n|-|\n| 1 |\n',
  '1. a\n2. b\n   ```ts\n   c\n\n     \n   \td\n   ```\n3. e',
  '- a\n\n  - ~~~\n    b\n\n\n   c\n',
  '| a |\n|-|\n2. b\n\n3. c\n',
  '- ```\n  a\n\n- ```\n  b\n\nc\n',
  '[a]\n\n| b |\n|-|\n\tc\n[a]: d\n',
  '[A]: b\n\nc\n\n[d]\n\n- [a]\n',
  '[a] [^1]\n\n> [a]: b\n\n[^1]: c d',
  '1. a\n   | b |\n   |-|\nc\n2. d\n3. e\n',
  '- a\n- b\n\n- c',
  '\ta\n\n2. b\n',
])('%j reads as it does whole at every prefix', (text) => {
  let split = unsplit('')
  for (const letter of text) {
    split = resplit(split, split.text + letter, 1)
    expect(drawn(split), JSON.stringify(split.text)).toBe(html(split.text))
  }
})

test('so do fences in lists, tables under text and definitions, however they mix', () => {
  const lines = fc.constantFrom(
    ...['1. a\n   ```ts', '- b\n  ~~~', '   c', '   c', '     d', '  e', '', '', ' ', '   ```'],
    ...['text', '| a |\n| - |', '| 1 |', '2. f', '   [x]: y', '[x]: y z', '[X]', '> q'],
  )
  const texts = fc.array(lines, { maxLength: 8, size: 'max' }).map((all) => all.join('\n'))
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 12 }), (text, step) => {
      expect(drawn(streamed(text, step, 1))).toBe(html(text))
    }),
    { seed: 1, numRuns: 100 },
  )
})

test('and so does any mix of blocks, however its last line ends', () => {
  const lines = fc.constantFrom(
    ...LINES,
    ...[
      '- item',
      '- item',
      '* other',
      '- [ ] task',
      '-',
      '  - nested',
      '3) three',
      '   inside',
      ' ',
    ],
    ...['  | a |\n  | - |', '   | a |\n   |-|', '> | a |\n> |-|', 'a | b\n- | -', 'a | b\n:- | -'],
    ...['| 1 |', '|-|', '  | 1 |', '===', '    code', '\tcode', '   ```', '  ~~~', '>', '> - item'],
    ...['<div>', '</div>', '<!--', '-->', '[^1]', '[^1]: note', '"title"', '**bold', 'on**', 'a\r'],
  )
  const texts = fc.array(lines, { maxLength: 10, size: 'max' }).map((all) => all.join('\n'))
  return fuzz(fc.tuple(texts, fc.integer({ min: 1, max: 12 })), 150, ([text, step]) =>
    // Two lists in a row look like a seam.
    expect(drawn(streamed(text, step, 1)).replace(LIST_SEAMS, '')).toBe(html(text)),
  )
})

test.each([
  ['**Results:**\n| a | b |\n| - | - |\n', '| one | two |\n'],
  ['1. Write:\n\n   ```ts\n', '   const a = 1\n\n'],
  ['1. a\n   ```ts\n   [key: string]: 1\n   ```\n\n', 'Some words.\n\n'],
  ['[INFO]: started\n\n', 'Some words.\n\n'],
  ['', '[INFO]: it is up\n\n'],
])('a long %j + %j does not stay open', (opening, line) => {
  const text = opening + line.repeat(60)
  const split = streamed(text, 31)
  expect(openLength(split)).toBeLessThan(500)
  expect(drawn(split)).toBe(html(text))
})

test.each([
  ['- Files\n', `  - ${'name '.repeat(30)}\n`],
  ['', `> ${'word '.repeat(30)}\n`],
  ['', `${'word '.repeat(30)}\n`],
  ['[a]\n\n[a]: b\n\n', `${'word '.repeat(30)}\n\n`],
])('a long %j + %j is parsed less often as it grows, and loses nothing', (opening, line) => {
  let text = opening + line.repeat(40)
  let paced = { split: resplit(unsplit(''), text), held: '' }
  const splits = new Set()
  for (const chunk of line.repeat(8).match(/.{1,24}/gs)!) {
    paced = pace(paced, (text += chunk), chunk)
    expect(paced.split.text + paced.held).toBe(text)
    splits.add(paced.split)
  }
  expect(splits.size).toBeOneOf([3, 4, 5])
  expect(drawn(caughtUp(paced).split)).toBe(html(text))
})

test('only the last block stays open to change', () => {
  expect(streamed('One\n\n```\na\n\nb\n```\n\nTwo\nmore', 3).blocks).toEqual([
    'One\n\n',
    '```\na\n\nb\n```\n',
    '\nTwo\nmore',
  ])
})

test('code that looks like a link definition does not undo the split', () => {
  expect(streamed('Types:\n```ts\n[key: string]: 1\n', 4).blocks).toEqual([
    'Types:\n',
    '```ts\n[key: string]: 1\n',
  ])
})

test.each([
  '```ts a\nb\n```\n',
  '```\n```',
  '````\n```\nb',
  '~~~sh\n\nb\n\n  ~~~~ \nc',
  '```\nb\n    ```\n',
  '```\nb\r\n```',
  '```\nb\r\n',
])('the fence %j is read as the parser reads it', (text) => {
  const { lang, value }: any = fromMarkdown(text).children[0]
  expect(leadingFence(text)).toMatchObject({ label: lang ?? '', code: value })
})
