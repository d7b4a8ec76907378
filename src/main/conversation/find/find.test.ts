import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { findPattern } from '../../../shared/find.ts'
import { TestEngine } from '../../testing/engine.ts'
import { fold } from './fold.ts'
import { countInList, listWords } from './words.ts'

test('two letters fold alike just when a highlight takes them for equal', () => {
  const all = Array.from({ length: 0x20000 }, (_, point) => String.fromCodePoint(point))
  const cased = all.filter((one) => one.toLowerCase() !== one || one.toUpperCase() !== one)
  const [text, kinds] = [cased.join(''), Map.groupBy(cased, fold)]
  const differ = cased.filter(
    (letter) => text.match(findPattern(letter))!.join() !== kinds.get(fold(letter))!.join(),
  )
  expect(differ).toEqual([])
  expect(fold('ΟΔΟΣ οδος')).toBe(fold('οδοσ οδοσ'))
})

test("a text's list of words gives the text's own counts", () => {
  const of = (letters: string, minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...letters), minLength, maxLength, size: 'max' })
  fc.assert(
    fc.property(of('aab_\xc3  -\xff', 0, 400), of('ab_\xc3', 1, 3), (text, query) => {
      const pattern = new RegExp(query, 'g')
      const list = listWords(Buffer.from(text, 'latin1')).toString('latin1')
      expect(countInList(list, pattern)).toBe(text.split(query).length - 1)
    }),
    { seed: 1 },
  )
})

/** 600 items, which make three stretches, with "needle" in the first and the last. */
async function longThread() {
  const app = await TestEngine.start()
  const { db, items } = app.engine.store
  const save = (id: string, position: number, more: object = {}) =>
    items.save(app.threadId, {
      ...{ id, position, parentId: null, turnId: null, at: 0, type: 'reply', text: 'filler' },
      ...{ streaming: false, pinned: false, ...more },
    } as any)
  const action = { type: 'action', object: 'ls', status: 'done' }
  db.transaction(() => {
    for (let position = 0; position < 600; position++) save(`item-${position}`, position)
    save('item-3', 3, { text: 'Needle, needle' })
    save('item-300', 300, action)
    db.run("UPDATE items SET type = 'action' WHERE id = 'item-300'")
    save('item-599', 599, { text: 'a NEEDLE' })
  })
  const count = async (query = 'needle') => (await app.call('find.tally', { query })).total
  const copies = join(app.engine.dataFolder, 'find', app.threadId)
  return { app, save, action, count, copies }
}

test('steps go round in both directions, and know their place', async () => {
  const { app, count } = await longThread()
  const walk = async (by: number) => {
    const seen = []
    for (let step = 0, from; step < 4; step++) {
      const { hit, nth }: any = await app.call('find.step', { query: 'needle', from, by })
      from = { itemId: hit.itemId, part: hit.part, nth }
      const { index } = await app.call('find.tally', { query: 'needle', at: from })
      seen.push(`${index}: ${hit.position}.${nth}`)
    }
    return seen
  }
  expect(await walk(1)).toEqual(['0: 3.0', '1: 3.1', '2: 599.0', '0: 3.0'])
  expect(await walk(-1)).toEqual(['2: 599.0', '1: 3.1', '0: 3.0', '2: 599.0'])
  const gone = { itemId: 'item-3', part: 'row', nth: 2 }
  expect(await app.call('find.tally', { query: 'needle', at: gone })).toEqual({
    total: 3,
    index: null,
  })
  expect(await app.call('find.step', { query: 'absent', by: 1 })).toBeNull()
  for (const query of ['fillerfiller', 'filler\nfiller', 'ÿ', '.*', '\ud83e'])
    expect(await count(query)).toBe(0)
})

test('the copy follows every kind of change, and only where it happened', async () => {
  const { app, save, action, count, copies } = await longThread()
  const { items, chunks } = app.engine.store
  await app.call('find.prepare')
  const madeAt = statSync(join(copies, '0')).mtimeMs
  const detail = (result: string) => ({ body: { type: 'call' as const }, call: '{}', result })
  const changes: [() => unknown, number][] = [
    [() => save('item-600', 600, { text: 'needle' }), 4],
    [() => save('item-400', 400, { text: 'needle' }), 5],
    [() => items.saveDetail('item-300', detail('needle')), 6],
    [() => items.saveDetail('item-300', detail('needle needle')), 7],
    [() => chunks.append('item-300', 'nee\x1b[1m'), 7],
    [() => chunks.append('item-300', 'dle'), 8],
    [() => chunks.clear('item-300'), 7],
    [() => save('inner', 0, { ...action, parentId: 'item-300', object: 'needle' }), 8],
    [() => save('deep', 0, { parentId: 'inner' }), 8],
    [() => chunks.append('deep', 'needle'), 9],
  ]
  for (const [change, total] of changes) {
    change()
    expect(await count(), String(change)).toBe(total)
  }
  expect(statSync(join(copies, '0')).mtimeMs).toBe(madeAt)
  expect(await count('needle, n')).toBe(1)
})

test('a damaged copy is made again, and goes with its thread', async () => {
  const { app, count, copies } = await longThread()
  await app.call('find.prepare')
  expect(readdirSync(copies)).toHaveLength(6)
  const first = join(copies, '0')
  for (const file of [first, `${first}.words`])
    writeFileSync(file, readFileSync(file, 'latin1').replace('needle', 'noodle'), 'latin1')
  for (const name of ['2', '2.words']) writeFileSync(join(copies, name), '')
  expect(await count()).toBe(3)
  await app.call('threads.delete')
  await vi.waitFor(() => expect(existsSync(copies)).toBe(false), 10_000)
})

test('where no copy can be kept, find says so and still works', async () => {
  const { app, count } = await longThread()
  writeFileSync(join(app.engine.dataFolder, 'find'), '')
  await expect(app.call('find.prepare')).rejects.toThrow(/Find will be slow.*ENOTDIR/)
  expect(await count()).toBe(3)
})
