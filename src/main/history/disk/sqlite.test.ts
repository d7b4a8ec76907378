import { spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { project, summary, timesOf } from './testing/project.ts'

function create(path: string, journal: string) {
  const database = new Database(path)
  onTestFinished(() => void database.close())
  database.pragma(`journal_mode = ${journal}`)
  return database.exec("CREATE TABLE items (name); INSERT INTO items VALUES ('old')")
}

const names = (database: Database.Database) =>
  database.prepare('SELECT name FROM items').pluck().all()

function namesIn(path: string) {
  const database = new Database(path)
  const [check, found] = [database.pragma('integrity_check', { simple: true }), names(database)]
  database.close()
  expect(check).toBe('ok')
  return found
}

test.each(['wal', 'delete'])(
  'an open connection (%s) sees the old rows, then the undo',
  async (mode) => {
    const p = project()
    const store = p.open()
    const app = create(p.at('app.db'), mode)
    const { ino } = fs.statSync(p.at('app.db'))
    const { id } = await store.save()
    expect(p.saved(id)).toEqual(['app.db'])
    app.exec("INSERT INTO items VALUES ('new'); CREATE TABLE later (x)")

    const { plan, safety } = await p.restore(id, {}, store)
    expect(plan.changes).toMatchObject([{ path: 'app.db', after: { kind: 'database' } }])
    expect(names(app)).toEqual(['old'])
    expect(() => app.exec('SELECT * FROM later')).toThrow('no such table')
    expect((await store.planRestore(id)).changes).toEqual([])
    await p.restore(safety.id, {}, store)
    expect([names(app), fs.statSync(p.at('app.db')).ino]).toEqual([['old', 'new'], ino])
  },
)

test('a quick save sees rows that are only in the log; merely closing is no change', async () => {
  const p = project()
  const store = p.open()
  const app = create(p.at('app.db'), 'wal')
  const before = (await store.save()).id
  app.exec("INSERT INTO items VALUES ('new')")
  const after = (await store.save({ quick: true })).id
  expect(summary(await store.changes({ before, after }))).toEqual(['M app.db'])
  app.close()
  expect(await store.changes({ before: after, after: (await store.save()).id })).toEqual([])
})

test.each(['wal', 'delete'])(
  'a closed fixture (%s) is untouched, and comes back exactly',
  async (mode) => {
    const p = project()
    create(p.at('fixture.db'), mode).close()
    const [original, times] = [p.state(), timesOf(p.folder)]
    const { id } = await p.store.save()
    expect(timesOf(p.folder)).toEqual(times)
    p.remove('fixture.db')
    await p.restore(id)
    expect(p.state()).toEqual(original)
  },
)

test("saving keeps this process's locks on a database", async () => {
  const p = project()
  const app = create(p.at('app.db'), 'delete')
  app.exec("BEGIN IMMEDIATE; INSERT INTO items VALUES ('uncommitted')")
  const store = p.open()
  const { id } = await store.save()
  const write = `new (require('better-sqlite3'))(process.argv[1], { timeout: 0 }).exec('BEGIN IMMEDIATE')`
  const rival = spawn(process.execPath, ['-e', write, p.at('app.db')], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
  })
  expect((await rival.stderr.toArray()).join('')).toContain('database is locked')
  app.exec('COMMIT')
  await p.restore(id, {}, store)
  expect(names(app)).toEqual(['old'])
})

test('a database with a live writer is saved whole, and restored', async () => {
  const p = project()
  create(p.at('app.db'), 'wal')
    .exec('CREATE TABLE filler AS SELECT randomblob(3000000); CREATE TABLE ticks (n)')
    .close()
  const script = `const db = new (require('better-sqlite3'))(process.argv[1])
    setInterval(() => console.log(db.prepare('INSERT INTO ticks VALUES (1)').run().changes), 2)`
  const writer = spawn(process.execPath, ['-e', script, p.at('app.db')], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
  })
  const ended = once(writer, 'exit')
  try {
    await once(writer.stdout, 'data')
    const { id } = await p.store.save()
    new Database(p.at('app.db')).exec('DELETE FROM items').close()
    await p.restore(id)
    expect(namesIn(p.at('app.db'))).toEqual(['old'])
  } finally {
    writer.kill()
    await ended
  }
})

test('rows in the log of a crashed app are saved, and its files are not changed', async () => {
  const p = project()
  const source = project()
  create(source.at('app.db'), 'wal')
  for (const name of ['app.db', 'app.db-wal']) fs.copyFileSync(source.at(name), p.at(name))
  const times = timesOf(p.folder)
  const { id } = await p.store.save()
  expect(timesOf(p.folder)).toEqual(times)
  for (const name of ['app.db', 'app.db-wal']) p.remove(name)
  await p.restore(id)
  expect(namesIn(p.at('app.db'))).toEqual(['old'])
})

test('a log that outlived its database is set aside, not replayed', async () => {
  const p = project()
  const store = p.open()
  const app = create(p.at('app.db'), 'wal')
  const { id } = await store.save()
  app.exec("INSERT INTO items VALUES ('only in the log')")
  p.remove('app.db')
  const { plan, safety } = await p.restore(id, {}, store)
  expect(summary(plan.changes)).toEqual(['A app.db'])
  expect(namesIn(p.at('app.db'))).toEqual(['old'])
  const setAside = join(p.storeDir, 'belay/set-aside', safety.id)
  expect(
    fs.readFileSync(join(setAside, fs.readdirSync(setAside)[0]!)).includes('only in the log'),
  ).toBe(true)
})

test('a database made since goes with its log, and comes back with every row', async () => {
  const p = project()
  const store = p.open()
  const { id } = await store.save()
  create(p.at('app.db'), 'wal')
  const { safety } = await p.restore(id, {}, store)
  expect(fs.readdirSync(p.folder)).toEqual([])
  await p.restore(safety.id, {}, store)
  expect(namesIn(p.at('app.db'))).toEqual(['old'])
})

test('a locked database fails the restore, and the other files go back', async () => {
  const p = project({ a: 'old' })
  const store = p.open()
  const app = create(p.at('z.db'), 'wal')
  const { id } = await store.save()
  p.write({ a: 'new' })
  app.exec("INSERT INTO items VALUES ('new'); BEGIN IMMEDIATE")
  await expect(p.restore(id, {}, store)).rejects.toThrow(/z.db can't be written: .* locked/)
  expect([p.read('a'), names(app)]).toEqual(['new', ['old', 'new']])
})

test('files that only look like SQLite are ordinary files', async () => {
  const p = project({
    'broken.db': 'SQLite format 3\0'.padEnd(5000, 'x'),
    travel: 'a',
    'travel-journal': 'b',
  })
  const original = p.state()
  const { id } = await p.store.save()
  p.write({ 'broken.db': 'SQLite format 3\0', 'travel-journal': 'c' })
  await p.restore(id)
  expect(p.state()).toEqual(original)
})
