import { expect, test } from 'vitest'
import { ItemWindow } from './item-window.ts'

const reply = (position: number, text = '', streaming = false): any => ({
  id: `item-${position}`,
  type: 'reply',
  parentId: null,
  position,
  text,
  streaming,
})
const slot = (position: number) => ({ parentId: null, position })
const delta = (total: number, more: object) => ({
  threadId: 't',
  total,
  items: [],
  appended: [],
  outputs: [],
  ...more,
})
const append = (offset: number, text: string) =>
  delta(1, { appended: [{ itemId: 'item-0', offset, text }] })

/** Pages are read when asked for, and answered when the test says. */
function thread(stored: any[]) {
  const server = { stored, held: Promise.resolve(), failure: '' }
  const items = new ItemWindow(async ({ from = 0, limit }) => {
    const page = { items: server.stored.slice(from, from + limit), total: server.stored.length }
    await server.held
    if (server.failure) throw new Error(server.failure)
    return page
  })
  const textAt = (position: number) => (items.get(slot(position)) as any)?.text
  return { server, items, textAt }
}

test('deltas that overtake a page are not lost', async () => {
  const { server, items, textAt } = thread([reply(0, 'ab', true)])
  const { promise, resolve } = Promise.withResolvers<undefined>()
  server.held = promise
  items.watch(slot(0), () => {})
  items.apply(append(2, 'cd'))
  items.apply(delta(2, { items: [reply(1, 'new')] }))
  resolve(undefined)
  await expect.poll(() => [textAt(0), textAt(1)]).toEqual(['abcd', 'new'])
})

test('text that a page already holds is not added twice', async () => {
  const { items, textAt } = thread([reply(0, 'abcd', true)])
  await items.open()
  items.apply(append(0, 'ab'))
  items.apply(append(2, 'cdef'))
  expect(textAt(0)).toBe('abcdef')
})

test('a gap in the text is filled from the store', async () => {
  const { server, items, textAt } = thread([reply(0, 'ab', true)])
  await items.open()
  server.stored = [reply(0, 'abcdef', true)]
  items.apply(append(4, 'ef'))
  await expect.poll(() => textAt(0)).toBe('abcdef')
})

test.each([false, true])('rows that an import never told of are loaded (%#)', async (isLoading) => {
  const rows = Array.from({ length: 550 }, (_, at) => reply(at, `${at}`))
  const { server, items, textAt } = thread(rows.slice(0, 510))
  if (isLoading) items.watch(slot(509), () => {})
  else await items.open()
  server.stored = rows
  items.apply(delta(550, {}))
  await expect.poll(() => textAt(549)).toBe('549')
})

test('an update wakes only its own row', async () => {
  const { items } = thread([reply(0, 'a', true), reply(1)])
  await items.open()
  const woken: number[] = []
  for (const position of [0, 1]) items.watch(slot(position), () => woken.push(position))
  items.apply(append(1, 'b'))
  expect(woken).toEqual([0])
})

test('far pages are dropped, and watched ones kept', async () => {
  const { items, textAt } = thread(Array.from({ length: 5000 }, (_, at) => reply(at, `${at}`)))
  items.watch(slot(50), () => {})
  for (let position = 150; position < 2000; position += 100) {
    const stop = items.watch(slot(position), () => {})
    await expect.poll(() => textAt(position), { interval: 1 }).toBe(`${position}`)
    stop()
  }
  expect([textAt(50), textAt(150), textAt(1950)]).toEqual(['50', undefined, '1950'])
})

test('a page that failed says why, and loads when tried again', async () => {
  const { server, items, textAt } = thread([reply(0, 'a')])
  server.failure = 'The disk is gone.'
  items.watch(slot(0), () => {})
  await expect.poll(() => items.status.getState().error).toBe('The disk is gone.')
  server.failure = ''
  await items.open()
  expect([textAt(0), items.status.getState()]).toEqual(['a', { total: 1, error: null }])
})
