import * as fs from 'node:fs'
import { expect, test } from 'vitest'
import { mergeLines } from './restore/merge-lines.ts'
import { project, summary } from './testing/project.ts'

test.each([
  ['far apart', 'a b c d e', 'A b c d e', 'A b c d E', 'a b c d E'],
  ['on neighbouring lines', 'a b c', 'a B c', 'a B C', 'a b C'],
  ['appended one after the other', 'a', 'a x', 'a x y', 'a y'],
  ['a deletion beside a later edit', 'a b c', 'a c', 'a C', 'a b C'],
  ['already partly taken back', 'a b c d', 'A b c D', 'a b c D e', 'a b c d e'],
  ['the same line', 'a b c', 'a B c', 'a X c', null],
  ['inside an inserted block', 'a', 'a x y', 'a x z y', null],
  ['two insertions at one place', 'a b c', 'a c', 'a x c', null],
])('taking back one of two edits: %s', (_, before, after, now, expected) => {
  const text = (words: string) => Buffer.from(words.replaceAll(' ', '\r\n') + '\r\n')
  expect(mergeLines(text(after), text(now), text(before))).toEqual(expected && text(expected))
})

test('a merge never joins two lines, and never touches binary content', () => {
  const merge = (...sides: string[]) =>
    mergeLines(...(sides.map((side) => Buffer.from(side, 'latin1')) as [Buffer, Buffer, Buffer]))
  expect(merge('a\nx\n', 'a\nx\ny\n', 'a')).toBeNull()
  expect(merge('\0\na\nb\n', '\0\nA\nb\n', '\0\na\nB\n')).toBeNull()
  expect(merge('\xff\na\nb', '\xff\nA\nb', '\xff\na\nB')?.toString('latin1')).toBe('\xff\nA\nB')
})

test('a revert keeps later work, and can be undone and redone', async () => {
  const p = project({ text: '1\n2\n3\n', deleted: 'back', script: 'a\n' })
  fs.mkdirSync(p.at('empty'))
  const mode = fs.statSync(p.at('script')).mode
  const span = await p.during(() => {
    p.write({ text: 'one\n2\n3\n', 'made/created': 'new', 'empty/created': 'new' })
    p.remove('deleted')
    fs.chmodSync(p.at('script'), 0o755)
  })
  p.write({ text: 'one\n2\nthree\n', script: 'b\n', later: 'later' })
  const unreverted = p.state()
  const revert = await p.revert(span)
  const reverted = p.state()
  expect(Object.keys(reverted)).toEqual(['deleted', 'empty', 'later', 'script', 'text'])
  expect(['text', 'deleted', 'script'].map(p.read)).toEqual(['1\n2\nthree\n', 'back', 'b\n'])
  expect(fs.statSync(p.at('script')).mode).toBe(mode)
  const undo = await p.revert(revert.span)
  expect(p.state()).toEqual(unreverted)
  await p.revert(undo.span)
  expect(p.state()).toEqual(reverted)
})

test('several spans are taken out together, around what happened between them', async () => {
  const p = project({ a: '1\n2\n3\n4\n5\n' })
  const first = await p.during(() => p.write({ a: 'x\n2\n3\n4\n5\n', 'd/b': 'new' }))
  p.write({ a: 'x\n2\nmine\n4\n5\n' })
  const second = await p.during(() => {
    p.write({ a: 'y\n2\nmine\n4\ny\n' })
    p.remove('d/b')
  })
  expect((await p.store.planRevert([first])).conflicts).toEqual(['a'])
  await p.revert(first, second)
  expect(Object.keys(p.state()).map(p.read)).toEqual(['1\n2\nmine\n4\n5\n'])
})

test('files with overlapping later work are conflicts, and have no change', async () => {
  const p = project({ edited: 'a', deleted: 'a', removed: 'a', fine: 'a', 'dir/inner': 'a' })
  const span = await p.during(() => {
    p.write({ edited: 'b', created: 'b', removed: 'b', fine: 'b' })
    p.remove('deleted')
    p.remove('dir')
  })
  p.write({ edited: 'c', created: 'c', deleted: 'c', dir: 'a file now' })
  p.remove('removed')
  const plan = await p.store.planRevert([span])
  expect(plan.conflicts).toEqual(['created', 'deleted', 'dir/inner', 'edited', 'removed'])
  expect(summary(plan.changes)).toEqual(['M fine'])
})

test('a span can be narrowed to some paths', async () => {
  const p = project({ 'd/a': 'old', 'd/b': 'old' })
  const span = {
    ...(await p.during(() => p.write({ 'd/a': 'new', 'd/b': 'new' }))),
    paths: ['d/a'],
  }
  expect(summary(await p.store.changes(span))).toEqual(['M d/a'])
  await p.revert(span)
  expect(['d/a', 'd/b'].map(p.read)).toEqual(['old', 'new'])
})

test('reverting an edit of .gitignore deletes nothing that it uncovered', async () => {
  const p = project({ '.gitignore': 'data\n', 'data/rows': 'only copy' })
  const original = p.state()
  await p.revert(await p.during(() => p.write({ '.gitignore': '' })))
  expect(p.state()).toEqual(original)
})
