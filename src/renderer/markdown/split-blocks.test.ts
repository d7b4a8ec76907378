import fc from 'fast-check'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import ReactMarkdown from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { expect, test } from 'vitest'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { leadingFence } from './fence.ts'
import { resplit, unsplit } from './split-blocks.ts'

const html = (text: string) =>
  renderToStaticMarkup(
    createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, text),
  ).replaceAll('\n', '')

const streamed = (text: string, step: number) =>
  (text.match(new RegExp(`.{1,${step}}`, 'gs')) ?? []).reduce(
    (split, piece) => resplit(split, split.text + piece),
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
