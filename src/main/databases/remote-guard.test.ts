import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { project } from './testing/project.ts'
import { tempFolder } from '../testing/temp.ts'

/** Its tools only record that they were started, and are old enough to be tried before real ones. */
function guardedProject(dotEnv: string) {
  const dir = tempFolder()
  const log = join(dir, 'log')
  const script = `#!/bin/sh\necho "$PGHOST $*" >> '${log}'\necho 'tool 1.0'\n[ "$1" = --version ]`
  for (const name of ['pg_dump', 'pg_restore', 'psql', 'mariadb', 'mariadb-dump']) {
    writeFileSync(join(dir, name), script, { mode: 0o755 })
  }
  const started = () => (existsSync(log) ? readFileSync(log, 'utf8') : '')
  return { ...project({ '.env': dotEnv }, { env: { PATH: dir } }), started, dir }
}

test.each([
  'DATABASE_URL=postgres://u@db.invalid/shop',
  'DATABASE_URL=mysql://u@db.invalid/shop',
  'DATABASE_URL=postgres://u@localhost/shop?host=db.invalid',
  'DATABASE_URL=postgres://u@localhost/shop?host=localhost&%68ost=db.invalid',
  'DATABASE_URL=postgres://u@localhost/shop?hostaddr=192.0.2.1',
  'DATABASE_URL=postgres://u@localhost/shop\nPGHOSTADDR=192.0.2.1',
  'DATABASE_URL=postgres:///shop\nPGHOST=db.invalid',
  'DATABASE_URL=postgres://localhost:5432@db.invalid/shop',
  'DATABASE_URL=postgres://u@localhost.db.invalid/shop',
  'DATABASE_URL=postgres://u@127.0.0.1.invalid/shop',
  'DATABASE_URL=postgres://u@[2001:db8::1]/shop',
  'DB_CONNECTION=mysql\nDB_HOST=db.invalid\nDB_DATABASE=shop',
])('no tool starts for %j', async (dotEnv) => {
  const { databases, access, discover, started } = guardedProject(dotEnv)
  const database = (await discover()).databases[0]!
  expect(database.local).toBe(false)
  const allowedRemote = [database.key.replace('shop', 'other')]
  await expect(
    databases.save({ ...database, local: true }, { ...access, allowedRemote }),
  ).rejects.toThrow('not on this machine, and this project has not opted in')
  expect(started()).toBe('')
})

test.each(['postgres', 'mysql'])('with the opt-in, %s tools get that host', async (scheme) => {
  const { discover, save, started } = guardedProject(`DATABASE_URL=${scheme}://u@db.invalid/shop`)
  const allowedRemote = (await discover()).databases.map(({ key }) => key)
  await expect(save({ allowedRemote })).rejects.toThrow('stopped with code 1')
  expect(started()).toContain('db.invalid')
})

test('a database that nothing names is not looked for', async () => {
  const { databases, access, discover, started } = guardedProject('DB_URL=mysql://db.invalid/shop')
  const database = (await discover()).databases[0]!
  await expect(databases.save(database, { ...access, folder: tempFolder() })).rejects.toThrow(
    'no longer name it',
  )
  expect(started()).toBe('')
})

test('the tools are reported from PATH, and else from where installers put them', async () => {
  const { databases, dir } = guardedProject('')
  expect(await databases.tools()).toContainEqual({
    name: 'mysqldump',
    path: join(dir, 'mariadb-dump'),
    version: '1.0',
  })
  const offPath = await project({}, { env: { PATH: '' } }).databases.tools()
  expect(offPath.find(({ name }) => name === 'pg_dump')).toEqual({
    name: 'pg_dump',
    path: expect.stringMatching(/\/bin\/pg_dump$/),
    version: expect.stringMatching(/^\d+\.\d+$/),
  })
})
