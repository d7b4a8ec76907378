import { existsSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { commitAll, git } from '../../testing/repository.ts'
import { workspace } from '../testing/workspace.ts'

test('a preview that no longer holds writes nothing', async () => {
  const w = workspace({ a: '0', log: '0' })
  commitAll(w.folder)
  const agent = w.thread('A')
  const message = await agent.say('Go')
  await agent.run('make', { a: '1', log: '1' })
  git(w.folder, 'switch', '-qc', 'topic')

  for (const meanwhile of [{ a: '2' }, { unlisted: '1' }] as Record<string, string>[]) {
    const shown = await w.preview(message)
    w.write(meanwhile)
    const before = w.bytes()
    expect(await w.confirm(shown)).toEqual({ outcome: 'stale' })
    expect(w.bytes()).toEqual(before)
  }

  // A file that is listed and left unticked may go on changing.
  const shown = await w.preview(message)
  expect(shown.notes).toEqual([
    expect.stringMatching(/HEAD has moved since, from main .* to topic/),
  ])
  const choice = { previewId: shown.id, scope: 'everything', files: [0], databases: [] }
  const cancelled = w.call('restore.confirm', { ...choice, workId: 'work' })
  await w.call('history.cancel', { workId: 'work' })
  await expect(cancelled).rejects.toThrow('cancelled')
  expect(w.read('a')).toBe('2')
  w.write({ log: '2' })
  expect(await w.call('restore.confirm', choice)).toMatchObject({
    text: 'Restored 1 file to before “Go”',
  })
  expect(w.bytes()).toEqual({ a: '0', log: '2', unlisted: '1' })
  expect(await w.call('restore.confirm', choice)).toEqual({ outcome: 'stale' })
})

test('a name that is not UTF-8 survives the rows, the Trash and a restore', async () => {
  const w = workspace()
  const odd = Buffer.concat([Buffer.from(`${w.folder}/caf`), Buffer.from([0xe9])])
  writeFileSync(odd, 'x')
  const agent = w.thread('A')
  await agent.say('Go')
  const { end } = await agent.begin('mv', null)
  renameSync(odd, join(w.folder, 'plain'))
  await end()
  const { files } = await w.call('trash.list')
  expect(files).toMatchObject([{ path: 'caf\udce9', by: 'Ran mv · “A”' }])
  const { editId } = await w.call('trash.bringBack', { files })
  expect(existsSync(odd)).toBe(true)
  expect((await w.call('trash.list')).files).toEqual([])
  await w.call('edits.setReverted', { target: { editIds: [editId] }, reverted: true })
  expect(existsSync(odd)).toBe(false)
})

test('a checkpoint that fails says why, and no older one stands in for it', async () => {
  const w = workspace({ 'project/a': '0' })
  const agent = w.thread('A')
  await agent.say('First')
  renameSync(w.folder, `${w.folder}-moved`)
  const message = await agent.say('Second')
  renameSync(`${w.folder}-moved`, w.folder)
  expect(message.mark.error).toContain('is gone')
  await expect(w.preview(message)).rejects.toThrow('no checkpoint from before this')
  await expect(w.restoreWhole('nope')).rejects.toThrow('There is no checkpoint nope')
})

test("the app's database goes back with the files, and can be left or brought forward again", async () => {
  const w = workspace({ '.env': 'DATABASE_URL=file:./dev.sqlite\n', a: '0' })
  const db = new Database(join(w.folder, 'dev.sqlite'))
  onTestFinished(() => void db.close())
  db.exec('PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (1)')
  const rows = () => db.prepare('SELECT n FROM t').pluck().all()
  w.engine.store.settings.update({ databaseSnapshotsPerThread: 2 })
  const agent = w.thread('A')
  const oldest = await agent.say('Zero')
  await agent.say('One')
  const message = await agent.say('Two')
  expect(await w.preview(message)).toMatchObject({ databases: [], notCovered: [], notes: [] })
  const command = await agent.begin('migrate', null)
  db.exec('INSERT INTO t VALUES (2)')
  w.write({ a: '1' })
  expect(await command.end()).toMatchObject({ files: 1 })

  expect((await w.preview(oldest)).notes).toEqual([
    expect.stringMatching(/^Only files go back.*dev.sqlite.*keeps its latest 2/),
  ])
  expect((await w.preview(command)).notes[0]).toContain('not before each action')
  const other = w.thread('B')
  await other.say('Me too')
  expect((await w.preview(message)).databases).toMatchObject([{ sharedWith: ['B'] }])

  const { undo, text } = await w.restoreWhole(message.mark.id)
  expect([text, rows(), w.read('a')]).toEqual([
    expect.stringContaining('1 file and the database'),
    [1],
    '0',
  ])
  expect(other.told()).toContain('The database dev.sqlite was restored')
  await w.restoreWhole(undo)
  expect([rows(), w.read('a')]).toEqual([[1, 2], '1'])

  w.engine.store.settings.update({ databaseInCheckpoints: false })
  const unsaved = await agent.say('Three')
  db.exec('INSERT INTO t VALUES (3)')
  expect(await w.preview(unsaved)).toMatchObject({
    ...{ files: [], databases: [] },
    notes: [expect.stringContaining('is off in Settings')],
  })
})

test('a dump that fails is shown once, and the turn still gets its checkpoint', async () => {
  const w = workspace({
    '.env': 'DATABASE_URL=file:./dev.sqlite\n',
    'dev.sqlite': 'not one'.repeat(99),
  })
  const agent = w.thread('A')
  await agent.say('One')
  const message = await agent.say('Two')
  expect(message.mark).toEqual({ id: expect.any(String) })
  expect(agent.notices()).toMatchObject([
    { level: 'warning', detail: expect.stringContaining('Could not save dev.sqlite') },
  ])
  expect((await w.preview(message)).notes[0]).toContain('Could not save dev.sqlite')
  expect((await w.call('checkpoints.save')).problems).toHaveLength(1)
})

test('a server elsewhere and an unknown engine are left alone, and named', async () => {
  const w = workspace({ '.env': 'DATABASE_URL=postgres://app@db.example.invalid/shop\n' })
  const agent = w.thread('A')
  const message = await agent.say('Go')
  expect(agent.notices()).toEqual([])
  expect((await w.preview(message)).notes).toEqual([expect.stringContaining('opt in')])
  w.write({ '.env': 'DATABASE_URL=mongodb://localhost/shop\n' })
  expect((await w.preview(message)).notes).toEqual([expect.stringContaining('is not covered')])
})
