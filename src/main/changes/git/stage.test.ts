import { chmodSync, renameSync } from 'node:fs'
import { expect, test } from 'vitest'
import { Checkout } from '../testing/checkout.ts'
import { lines } from '../testing/samples.ts'
import { stage, unstage } from './stage.ts'

const latin = (text: string) => Buffer.from(text, 'latin1')
const TOP = { 2: 'top\nand more' }

test.each([
  ['plain text', (edits: object) => lines(20, { ...edits })],
  ['CRLF', (edits: object) => lines(20, { ...edits }).replaceAll('\n', '\r\n')],
  ['no final newline', (edits: object) => lines(20, { ...edits }).slice(0, -1)],
  ['Latin-1', (edits: object) => latin(lines(20, { 19: 'caf\xe9', ...edits }))],
  [
    'text like a patch',
    (edits: object) => lines(20, { 18: 'a\r@@ -1 +1 @@', 19: '\\ x', ...edits }),
  ],
])('stages and unstages one hunk of %s', async (_, content) => {
  const shop = await Checkout.of({ 'a.txt': content({}) })
  const expectStaged = (edits: object) => {
    shop.write({ '.git/expected': content(edits) })
    expect(shop.git('rev-parse', ':a.txt')).toBe(shop.git('hash-object', '.git/expected'))
  }
  shop.write({ 'a.txt': content({ ...TOP, 20: 'bottom' }) })
  await stage(shop.repository, 'unstaged', await shop.hunk('unstaged', 'a.txt', 1))
  expectStaged({ 20: 'bottom' })
  await stage(shop.repository, 'unstaged', await shop.hunk('unstaged', 'a.txt', 0))
  expectStaged({ ...TOP, 20: 'bottom' })
  await unstage(shop.repository, await shop.hunk('staged', 'a.txt', 1))
  expectStaged(TOP)
})

test('stages a hunk as git would store it, and leaves the mode for the whole file', async () => {
  const shop = await Checkout.of({
    'a.txt': lines(20, {}, '\r\n'),
    '.gitattributes': '*.txt text eol=crlf\n',
  })
  shop.write({ 'a.txt': lines(20, { 1: 'top', 20: 'bottom' }, '\r\n') })
  chmodSync(shop.path('a.txt'), 0o755)
  await stage(shop.repository, 'unstaged', await shop.hunk('unstaged', 'a.txt', 0))
  expect(shop.git('show', ':a.txt')).toBe(lines(20, { 1: 'top' }))
  expect(shop.git('ls-files', '-s', 'a.txt')).toMatch(/^100644/)
  await stage(shop.repository, 'unstaged', await shop.file('unstaged', 'a.txt'))
  expect(shop.git('ls-files', '-s', 'a.txt')).toMatch(/^100755/)
})

test('unstages a hunk of a renamed file, and then the rename', async () => {
  const shop = await Checkout.of({ 'old.txt': lines(30) })
  shop.git('mv', 'old.txt', 'new.txt')
  shop.write({ 'new.txt': lines(30, { 1: 'top', 30: 'bottom' }) })
  shop.git('add', '-A')
  await unstage(shop.repository, await shop.hunk('staged', 'new.txt', 0))
  expect(shop.git('show', ':new.txt')).toBe(lines(30, { 30: 'bottom' }))
  await unstage(shop.repository, await shop.file('staged', 'new.txt'))
  expect(await shop.summary()).toEqual(['unstaged created new.txt', 'unstaged deleted old.txt'])
})

test('stages a moved file that was only marked to be added', async () => {
  const shop = await Checkout.of({ 'old.txt': lines(9) })
  renameSync(shop.path('old.txt'), shop.path('new.txt'))
  shop.git('add', '-N', 'new.txt')
  expect(await shop.summary()).toEqual(['unstaged created new.txt', 'unstaged deleted old.txt'])
  await stage(shop.repository, 'unstaged', await shop.file('unstaged', 'old.txt'))
  await stage(shop.repository, 'unstaged', await shop.file('unstaged', 'new.txt'))
  expect(await shop.summary()).toEqual(['staged renamed new.txt'])
})

test('refuses what has changed since it was shown', async () => {
  const shop = await Checkout.of({ 'a.txt': lines(20) })
  shop.write({ 'a.txt': lines(20, { 1: 'top', 20: 'bottom' }) })
  const top = await shop.hunk('unstaged', 'a.txt', 0)
  const stale = [
    await shop.hunk('unstaged', 'a.txt', 1),
    await shop.file('unstaged', 'a.txt'),
    await shop.all('unstaged'),
  ]
  shop.write({ 'a.txt': lines(20, { 1: 'top', 20: 'BOTTOM' }) })
  for (const selection of stale) {
    await expect(stage(shop.repository, 'unstaged', selection)).rejects.toThrow('changed since')
  }
  expect(shop.git('diff', '--cached')).toBe('')

  await stage(shop.repository, 'unstaged', top)
  const staged = await shop.file('staged', 'a.txt')
  shop.git('add', 'a.txt')
  await expect(unstage(shop.repository, staged)).rejects.toThrow('a.txt has changed since')
})

test("gives git's own message when the index is locked", async () => {
  const shop = await Checkout.of({})
  shop.write({ 'a.txt': 'a\n', '.git/index.lock': '' })
  const staging = stage(shop.repository, 'unstaged', await shop.all('unstaged'))
  await expect(staging).rejects.toThrow(/index\.lock.*File exists/)
})
