import { renameSync } from 'node:fs'
import { expect, test } from 'vitest'
import { lines, workspace } from '../testing/workspace.ts'

test('takes out one edit or a turn, keeps later work, and names work that overlaps', async () => {
  const w = workspace({ f: lines() })
  const agent = w.thread('A')
  await agent.say('Go')
  const first = await agent.edit('f', lines({ 1: 'a' }))
  const second = await agent.edit('f', lines({ 1: 'a', 6: 'b' }))
  const turn = await agent.finish()
  w.write({ f: lines({ 1: 'a', 6: 'b', 12: 'me' }) })

  expect(await w.revert(first)).toMatchObject({ text: 'Reverted “Edited f”' })
  expect(w.read('f')).toBe(lines({ 6: 'b', 12: 'me' }))
  expect([first, second, turn].map(w.isCrossedOut)).toEqual([true, false, false])
  expect(agent.told()).toContain('Reverted “Edited f”')
  await w.revert(first, false)
  expect(await w.revert(turn)).toMatchObject({ text: 'Reverted the turn “Go”' })
  expect(w.read('f')).toBe(lines({ 12: 'me' }))
  expect([first, second, turn].map(w.isCrossedOut)).toEqual([true, true, true])
  await w.revert(second, false)
  expect(w.read('f')).toBe(lines({ 6: 'b', 12: 'me' }))
  await w.revert(turn, false)
  expect([first, second, turn].map(w.isCrossedOut)).toEqual([false, false, false])

  const other = w.thread('B')
  await other.say('Also')
  // Lines are added above, so the edits' own lines move; only work on those lines is named.
  const moved = (changed: Record<number, string>) => `x\ny\nz\n${lines({ 12: 'me', ...changed })}`
  await other.edit('f', moved({ 1: 'a', 6: 'b' }))
  const later = await other.edit('f', moved({ 1: 'c', 6: 'b' }))
  await other.edit('f', moved({ 1: 'c', 3: 'near', 6: 'b' }))
  w.write({ f: moved({ 1: 'c', 3: 'near', 6: 'mine' }) })
  const before = w.bytes()
  const inTheWay = async (edit: { itemId: string }) => (await w.revert(edit)).files[0].later
  expect(await inTheWay(first)).toEqual([
    { text: 'Edited f in “B”', threadId: other.threadId, itemId: later.itemId },
  ])
  expect(await inTheWay(second)).toMatchObject([{ text: 'A change made outside any thread' }])
  expect(w.bytes()).toEqual(before)
})

test("the undo keys step through one thread's edits, reverts and restores", async () => {
  const w = workspace({ a: '0', b: '0' })
  const [agent, other] = [w.thread('A'), w.thread('B')]
  const message = await agent.say('Go')
  const first = await agent.edit('a', '1')
  await agent.edit('b', '1')
  await w.revert(first)
  await other.say('Also')
  await other.edit('c', '1')
  const press = async (direction: string, within: object = { threadId: agent.threadId }) => {
    const { text } = await w.call('edits.step', { within, direction })
    return `${text}: ${Object.values(w.bytes()).join('')}`
  }
  // Quick presses are each a step of their own.
  await Promise.all([press('undo'), press('undo')])
  expect(await press('undo')).toBe('Undid “Edited a”: 001')
  expect(await press('undo')).toBe('There is nothing to undo in this thread.: 001')
  expect(await press('redo')).toBe('Redid “Edited a”: 101')
  expect(await press('redo')).toBe('Redid “Edited b”: 111')
  expect(await press('redo')).toBe('Redid the revert of “Edited a”: 011')
  expect(w.isCrossedOut(first)).toBe(true)

  await w.confirm(await w.preview(message))
  expect(await press('undo')).toBe('Undid the restore to before “Go”: 011')
  expect(await press('undo', { projectId: w.projectId })).toBe('Undid “Edited c”: 01')
  await agent.edit('b', '2')
  expect(await press('redo')).toBe('There is nothing to redo in this thread.: 02')
})

test('an edit that is gone, a revert that fails and one that is not recorded are told apart', async () => {
  const w = workspace({ a: '0', b: '0' })
  const agent = w.thread('A')
  await agent.say('Go')
  const [first, second] = [await agent.edit('a', '1'), await agent.edit('b', '1')]
  const { db } = w.engine.store

  db.run('DELETE FROM edits WHERE item_id = ?', second.itemId)
  expect(await w.revert(second)).toEqual({ outcome: 'gone' })

  renameSync(w.folder, `${w.folder}-moved`)
  const failed = await w.revert(first)
  renameSync(`${w.folder}-moved`, w.folder)
  expect(failed).toEqual({ outcome: 'failed', cause: expect.stringContaining('is gone') })

  const refuse = (table: string) =>
    db.run(`CREATE TEMP TRIGGER refuse BEFORE INSERT ON ${table}
      BEGIN SELECT raise(FAIL, 'disk I/O error'); END`)
  refuse('checkpoints')
  expect(await w.revert(first)).toMatchObject({ outcome: 'failed' })
  expect(w.read('a')).toBe('1')

  db.run('DROP TRIGGER refuse')
  refuse('spans')
  expect(await w.revert(first)).toMatchObject({ outcome: 'unrecorded', cause: 'disk I/O error' })
  expect([w.read('a'), w.isCrossedOut(first)]).toEqual(['0', false])
  expect(await w.restart()).toEqual([expect.stringContaining('now finished: Reverted “Edited a”')])
  expect(w.isCrossedOut(first)).toBe(true)
})

test('the undo key takes back the edit that it asked about, and nothing that Activity lacks', async () => {
  const w = workspace({ a: '0', b: '0', c: '0' })
  const [agent, other] = [w.thread('A'), w.thread('B')]
  await agent.say('Go')
  await other.say('Go')
  const undo = (confirmed = false) =>
    w.call('edits.step', { within: { projectId: w.projectId }, direction: 'undo', confirmed })
  const server = await agent.begin('serve', null, true)
  w.write({ a: '1' })
  await server.end()
  expect(await undo()).toMatchObject({ outcome: 'unsure' })
  const later = await other.edit('b', '1')
  await undo(true)
  expect(w.bytes()).toEqual({ a: '0', b: '1', c: '0' })

  await w.revert(later)
  await w.engine.threads.deleteThread(other.threadId)
  expect(await undo()).toMatchObject({ outcome: 'nothing' })
  expect(w.read('b')).toBe('0')
})
