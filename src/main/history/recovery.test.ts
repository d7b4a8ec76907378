import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { workspace } from './testing/workspace.ts'

const SCRIPT = join(import.meta.dirname, 'testing', 'killed-restore.ts')

test.each([
  { step: 'before the files', says: 'was rolled back', file: '1', rows: [1, 2] },
  { step: 'before the files', says: "can't tell", file: 'mine', rows: [1, 2] },
  { step: 'before the database', says: '1 file and the database', file: '0', rows: [1] },
  { step: 'before the record', says: 'has changed since', file: '0', rows: [1, 3], isUsed: true },
])('a restore killed $step is reported: $says', async (expected) => {
  const w = workspace({ '.env': 'DATABASE_URL=file:./dev.sqlite\n', a: '0' })
  const db = new Database(join(w.folder, 'dev.sqlite'))
  onTestFinished(() => void db.close())
  db.exec('CREATE TABLE t (n); INSERT INTO t VALUES (1)')
  const state = () => [w.read('a'), db.prepare('SELECT n FROM t').pluck().all()]
  const { id } = await w.call('checkpoints.save')
  w.write({ a: '1' })
  db.exec('INSERT INTO t VALUES (2)')

  const said = await w.restart(async () => {
    const child = spawn(process.execPath, [SCRIPT, w.dataFolder, id, expected.step], {
      env: { PATH: process.env.PATH, ELECTRON_RUN_AS_NODE: '1' },
      stdio: 'inherit',
    })
    expect(await once(child, 'exit')).toEqual([null, 'SIGKILL'])
    if (expected.isUsed) db.exec('INSERT INTO t VALUES (3)')
    if (expected.file === 'mine') w.write({ a: 'mine' })
  })
  expect(said).toEqual([expect.stringContaining(expected.says)])
  expect(state()).toEqual([expected.file, expected.rows])
  expect(await w.engine.history.recover()).toEqual([])

  const [safety] = await w.call('checkpoints.list')
  await w.restoreWhole(safety.id)
  expect(state()).toEqual(['1', [1, 2]])
})

test('an action that Belay did not see end is closed, and not vouched for', async () => {
  const w = workspace({ a: '0' })
  const agent = w.thread('A')
  await agent.say('Go')
  const command = await agent.begin('rm a', null)
  expect(await w.restart(() => w.write({ a: null }))).toEqual([])
  expect((await w.call('edits.list', { limit: 9 })).edits).toMatchObject([
    { itemId: command.itemId, files: 1, doubt: 'Belay closed while it ran' },
  ])
  await w.revert(command, true, true)
  expect(w.read('a')).toBe('0')
})
