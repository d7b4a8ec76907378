import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import type { DatabasesOptions } from '../index.ts'
import { project } from './project.ts'
import { PASSWORD, type TestServer } from './servers.ts'
import { toolShims } from './tool-shims.ts'
import { writeFiles } from '../../testing/temp.ts'

export interface Dialect {
  server(): TestServer
  listTables: string
  lockItems: string
  /** Counts the sessions that wait for a lock. */
  countWaiting: string
  setPassword(user: string, password: string): string
  socketUrl(user: string, database: string): string
}

export const SEED = `CREATE TABLE items (id int PRIMARY KEY, name text);
  INSERT INTO items VALUES (1, 'rope');`
export const CHANGE = `UPDATE items SET name = 'changed'; CREATE TABLE later (a int);`
export const SEEDED = 'rope\nitems'
export const CHANGED = 'changed\nitems\nlater'

export async function serverProject(
  dialect: Dialect,
  {
    seed = SEED,
    name,
    ...options
  }: Partial<DatabasesOptions> & { seed?: string; name?: string } = {},
) {
  const db = await dialect.server().createDatabase(name)
  await db.sql(seed)
  const made = project({ '.env': `DATABASE_URL="${db.url}?schema=public&pool_timeout=5"` }, options)
  return {
    ...made,
    db,
    state: () => db.sql(`SELECT name FROM items; ${dialect.listTables}`),
    setUrl: (url: string) => writeFileSync(join(made.folder, '.env'), `DATABASE_URL="${url}"`),
  }
}

/** What holds for every kind of server. */
export function testServerBehaviour(dialect: Dialect) {
  test('a restore goes where the snapshot came from, whatever .env says now', async () => {
    const { db, databases, access, save, restore, state, setUrl } = await serverProject(dialect)
    const other = await serverProject(dialect, { seed: SEED + CHANGE })
    const snapshot = await save()
    await db.sql(CHANGE)
    setUrl(other.db.url)
    const safety = await databases.save(snapshot.database, access)
    await restore(snapshot)
    expect([await state(), await other.state()]).toEqual([SEEDED, CHANGED])
    await restore(safety)
    expect(await state()).toBe(CHANGED)
  })

  test('the login comes from .env, or from the snapshot when that one is refused', async () => {
    const { db, save, restore, setUrl } = await serverProject(dialect)
    const withPassword = (password: string) => db.url.replace(/:[^:]*@/, `:${password}@`)
    const items = () => dialect.server().admin('SELECT name FROM items', db.name)
    const snapshot = await save()
    await db.sql(CHANGE)
    setUrl(withPassword('broken'))
    await restore(snapshot)
    expect(await items()).toBe('rope')
    await db.sql(CHANGE)
    await dialect.server().admin(dialect.setPassword(db.user, 'rotated'))
    await expect(restore(snapshot)).rejects.toThrow(/authentication failed|Access denied/)
    setUrl(withPassword('rotated'))
    await restore(snapshot)
    expect(await items()).toBe('rope')
  })

  test('no password reaches a command line, a snapshot record or an error', async () => {
    const shims = toolShims()
    const { db, save, restore } = await serverProject(dialect, { env: shims.env })
    const snapshot = await save()
    await restore(snapshot)
    expect(shims.commandLines()).toMatch(/(pg_dump --format|mariadb-dump --no-defaults)/)
    const echo = '[ "$1" = --version ] || { echo "error: $PGPASSWORD$MYSQL_PWD" >&2; exit 1; }'
    const { env } = toolShims({ pg_dump: echo, 'mariadb-dump': echo })
    const failing = project({ '.env': `DATABASE_URL=${db.url}` }, { env })
    await expect(failing.save()).rejects.toThrow(/dump said: error: \*\*\*$/)
    for (const form of [PASSWORD, encodeURIComponent(PASSWORD)]) {
      expect(shims.commandLines() + JSON.stringify(snapshot)).not.toContain(form)
    }
  })

  test("the person's variables and option files don't redirect the tools", async () => {
    const other = await serverProject(dialect, { seed: SEED + CHANGE })
    const nowhere = join(other.home, 'no-socket')
    const env = {
      ...{ PGHOST: nowhere, PGHOSTADDR: 'not an address', PGSERVICE: 'unknown' },
      ...{ PGDATABASE: other.db.name, PGOPTIONS: '-c default_transaction_read_only=on' },
      ...{ MYSQL_UNIX_PORT: nowhere, MYSQL_PWD: 'wrong' },
    }
    const { db, home, save, restore, state } = await serverProject(dialect, { env })
    writeFiles(home, {
      '.psqlrc': `\\connect ${other.db.name}`,
      '.my.cnf': `[client]\npassword=wrong\nsocket=${nowhere}\n[mysqldump]\nno-data`,
    })
    const snapshot = await save()
    await db.sql(CHANGE)
    await restore(snapshot)
    expect([await state(), await other.state()]).toEqual([SEEDED, CHANGED])
  })

  test('a database with an odd name is reached through a Unix socket', async () => {
    const name = 'my "shop"; `é\'s`'
    const { db, save, restore, state, setUrl } = await serverProject(dialect, { name })
    setUrl(dialect.socketUrl(db.user, encodeURIComponent(name)))
    const snapshot = await save()
    expect(snapshot.database.label).toContain(dialect.server().socket)
    await db.sql(CHANGE)
    await restore(snapshot)
    expect(await state()).toBe(SEEDED)
  })

  test('a server elsewhere is saved and restored only while the project opts in', async () => {
    const { db, home, discover, save, restore, state, setUrl } = await serverProject(dialect)
    // A proxy's socket counts as elsewhere, and this one leads to the test's own server.
    const proxy = join(home, 'cloudsql', 'instance')
    mkdirSync(dirname(proxy))
    symlinkSync(dialect.server().socket, proxy)
    setUrl(`${db.url}?host=${proxy}`)
    await expect(save()).rejects.toThrow('has not opted in')
    const allowedRemote = (await discover()).databases.map(({ key }) => key)
    const snapshot = await save({ allowedRemote })
    await db.sql(CHANGE)
    setUrl(db.url)
    await expect(restore(snapshot)).rejects.toThrow('has not opted in')
    expect(await state()).toBe(CHANGED)
    await restore(snapshot, { allowedRemote })
    expect(await state()).toBe(SEEDED)
  })

  test('a dropped database comes back, and one that did not exist is emptied', async () => {
    const { db, save, restore, state } = await serverProject(dialect)
    const snapshot = await save()
    await dialect.server().admin(`DROP DATABASE ${db.name}`)
    const nothing = await save()
    await restore(nothing)
    await expect(db.sql('SELECT 1')).rejects.toThrow(/does not exist|Unknown database/)
    await restore(snapshot)
    expect(await state()).toBe(SEEDED)
    expect((await save()).digest).toBe(snapshot.digest)
    await restore(nothing)
    expect(await db.sql(dialect.listTables)).toBe('')
    expect((await save()).digest).toBe(nothing.digest)
  })

  test('a lock that is never released ends a save and a restore, with nothing changed', async () => {
    const { db, save, restore, state, snapshotDir, access } = await serverProject(dialect)
    const snapshot = await save()
    await db.sql(CHANGE)
    const impatient = project({}, { snapshotDir, limits: { lockMs: 500 } }).databases
    const lock = await db.hold(dialect.lockItems)
    const locked = 'kept it locked for more than 0.5 s'
    await expect(impatient.save(snapshot.database, access)).rejects.toThrow(locked)
    await expect(impatient.restore(snapshot, access)).rejects.toThrow(locked)
    await lock.release()
    expect(await state()).toBe(CHANGED)
    await restore(snapshot)
    expect(await state()).toBe(SEEDED)
  })

  test('a save and a restore can be cancelled while they wait', async () => {
    const limits = { lockMs: 600_000 }
    const { db, save, restore, state, snapshotDir } = await serverProject(dialect, { limits })
    const snapshot = await save()
    await db.sql(CHANGE)
    const lock = await db.hold(dialect.lockItems)
    const waiting = () => expect.poll(() => dialect.server().admin(dialect.countWaiting))
    for (const start of [save, (access: object) => restore(snapshot, access)]) {
      await waiting().toBe('0')
      const controller = new AbortController()
      const outcome = expect(start({ signal: controller.signal })).rejects.toThrow('was cancelled')
      await waiting().toBe('1')
      controller.abort()
      await outcome
    }
    await lock.release()
    expect(await state()).toBe(CHANGED)
    expect(readdirSync(snapshotDir)).toEqual([snapshot.id])
  })

  test('a dump over the size limit is refused and removed', async () => {
    const seed = `${SEED} INSERT INTO items VALUES (2, repeat('x', 60000))`
    const { save, snapshotDir } = await serverProject(dialect, { seed, limits: { bytes: 50_000 } })
    await expect(save()).rejects.toThrow('larger than the limit')
    expect(readdirSync(snapshotDir)).toEqual([])
  })

  test('a server that is not running is an error, not an empty database', async () => {
    const { db, home, save, setUrl } = await serverProject(dialect)
    setUrl(`${db.url}?host=${home}/no-socket`)
    await expect(save()).rejects.toThrow(/^Could not save app\d+ on .* said: .*no-socket/)
  })
}
