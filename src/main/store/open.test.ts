import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { catchUpStep } from '../search/catch-up.ts'
import { needsRebuilding, openIndex } from '../search/index-file.ts'
import { canMount, smallDisk } from '../testing/small-disk.ts'
import { tempFolder } from '../testing/temp.ts'
import { copiesOf, formatOf } from './copies.ts'
import { openReadOnly } from './database.ts'
import { Health } from './health.ts'
import { openStore } from './index.ts'
import { MIGRATIONS } from './migrations/index.ts'
import { openDatabase } from './open.ts'
import { isMarkedDamaged } from './side-files.ts'
import { change, spoilPage } from './testing/damage.ts'

const NEXT = 'CREATE TABLE next (id)'

function used(folder = tempFolder()) {
  const file = join(folder, 'belay.db')
  const { db, projects, threads } = openStore(file)
  const { id } = projects.ensure('/shop')
  threads.create(id, 'claude', projects.choices(id))
  fs.mkdirSync(join(folder, 'checkpoints', id), { recursive: true })
  db.close()
  return file
}

/** A database as a kill leaves it, with its latest changes in the log alone. */
function killed(last = 'SELECT 1') {
  const [source, file] = [used(), used()]
  const database = new Database(source)
  for (let n = 0; n < 6; n++) database.exec(`INSERT INTO settings VALUES ('n${n}', '${n}')`)
  database.exec(last)
  for (const ending of ['', '-wal']) fs.copyFileSync(source + ending, file + ending)
  database.close()
  return file
}

const contentOf = (file: string) =>
  [file, `${file}-wal`].map((path) => (fs.existsSync(path) ? fs.readFileSync(path, 'hex') : ''))

function formatAt(file: string) {
  const database = new Database(file, { readonly: true })
  const found = [formatOf(database), database.prepare('SELECT folder FROM projects').pluck().get()]
  database.close()
  return found
}

const after = (file: string, ending: string, how: (bytes: Buffer) => Buffer) => {
  change(file + ending, how)
  return file
}

test.for([
  ['its start is damaged', () => after(used(), '', (bytes) => bytes.fill(7, 0, 50))],
  ['its end is missing', () => after(used(), '', (bytes) => bytes.subarray(0, -5000))],
  ['it is empty', () => after(used(), '', () => Buffer.alloc(0))],
  ['parts of it cannot be read', () => after(killed(), '', (bytes) => bytes.fill(7, 100, 4096))],
  ['log of its latest changes', () => after(killed(), '-wal', (bytes) => bytes.fill(7, 12, 20))],
  ['log of its latest changes', () => after(killed(), '-wal', (bytes) => bytes.fill(7, 900, 999))],
  ['newer version of Belay', () => killed('PRAGMA user_version = 999')],
] as const)('a database is refused unchanged: %s', ([cause, make]) => {
  const file = make()
  const before = contentOf(file)
  expect(() => openStore(file)).toThrow(cause)
  expect(contentOf(file)).toEqual(before)
})

test('a missing database is not made anew, and a log that a kill tore is no damage', () => {
  const missing = used()
  fs.rmSync(missing)
  expect(() => openStore(missing)).toThrow('it is missing')
  expect(fs.existsSync(missing)).toBe(false)

  const torn = after(killed(), '-wal', (bytes) => bytes.subarray(0, -100))
  const { db, settings } = openStore(torn)
  expect([settings.recall('n4'), settings.recall('n5')]).toEqual([4, undefined])
  db.close()
})

test('a bad page that is met later ends all writing, and is remembered at the next start', () => {
  const file = used()
  const good = fs.readFileSync(file)
  spoilPage(file, 'threads')
  const spoilt = fs.readFileSync(file)
  const { db, threads, settings, health } = openStore(file)
  settings.remember('before', 1)
  expect(() => threads.list()).toThrow('is damaged, and parts of it cannot be read. It is left')
  expect(() => settings.remember('after', 1)).toThrow('is damaged')
  expect(() => health.check()).toThrow('is damaged')
  expect(settings.recall('before')).toBe(1)
  db.close()
  expect(() => openStore(file)).toThrow('is damaged')
  expect(fs.readFileSync(file).equals(spoilt)).toBe(true)

  fs.writeFileSync(file, good)
  const mended = openStore(file)
  expect(mended.threads.list()).toHaveLength(1)
  mended.db.close()
})

test("another file's damage, met inside a transaction, is not taken for the database's", () => {
  const file = used()
  const indexFile = join(dirname(file), 'search.db')
  openIndex(indexFile).close()
  spoilPage(indexFile, 'threads')
  const [record, index] = [openReadOnly(file), openIndex(indexFile)]
  let met: unknown
  try {
    catchUpStep(record, index, [])
  } catch (error) {
    met = error
  }
  for (const db of [record, index]) db.close()
  expect([needsRebuilding(met), isMarkedDamaged(file)]).toEqual([true, false])
})

// A new or repaired database has no log until its first start has switched that on.
test('a write that a kill cut short before there was a log is rolled back', () => {
  const [source, file] = [used(), used()]
  const database = new Database(source)
  database.exec(`PRAGMA journal_mode = DELETE; PRAGMA cache_size = 1;
    BEGIN; INSERT INTO settings VALUES ('cut short', hex(zeroblob(100000)))`)
  for (const ending of ['', '-journal']) fs.copyFileSync(source + ending, file + ending)
  database.close()
  const { db, threads, settings } = openStore(file)
  expect([threads.list().length, settings.recall('cut short')]).toEqual([1, undefined])
  db.close()
})

test('each migration is preceded by a private copy, of which three are kept', () => {
  const file = killed("UPDATE projects SET folder = '/only in the log'")
  const migrations = [...MIGRATIONS]
  for (let n = 0; n < 4; n++) {
    migrations.push(`CREATE TABLE later${n} (id)`)
    openDatabase(new Health(file), migrations).close()
  }
  openDatabase(new Health(file), migrations).close()
  const copies = copiesOf(file)
  expect(copies.map(({ path }) => formatAt(path))).toEqual(
    [3, 2, 1].map((later) => [MIGRATIONS.length + later, '/only in the log']),
  )
  const modes = [copies[0]!.path, dirname(copies[0]!.path), file].map(
    (p) => fs.statSync(p).mode & 0o777,
  )
  expect(modes).toEqual([0o600, 0o700, 0o600])
})

test('a migration that fails leaves a database that the earlier version opens', () => {
  const file = used()
  expect(() => openDatabase(new Health(file), [...MIGRATIONS, NEXT, NEXT])).toThrow(
    /could not be upgraded: table next already exists\. It is as it was/,
  )
  expect(formatAt(file)).toEqual([MIGRATIONS.length, '/shop'])
  openStore(file).db.close()
})

test.runIf(canMount)('a full disk at the start: nothing is migrated without its copy', () => {
  const folder = tempFolder()
  const disk = smallDisk(folder, 5)
  const file = used(folder)
  const upgrade = () => openDatabase(new Health(file), [...MIGRATIONS, NEXT])
  disk.fill(100_000)
  expect(upgrade).toThrow(/not upgraded, because it could not be copied first: the disk is full/)
  expect(formatAt(file)).toEqual([MIGRATIONS.length, '/shop'])
  expect(fs.readdirSync(join(folder, 'backups'))).toEqual([])
  disk.free()
  openStore(file).db.close()
  disk.fill()
  expect(() => openStore(file)).toThrow(`The disk that holds Belay's data (${folder}) is full`)

  // Once a turn has run, there is a reserve to start on.
  disk.free()
  const store = openStore(file)
  store.health.check()
  store.db.close()
  disk.fill()
  upgrade().close()
  expect(formatAt(file)[0]).toBe(MIGRATIONS.length + 1)
})
