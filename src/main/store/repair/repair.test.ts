import * as fs from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Events } from '../../engine/events.ts'
import { createHistory } from '../../history/index.ts'
import { Threads } from '../../threads/threads.ts'
import { makeCopy } from '../copies.ts'
import type { StoreFault } from '../faults.ts'
import { openStore } from '../index.ts'
import { change, spoilPage } from '../testing/damage.ts'
import { startOn, unpackWithWorktrees } from '../testing/released.ts'
import { carryOut, choicesFor } from './choices.ts'
import { heldBeside, snapshotsIn, storesBeside } from './held.ts'
import { repair } from './repair.ts'

function faultOf(file: string): StoreFault {
  try {
    openStore(file).db.close()
  } catch (error) {
    return error as StoreFault
  }
  throw new Error('It opened.')
}

function query(file: string, sql: string) {
  const database = new Database(file)
  const values = database.prepare(sql).pluck().all()
  database.close()
  return values
}

const count = (file: string, table: string) => query(file, `SELECT count(*) FROM ${table}`)[0]

/** Retention, packing and the sweep, a year from now. */
async function tidyLater(data: string, file: string) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 365 * 86_400_000 })
  onTestFinished(() => void vi.useRealTimers())
  const [store, events] = [openStore(file), new Events()]
  const environment = async () => ({ PATH: '/usr/bin:/bin', HOME: data })
  const context: any = { dataFolder: data, store, events, environment }
  const threads = new Threads(context, (control) => createHistory(context, control), null!)
  // Only a store that has changed is packed.
  threads.history.startUpkeep()
  for (const { id } of store.projects.list()) events.emit('history.changed', { projectId: id })
  await threads.history.tidy()
  await threads.close()
  await threads.history.close()
  store.db.close()
}

test('salvage keeps every row when the first page is lost', () => {
  const { file } = unpackWithWorktrees(13)
  const tables =
    "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'stretch_versions'"
  const counts = () => query(file, tables).map((table) => [table, count(file, `${table}`)])
  const before = counts()
  change(file, (bytes) => bytes.fill(0, 0, 4096))
  repair(file, { type: 'salvage' })
  expect(counts().filter(([table]) => table !== 'checkpoints')).toEqual(
    before.filter(([table]) => table !== 'checkpoints'),
  )
})

test.for([
  ['a lost end', (file: string) => change(file, (bytes) => bytes.subarray(0, -5000))],
  ['lost threads', (file: string) => spoilPage(file, 'threads')],
  ['lost projects', (file: string) => spoilPage(file, 'projects')],
] as const)('salvage keeps every conversation after %s', ([, spoil]) => {
  const { file } = unpackWithWorktrees(13)
  const spoken = 'SELECT id FROM threads WHERE id IN (SELECT thread_id FROM items) ORDER BY id'
  const before = query(file, spoken)
  spoil(file)
  repair(file, { type: 'salvage' })
  expect(query(file, spoken)).toEqual(before)
  expect(query(file, 'PRAGMA integrity_check')).toEqual(['ok'])
  expect(query(file, 'PRAGMA foreign_key_check')).toEqual([])
  openStore(file).db.close()
})

test('salvage reads on past a bad page, and the damaged file is put aside as it was', async () => {
  const { root, file } = unpackWithWorktrees(13)
  const rowsOn = "SELECT ncell FROM dbstat WHERE name = 'items' AND pagetype = 'leaf' ORDER BY path"
  const [all, lost] = [count(file, 'items') as number, query(file, rowsOn)[1] as number]
  spoilPage(file, 'items', 1)
  const spoilt = fs.readFileSync(file)
  const first = openStore(file)
  expect(() => first.db.all('SELECT data FROM items')).toThrow('is damaged')
  first.db.close()

  const choices = choicesFor(faultOf(file))
  expect(choices.map(({ label }) => label)).toEqual(['Salvage', 'Start empty'])
  const { aside } = await carryOut(file, choices[0]!)
  expect(fs.readFileSync(join(aside, 'belay.db')).equals(spoilt)).toBe(true)
  expect(count(file, 'items')).toBe(all - lost)
  const { call } = await startOn(root)
  for (const { id } of (await call('workspace.load')).threads) {
    const { items } = await call('items.page', { threadId: id, limit: 50 })
    expect(items.map(({ position }: any) => position)).toEqual([...items.keys()])
  }
  expect(await call('keys.list')).toHaveLength(1)
})

test('going on from an old copy clears away nothing that the copy does not know', async () => {
  const { data, file } = unpackWithWorktrees(13)
  const old = new Database(file)
  old.exec(`DELETE FROM trash; DELETE FROM edits; DELETE FROM database_snapshots;
    DELETE FROM checkpoints; UPDATE projects SET removed_at = 1; UPDATE worktrees SET made = 0`)
  makeCopy(old, 'daily')
  old.pragma('user_version = 999')
  old.close()
  const stored = () => ({
    snapshots: storesBeside(file).map((id) =>
      snapshotsIn(join(data, 'checkpoints', id))
        .map((one) => one.id)
        .sort(),
    ),
    databases: fs.readdirSync(join(data, 'databases')),
  })
  const before = stored()
  expect([before.snapshots.length, before.databases.length > 0]).toEqual([2, true])

  const [choice, ...others] = choicesFor(faultOf(file))
  expect([choice!.label, others]).toEqual(['Use the copy', []])
  const { aside } = repair(file, choice!.source)
  expect([count(file, 'access_keys'), count(file, 'devices')]).toEqual([0, 0])
  expect(query(file, 'SELECT made FROM worktrees')).toEqual([1])
  await tidyLater(data, file)
  expect(stored()).toEqual(before)
  fs.rmSync(aside, { recursive: true })
  expect(heldBeside(file)).toEqual([])
})

test("with an empty database, a project's checkpoints are found and restore", async () => {
  const { root, data, file, folder } = unpackWithWorktrees(13)
  const [projectId] = query(file, 'SELECT parent_id FROM worktrees')
  const [worktreeId] = query(file, 'SELECT project_id FROM worktrees')
  const stale = [join(data, 'find', 'thread'), `${file}-journal`]
  fs.mkdirSync(join(data, 'find'), { recursive: true })
  change(file, () => Buffer.alloc(0))
  const [choice] = choicesFor(faultOf(file))
  expect(choice!.label).toBe('Start empty')
  for (const path of stale) fs.writeFileSync(path, 'From the old database')
  repair(file, choice!.source)
  expect(stale.filter((path) => fs.existsSync(path))).toEqual([])
  await tidyLater(data, file)
  vi.useRealTimers()

  const { call, restore } = await startOn(root)
  await call('projects.locate', { projectId, folder, confirmed: true })
  const found = await call('checkpoints.list', { projectId })
  expect(found[0].label).toBe('Found when the database was repaired')
  fs.rmSync(join(folder, 'price.js'))
  await restore(found[0].id)
  expect(fs.readFileSync(join(folder, 'price.js'), 'utf8')).toContain('export const price')
  // A worktree's folder is in the data folder, where none can be located.
  const { files } = await call('projects.recreate', { projectId: worktreeId })
  expect(files).toBeGreaterThan(0)
})
