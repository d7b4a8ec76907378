import { spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import type { Limits } from '../limits.ts'
import { project } from '../testing/project.ts'

const SEED = `CREATE TABLE items (name); INSERT INTO items VALUES ('rope'); PRAGMA user_version = 1`
const CHANGE = `UPDATE items SET name = 'changed'; CREATE TABLE later (a); PRAGMA user_version = 2`
const STATE = `SELECT (SELECT group_concat(name) FROM items) || ' in ' || group_concat(name)
  || ' v' || (SELECT * FROM pragma_user_version) FROM sqlite_schema`

function sqliteProject(seed: string | null = SEED, limits?: Partial<Limits>) {
  const made = project({ '.env': 'DATABASE_URL=file:data/dev.db', 'data/keep': '' }, { limits })
  const file = join(made.folder, 'data/dev.db')
  const use = <T>(work: (db: Database.Database) => T) => {
    const db = new Database(file)
    try {
      return work(db)
    } finally {
      db.close()
    }
  }
  const exec = (sql: string) => void use((db) => db.exec(sql))
  if (seed) exec(seed)
  return { ...made, file, exec, read: (sql = STATE) => use((db) => db.prepare(sql).pluck().get()) }
}

/** Another process with the file open. It answers each statement, and repeats `busyWith` meanwhile. */
function runningApp(file: string, busyWith = '') {
  const script = `
    const db = new (require('better-sqlite3'))(process.argv[1])
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const sql = JSON.parse(line)
      console.log(sql.startsWith('SELECT') ? db.prepare(sql).pluck().get() : (db.exec(sql), 'done'))
    })
    const work = () => { db.exec(process.argv[2]); setImmediate(work) }
    if (process.argv[2]) work()`
  const child = spawn(process.execPath, ['-e', script, file, busyWith], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  onTestFinished(async () => {
    child.kill()
    await exited
  })
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  return async (sql: string) => {
    child.stdin.write(`${JSON.stringify(sql)}\n`)
    return (await lines.next()).value
  }
}

test.each(['WAL', 'DELETE'])('a running app sees the old rows again, in %s mode', async (mode) => {
  const { file, save, restore } = sqliteProject(null)
  const app = runningApp(file)
  await app(`PRAGMA journal_mode = ${mode}; ${SEED}`)
  const before = await save()
  expect((await save()).digest).toBe(before.digest)
  await app(CHANGE)
  const after = await save()
  expect(after.digest).not.toBe(before.digest)

  await restore(before)
  expect(await app(STATE)).toBe('rope in items v1')
  expect((await save()).digest).toBe(before.digest)
  await restore(after)
  expect(await app(STATE)).toBe('changed in items,later v2')
  expect(await app('SELECT * FROM pragma_journal_mode')).toBe(mode.toLowerCase())
})

test('a save beside a constant writer finishes, and is consistent', async () => {
  const { file, save, snapshotDir } = sqliteProject(`PRAGMA journal_mode = WAL;
    CREATE TABLE a (n); CREATE TABLE bulk AS SELECT zeroblob(8e6); CREATE TABLE b (n)`)
  const write = 'BEGIN; INSERT INTO a VALUES (1); INSERT INTO b VALUES (1); COMMIT'
  await runningApp(file, write)('SELECT 1')
  const copy = new Database(join(snapshotDir, (await save()).id, 'data'))
  const count = (table: string) => copy.prepare(`SELECT count(*) FROM ${table}`).pluck().get()
  expect(count('a')).toBeGreaterThan(0)
  expect(count('a')).toBe(count('b'))
  copy.close()
})

test('a save leaves the project as it was', async () => {
  const { folder, file, save } = sqliteProject(`PRAGMA journal_mode = WAL; ${SEED}`)
  const { mtimeMs } = fs.statSync(file)
  await save()
  expect(fs.readdirSync(join(folder, 'data')).sort()).toEqual(['dev.db', 'keep'])
  expect(fs.statSync(file).mtimeMs).toBe(mtimeMs)
})

test.each(['no file', 'an empty file'])('going back to %s empties the database', async (start) => {
  const { file, save, restore } = sqliteProject(null)
  if (start === 'an empty file') fs.writeFileSync(file, '')
  const nothing = await save()
  await restore(nothing)
  expect(fs.existsSync(file)).toBe(start === 'an empty file')
  const app = runningApp(file)
  await app(`PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; ${SEED}`)
  await restore(nothing)
  expect(await app('SELECT count(*) FROM sqlite_schema')).toBe('0')
  expect((await save()).digest).toBe(nothing.digest)
})

test('a deleted database comes back, with its folder and permissions', async () => {
  const { folder, file, save, restore, read } = sqliteProject()
  fs.chmodSync(file, 0o600)
  const snapshot = await save()
  fs.rmSync(join(folder, 'data'), { recursive: true })
  await restore(snapshot)
  expect(read()).toBe('rope in items v1')
  expect(fs.statSync(file).mode & 0o777).toBe(0o600)
})

test('the journal of a deleted database that is still open is not replayed', async () => {
  const { file, save, restore, read } = sqliteProject(`PRAGMA journal_mode = WAL; ${SEED}`)
  const snapshot = await save()
  await runningApp(file)(CHANGE)
  fs.rmSync(file)
  await restore(snapshot)
  expect(read()).toBe('rope in items v1')
})

test('a database whose page size has changed is restored', async () => {
  const { exec, save, restore, read } = sqliteProject()
  const snapshot = await save()
  exec(`${CHANGE}; PRAGMA page_size = 16384; VACUUM; PRAGMA journal_mode = WAL`)
  await restore(snapshot)
  expect(read()).toBe('rope in items v1')
})

test.each([
  ['WAL', 'BEGIN IMMEDIATE'],
  ['DELETE', 'BEGIN EXCLUSIVE'],
  ['DELETE', 'BEGIN; SELECT * FROM items'],
])('a restore that is locked out (%s, %s) says so', async (mode, hold) => {
  const seed = `PRAGMA journal_mode = ${mode}; ${SEED}`
  const { file, save, restore, read } = sqliteProject(seed, { lockMs: 100 })
  const snapshot = await save()
  const app = runningApp(file)
  await app(CHANGE)
  await app(hold)
  await expect(restore(snapshot)).rejects.toThrow('kept it locked for more than 0.1 s')
  await app('ROLLBACK')
  expect(read()).toBe('changed in items,later v2')
})

test('a wait for a lock ends at the time limit, or on cancel', async () => {
  const { file, save, snapshotDir } = sqliteProject(SEED, { saveMs: 300, lockMs: 600_000 })
  await runningApp(file)('BEGIN EXCLUSIVE')
  await expect(save()).rejects.toThrow('longer than the limit of 0.3 s')
  await expect(save({ signal: AbortSignal.abort() })).rejects.toThrow('It was cancelled.')
  expect(fs.readdirSync(snapshotDir)).toEqual([])
})

test('a database over the size limit is refused', async () => {
  const { save } = sqliteProject('CREATE TABLE a AS SELECT zeroblob(2e6)', { bytes: 1024 ** 2 })
  await expect(save()).rejects.toThrow(
    'Could not save data/dev.db. It is larger than the limit of 1 MB.',
  )
})

test('a file that is not a database is neither saved nor overwritten', async () => {
  const { file, save, restore } = sqliteProject()
  const snapshot = await save()
  fs.writeFileSync(file, 'notes '.repeat(100))
  await expect(save()).rejects.toThrow('not a SQLite database')
  await expect(restore(snapshot)).rejects.toThrow('not a SQLite database')
  expect(fs.readFileSync(file, 'utf8')).toBe('notes '.repeat(100))
})

test('a restore goes to the file it came from, and not through a new link', async () => {
  const { folder, file, exec, save, restore, read } = sqliteProject()
  const snapshot = await save()
  exec(CHANGE)
  const other = join(folder, 'other.db')
  fs.copyFileSync(file, other)
  const otherBytes = fs.readFileSync(other)
  fs.writeFileSync(join(folder, '.env'), 'DATABASE_URL=file:other.db')
  await restore(snapshot)
  expect(read()).toBe('rope in items v1')
  fs.rmSync(file)
  fs.symlinkSync(other, file)
  await expect(restore(snapshot)).rejects.toThrow('now a link to another file')
  expect(fs.readFileSync(other).equals(otherBytes)).toBe(true)
})

test('a damaged, missing or mislabelled snapshot changes nothing', async () => {
  const { snapshotDir, databases, exec, save, restore, read } = sqliteProject()
  const [cut, garbled, removed, whole] = [await save(), await save(), await save(), await save()]
  exec(CHANGE)
  fs.truncateSync(join(snapshotDir, cut.id, 'data'), 4096)
  fs.writeFileSync(join(snapshotDir, garbled.id, 'manifest.json'), '{')
  await databases.remove(removed.id)
  await expect(restore(cut)).rejects.toThrow('Its snapshot is damaged.')
  await expect(restore(garbled)).rejects.toThrow('Its snapshot is damaged.')
  await expect(restore(removed)).rejects.toThrow('no longer stored')
  const database = { ...whole.database, key: 'sqlite:/other.db' }
  await expect(restore({ ...whole, database })).rejects.toThrow('came from another database')
  await expect(databases.remove('..')).rejects.toThrow('not the id of a database snapshot')
  expect(read()).toBe('changed in items,later v2')
})

test('snapshots are private, and a sweep keeps only those named', async () => {
  const { snapshotDir, databases, save } = sqliteProject()
  await databases.removeAllBut(() => [])
  const [kept] = await Promise.all([save(), save()])
  fs.mkdirSync(join(snapshotDir, 'left-by-a-crash.tmp'))
  await databases.removeAllBut(() => [kept.id])
  const modeOf = (path: string) => fs.statSync(join(snapshotDir, path)).mode & 0o777
  const paths = fs.readdirSync(snapshotDir, { recursive: true, encoding: 'utf8' })
  expect(Object.fromEntries(['.', ...paths].map((path) => [path, modeOf(path)]))).toEqual({
    '.': 0o700,
    [kept.id]: 0o700,
    [`${kept.id}/data`]: 0o600,
    [`${kept.id}/manifest.json`]: 0o600,
  })
})

test('work on one database runs in the order asked', async () => {
  const { databases, access, exec, save } = sqliteProject()
  const first = await save()
  exec(CHANGE)
  const [changed, , restored] = await Promise.all([
    databases.save(first.database, access),
    databases.restore(first, access),
    databases.save(first.database, access),
  ])
  expect(changed.digest).not.toBe(first.digest)
  expect(restored.digest).toBe(first.digest)
})
