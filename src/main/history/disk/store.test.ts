import { expect, test } from 'vitest'
import { applied, project, summary } from './testing/project.ts'

test('saves, compares, restores and undoes through its own process', async () => {
  const p = project({ 'a.txt': 'one\ntwo\n', 'src/b.txt': 'b\n' })
  const store = p.open()
  const original = p.state()
  const first = await store.save()
  expect(first).toMatchObject({ fileCount: 2, head: null })
  p.write({ 'a.txt': 'one\n2\nthree\n', 'new/c.bin': Buffer.of(0, 1) })
  p.remove('src')
  const edited = p.state()

  const changes = await store.changes({ before: first.id, after: (await store.save()).id })
  expect(summary(changes)).toEqual(['M a.txt', 'A new/c.bin', 'D src/b.txt'])
  expect(await store.countLines(changes)).toEqual([
    { added: 2, removed: 1 },
    null,
    { added: 0, removed: 1 },
  ])
  expect((await store.diff(changes[0]!)).hunks).toBe('@@ -1,2 +1,3 @@\n one\n-two\n+2\n+three')

  const { plan, span } = await p.restore(first.id, {}, store)
  expect(summary(plan.changes)).toEqual(['M a.txt', 'D new/c.bin', 'A src/b.txt'])
  expect(p.state()).toEqual(original)
  await applied(store, (await store.planRevert([span])).changes)
  expect(p.state()).toEqual(edited)
  p.expectSoundStore()
})
