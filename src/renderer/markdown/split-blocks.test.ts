import fc from 'fast-check'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import { expect, test, vi } from 'vitest'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { BlockView } from './Blocks.tsx'
import { leadingFence } from './fence.ts'
import { resplit, unsplit, type Block } from './split-blocks.ts'

vi.mock('../bridge.ts', () => ({}))
vi.mock('../thread/context.ts', () => ({ useThread: () => ({}) }))

const html = (block: Block) =>
  renderToStaticMarkup(createElement(BlockView, { block }))
    .replaceAll('\n', '')
    // The seams of a run. Its widths and numbers are checked in the window.
    .replace(/<\/?div[^>]*>/g, '')
    .replace(/<\/tbody>(<\/table><table>)?<tbody>|<\/ul><ul>|<\/ol><ol[^>]*>/g, '')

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
      expect(streamed(text, step).blocks.map(html).join('')).toBe(html(text))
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
])('the fence %j is read as the parser reads it', (text) => {
  const { lang, value }: any = fromMarkdown(text).children[0]
  expect(leadingFence(text)).toMatchObject({ label: lang ?? '', code: value })
})
