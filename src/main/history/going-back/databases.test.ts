import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { startMariaDb } from '../../databases/testing/servers.ts'
import { DAY_MS } from '../retention.ts'
import { workspace } from '../testing/workspace.ts'

/** A thread that has changed a file and added row 2. */
async function migrated() {
  const w = workspace({ '.env': 'DATABASE_URL=file:./dev.sqlite\n', a: '0' })
  const db = new Database(join(w.folder, 'dev.sqlite'))
  onTestFinished(() => void db.close())
  db.exec('CREATE TABLE t (n); INSERT INTO t VALUES (1)')
  const agent = w.thread('A')
  const message = await agent.say('Go')
  await agent.run('migrate', { a: '1' })
  db.exec('INSERT INTO t VALUES (2)')
  const state = () => [w.read('a'), db.prepare('SELECT n FROM t').pluck().all()]
  const undo = () =>
    w.call('edits.step', { within: { threadId: agent.threadId }, direction: 'undo' })
  return { w, db, message, state, undo }
}

test('undoing a restore does not take out rows written since', async () => {
  const { w, db, message, state, undo } = await migrated()
  await w.confirm(await w.preview(message))
  db.exec('INSERT INTO t VALUES (3)')
  const result = await undo()
  expect(result).toMatchObject({ outcome: 'conflict', files: [{ path: 'dev.sqlite' }] })
  expect(state()).toEqual(['0', [1, 3]])
  await w.confirm(await w.call('restore.preview', { target: result.before }))
  expect(state()).toEqual(['1', [1, 2]])
})

test('a restore whose database copy has expired is not half undone', async () => {
  const { w, message, state, undo } = await migrated()
  await w.confirm(await w.preview(message))
  w.engine.store.db.run('UPDATE checkpoints SET at = at - ?', 31 * DAY_MS)
  await w.engine.history.tidy()
  expect(await undo()).toEqual({ outcome: 'gone' })
  expect(state()).toEqual(['0', [1]])
})

test('clearing away does not take a database copy that is being saved', async () => {
  const { w, message } = await migrated()
  const { databases, checkpoints } = w.engine.history.services
  for (let round = 0; round < 5; round++) {
    let isSaving = true
    const saving = w.call('checkpoints.save').finally(() => (isSaving = false))
    while (isSaving) await Promise.all([databases.sweep(), new Promise(setImmediate)])
    await databases.restore(w.projectId, checkpoints.databases((await saving).id)[0]!)
  }
  expect((await w.preview(message)).databases).toMatchObject([{ problem: null }])
})

test('MariaDB goes back when no file changed, and forward again', async () => {
  const server = await startMariaDb()
  onTestFinished(() => server.stop())
  const db = await server.createDatabase('shop')
  await db.sql('CREATE TABLE orders (n int); INSERT INTO orders VALUES (1)')
  const state = () => db.sql('SHOW TABLES; SELECT count(*) FROM orders')
  const w = workspace({ '.env': `DATABASE_URL=${db.url}\n` })
  const message = await w.thread('A').say('Migrate')
  await db.sql('CREATE TABLE refunds (n int); INSERT INTO orders VALUES (2)')

  const { text, editId, problems } = await w.confirm(await w.preview(message))
  expect([text, problems]).toEqual(['Restored the database to before “Migrate”', []])
  expect(await state()).toBe('orders\n1')
  await w.call('edits.setReverted', { target: { editIds: [editId] }, reverted: true })
  expect(await state()).toBe('orders\nrefunds\n2')
})

test('a SQLite file that was deleted comes back, and one named only later is said to stay', async () => {
  const w = workspace()
  const open = () => new Database(join(w.folder, 'dev.sqlite'))
  open().exec('CREATE TABLE t AS SELECT 1 AS n').close()
  const agent = w.thread('A')
  const unnamed = await agent.say('Set up')
  await agent.edit('.env', 'DATABASE_URL=file:./dev.sqlite\n')
  const named = await agent.say('Reset')
  await agent.run('rm dev.sqlite', { 'dev.sqlite': null })
  expect((await w.preview(unnamed)).notes).toEqual([
    expect.stringContaining("stays as it is. It was not saved as the app's database then."),
  ])
  await w.confirm(await w.preview(named))
  const db = open()
  expect(db.prepare('SELECT n FROM t').pluck().all()).toEqual([1])
  db.close()
})
