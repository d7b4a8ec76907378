import fc from 'fast-check'
import { expect, test } from 'vitest'
import { bounded, fuzz, fuzzLong, madeOf, stretched } from '../../testing/fuzz.ts'
import { tempFolder, writeFiles } from '../../testing/temp.ts'
import { findDatabases } from './discover.ts'
import { serverFromUrl } from './server-url.ts'
import { Variables } from './variables.ts'

const PIECES = [
  ...'\n \'"`\\#=$:/@?&,%[]{}a1\0\r',
  ...['DATABASE_URL=', '\nA=', '\nDB_HOST=', '\nDB_NAME=', 'export ', '$A', '${A:-', '$(', 'host='],
  ...['postgres://', 'mysql://', 'sqlite:///', 'file:', 'localhost', '/shop', '-h'],
]

test('any .env file gives databases or reasons, and never a host that could pass for a flag', async () => {
  const folder = tempFolder()
  const check = async (text: string) => {
    writeFiles(folder, { '.env': text })
    const { found, notCovered } = await findDatabases(folder, {})
    expect(found.filter(({ connection }: any) => connection.host?.startsWith('-'))).toEqual([])
    expect(JSON.stringify(notCovered)).not.toMatch(/Cannot read|is not a function|call stack/)
  }
  const start = fc.constantFrom('', 'DATABASE_URL=', 'DATABASE_URL=postgres://')
  await fuzz(fc.tuple(start, madeOf(PIECES)), 50, (both) => check(both.join('')))
  await fuzzLong(PIECES, 5, check)
})

test('a URL gives back its parts, and no password moves it to another server', async () => {
  const secret = madeOf([...'a:/@?#&=%,[ é', 'host=', 'localhost'], 6)
  await fuzz(fc.tuple(secret, secret), 300, ([user, password]) => {
    const login = `u${encodeURIComponent(user)}:${encodeURIComponent(password)}`
    const variables = new Variables(new Map(), {})
    expect(serverFromUrl('postgres', `${login}@db.invalid:5/shop`, '/', variables)).toMatchObject({
      ...{ host: 'db.invalid', database: 'shop', user: `u${user}`, password },
    })
  })
})

test.each([
  ['blank lines', { '.env': stretched('DATABASE_URL=file:a.db', '\n') }, 1],
  ['open commands', { '.env': stretched('DATABASE_URL=', '$(') }, 0],
  ['blank schema', { '.env': 'DATABASE_URL=file:a', 'schema.prisma': stretched('', '\n') }, 1],
])('a project with 100 kB of %s is soon read', async (_, files, count) => {
  const folder = tempFolder(files)
  expect((await bounded(() => findDatabases(folder, {}))).found).toHaveLength(count)
})
