import { execFileSync } from 'node:child_process'
import { existsSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { findDatabases } from './discover.ts'
import { tempFolder, writeFiles } from '../../testing/temp.ts'

type Files = Record<string, string | Uint8Array>

const find = (files: Files | string, shell = {}) =>
  findDatabases(tempFolder(typeof files === 'string' ? { '.env': files } : files), shell)

/** Each database as `engine label`, then each thing that isn't covered as `label: reason`. */
async function summary(files: Files | string, shell = {}) {
  const { found, notCovered } = await find(files, shell)
  return [
    ...found.map(({ ref }) => `${ref.engine} ${ref.label}`),
    ...notCovered.map(({ label, reason }) => `${label}: ${reason}`),
  ]
}

const URL = 'postgres://app:secret@localhost/shop'
const SHOP = ['postgres shop on localhost:5432']
const utf16 = (text: string) => Buffer.from(text, 'utf16le')

describe('how the file is written', () => {
  const line = `DATABASE_URL=${URL}\r\n`
  test.each<[string, string | Uint8Array]>([
    ['quotes', `DATABASE_URL="${URL}"`],
    ['single quotes and spaces', `  DATABASE_URL = '${URL}'  `],
    ['export and comments', `# DATABASE_URL=file:old.db\nexport DATABASE_URL=${URL} # local`],
    ['a second assignment', `DATABASE_URL=file:old.db\r${line}`],
    ['a BOM', `\ufeff${line}`],
    ['UTF-16', utf16(`\ufeff${line}`)],
    ['UTF-16 with no BOM', utf16(line)],
    ['big-endian UTF-16', utf16(`\ufeff${line}`).swap16()],
    ['UTF-16 appended to UTF-8', Buffer.concat([Buffer.from('A=1\n'), utf16(line)])],
    ['references', 'DATABASE_URL=postgres://$U@${H}/${N}\nU=app\nH=localhost\nN=shop'],
    ['defaults', 'E=\nDATABASE_URL=postgres://${E:-localhost}/${A-${B:-shop}}${C:+x}'],
    ['a default for itself', `DATABASE_URL=\${DATABASE_URL:-${URL}}`],
    ['a reference in single quotes', "N=shop\nDATABASE_URL='postgres://localhost/${N}'"],
    ['a command in another variable', `KEY=$(cat key)\n${line}`],
  ])('%s', async (_, content) => {
    expect(await summary({ '.env': content })).toEqual(SHOP)
  })

  test.each([
    ['p%40ss%2Fw%23rd%C3%BC', 'p@ss/w#rdü'],
    ['p@ss/w#r?d:1', 'p@ss/w#r?d:1'],
    ['100%+x', '100%+x'],
    ['pa$word', 'pa$word'],
    ['pa\\$HOME', 'pa$HOME'],
  ])('the password %s', async (written, password) => {
    const text = `DATABASE_URL="mysql://app:${written}@localhost/shop"`
    const { found } = await find(text, { HOME: '/home' })
    expect(found[0]?.connection).toMatchObject({ user: 'app', password, database: 'shop' })
  })

  test('a password in single quotes, or in Windows-1252, is kept as written', async () => {
    const text = Buffer.from("PGDATABASE=shop\nPGPASSWORD='é$HOME$(x)${y}'", 'latin1')
    const { found } = await find({ '.env': text }, { HOME: '/home' })
    expect(found[0]?.connection).toMatchObject({ password: 'é$HOME$(x)${y}' })
  })

  test("the person's environment fills references, but names no database itself", async () => {
    const shell = { USER: 'shop', DATABASE_URL: 'file:other.db', PGHOST: 'db.invalid' }
    expect(await summary('DATABASE_URL=postgres://localhost/${USER}', shell)).toEqual(SHOP)
    expect(await summary('', shell)).toEqual([])
  })

  test('a command is never run', async () => {
    const marker = join(tempFolder(), 'ran')
    expect(await summary(`DATABASE_URL=$(touch ${marker})\nDB_URL=\`touch ${marker}\``)).toEqual([
      'DATABASE_URL: DATABASE_URL takes its value from a command, which Belay never runs.',
      'DB_URL: It is neither a database URL nor the path of a SQLite file.',
    ])
    expect(existsSync(marker)).toBe(false)
  })
})

describe('which files count', () => {
  test('each overrides those before it', async () => {
    const files: Files = {}
    for (const name of ['.env.example', '.env.production', '.env.test'])
      files[name] = `DB_URL=${URL}`
    expect(await summary(files)).toEqual([])
    const order = [
      'prisma/.env',
      '.env',
      '.env.development',
      '.env.local',
      '.env.development.local',
    ]
    for (const [index, name] of order.entries()) {
      files[name] = `DATABASE_URL=file:${index}.db`
      expect(await summary(files)).toEqual([`sqlite ${index}.db`])
    }
  })

  test('a folder is passed over, and a pipe or a huge file is named', async () => {
    const folder = tempFolder({ '.env/bin/python': '', '.env.dev': '#'.repeat(2e6) })
    execFileSync('mkfifo', [join(folder, '.env.local')])
    expect((await findDatabases(folder, {})).notCovered).toEqual([
      { label: '.env.dev', reason: expect.stringContaining('larger than 1 MB') },
      { label: '.env.local', reason: expect.stringContaining('a pipe') },
    ])
  })
})

test.each([
  ['postgresql+psycopg://u@127.0.0.1:5433/shop', 'postgres shop on localhost:5433'],
  ['postgresql://u@[::1]/shop?schema=a&pgbouncer=true', 'postgres shop on localhost:5432'],
  ['jdbc:postgresql://LOCALHOST/shop?user=a@b&password=c', 'postgres shop on localhost:5432'],
  ['postgres://shop@0.0.0.0', 'postgres shop on localhost:5432'],
  ['postgres:///shop', 'postgres shop on the local socket:5432'],
  ['postgres://u@/shop?host=/run/pg/', 'postgres shop on /run/pg:5432'],
  ['postgres://%2Frun%2Fpg:5433/my%20shop', 'postgres my shop on /run/pg:5433'],
  ['postgres://localhost/a?dbname=shop&port=6000', 'postgres shop on localhost:6000'],
  ['mysql2://root@localhost/shop?charset=utf8mb4', 'mysql shop on localhost:3306'],
  ['mariadb+pymysql://u@/shop?unix_socket=/run/my.sock', 'mysql shop on /run/my.sock'],
  ['file:./dev.db?connection_limit=1', 'sqlite dev.db'],
  ['file:.\\data\\dev.db', 'sqlite data/dev.db'],
  ['file:///no-such-folder/dev.db', 'sqlite /no-such-folder/dev.db'],
  ['sqlite:///data/app.db', 'sqlite data/app.db'],
  ['sqlite+aiosqlite:///./app.db', 'sqlite app.db'],
  ['sqlite:////no-such-folder/app.db', 'sqlite /no-such-folder/app.db'],
  ['sqlite://app.db?mode=rwc', 'sqlite app.db'],
  ['sqlite3:db/development.sqlite3', 'sqlite db/development.sqlite3'],
  ['sqlite:///%kernel.project_dir%/var/data_%kernel.environment%.db', 'sqlite var/data_dev.db'],
  ['./local.sqlite', 'sqlite local.sqlite'],
])('the URL %s', async (url, expected) => {
  expect(await summary(`DATABASE_URL=${url}`)).toEqual([expected])
})

test.each([
  ['DB_CONNECTION=sqlite', 'sqlite database/database.sqlite'],
  ['DB_CONNECTION=pgsql DB_HOST=127.0.0.1 DB_DATABASE=shop', 'postgres shop on localhost:5432'],
  ['DB_CONNECTION=mysql DB_SOCKET=/run/my.sock DB_DATABASE=shop', 'mysql shop on /run/my.sock'],
  ['DB_ENGINE=django.db.backends.mysql DB_NAME=shop DB_HOST=db:3307', 'mysql shop on db:3307'],
  ['DB_PORT=5432 DB_NAME=shop', 'postgres shop on localhost:5432'],
  ['DATABASE_CLIENT=sqlite DATABASE_FILENAME=.tmp/data.db', 'sqlite .tmp/data.db'],
  ['DB_PATH=app.db', 'sqlite app.db'],
  ['DB_CONNECTION=pg PG_HOST=localhost PG_DB_NAME=shop', 'postgres shop on localhost:5432'],
  ['PGDATABASE=shop PGPORT=5433', 'postgres shop on the local socket:5433'],
  ['POSTGRES_DB=shop POSTGRES_PASSWORD=x', 'postgres shop on localhost:5432'],
  ['DATABASE_URL= MYSQL_DATABASE=shop MYSQL_PORT=3307', 'mysql shop on localhost:3307'],
  [
    'POSTGRES_DB=shop DATABASE_URL=postgres://localhost:6543/shop',
    'postgres shop on localhost:6543',
  ],
  [`DATABASE_URL=${URL} DIRECT_URL=postgres://u@127.0.0.1:5432/shop`, SHOP[0]],
  [`TEST_DATABASE_URL=file:a.db PROD_DB_URL=file:b.db APP_DATABASE_URI=${URL}`, SHOP[0]],
])('the variables %s', async (variables, expected) => {
  expect(await summary(variables.replaceAll(' ', '\n'))).toEqual([expected])
})

test.each([
  ['MONGODB_URI=mongodb+srv://app:secret@db.invalid/shop', 'but not "mongodb+srv"'],
  ['DB_CONNECTION=sqlsrv', 'but not "sqlsrv"'],
  ['DB_CONNECTION=mysql\n# DB_DATABASE=shop', 'names no database'],
  ['DB_NAME=shop', 'does not say which engine'],
  ['DATABASE_URL=sqlite:///:memory:', 'in memory'],
  ['DATABASE_URL=postgres://app:secret#1@localhost/shop', 'put the value in quotes'],
  ['DATABASE_URL=app:secret@tcp(localhost)/shop', 'neither a database URL'],
  ['DATABASE_URL=postgres://app:secret@localhost/${NAME}', 'uses NAME, which is not set'],
  ['A=${DATABASE_URL}\nDATABASE_URL=${A}', 'uses DATABASE_URL, which is not set'],
  ['DATABASE_URL=postgres://localhost:99999/shop', 'port is not a number'],
  ['DATABASE_URL=mysql://app:secret@localhost', 'names no database'],
  ['DATABASE_URL=mysql://localhost/mysql', "server's own databases"],
  ['DATABASE_URL=postgres://localhost:1,db.invalid:2/shop', 'several servers'],
  ['DATABASE_URL=postgres:///shop?host=/tmp,db.invalid', 'several servers'],
  ['DATABASE_URL=postgres:///shop?service=live', 'service or option file'],
  ['DATABASE_URL=postgres://localhost/host%3Ddb.invalid', 'a connection string'],
  ['PGDATABASE=postgres://app:secret@db.invalid/shop', 'a connection string'],
  ['MYSQL_DATABASE=--all-databases', 'an option'],
  ['MYSQL_DATABASE=shop\nMYSQL_HOST=-x', 'host name is not valid'],
])('%j is not covered', async (text, reason) => {
  const findings = await find(text)
  expect(findings).toEqual({
    found: [],
    notCovered: [{ label: expect.any(String), reason: expect.stringContaining(reason) }],
  })
  expect(JSON.stringify(findings)).not.toContain('secret')
})

describe('where a SQLite file is', () => {
  const schema = 'datasource db {\n  url = env("DATABASE_URL")\n}'
  test.each<[Files, string]>([
    [{ 'prisma/schema.prisma': schema }, 'prisma/dev.db'],
    [{ 'prisma/schema/main.prisma': schema }, 'prisma/schema/dev.db'],
    [{ 'package.json': '{"prisma":{"schema":"db/a.prisma"}}', 'db/a.prisma': schema }, 'db/dev.db'],
    [{ 'prisma/schema.prisma': 'datasource db {}', 'prisma.config.ts': '' }, 'dev.db'],
  ])('with Prisma files %j', async (files, path) => {
    expect(await summary({ ...files, '.env': 'DATABASE_URL="file:./dev.db"' })).toEqual([
      `sqlite ${path}`,
    ])
  })

  test("in Flask's instance folder", async () => {
    const files = { '.env': 'SQLALCHEMY_DATABASE_URI=sqlite:///app.db', 'instance/app.db': '' }
    expect(await summary(files)).toEqual(['sqlite instance/app.db'])
  })

  test('one file has one key, from any folder and through links', async () => {
    const [first, second] = [tempFolder(), tempFolder({ '.env': 'DB_PATH=shared/app.db' })]
    writeFiles(first, { '.env': `DATABASE_URL=sqlite://${first}/app.db` })
    symlinkSync(first, join(second, 'shared'))
    const keyIn = async (folder: string) => (await findDatabases(folder, {})).found[0]?.ref.key
    expect([await keyIn(first), await keyIn(second)]).toEqual(
      Array(2).fill(`sqlite:${first}/app.db`),
    )
  })
})
