import type { Connection } from '../connection.ts'
import { engineNamed, looksLikeSqliteFile } from './engine-names.ts'
import { serverFromUrl } from './server-url.ts'
import { sqliteFile, sqliteFromUrl } from './sqlite-path.ts'
import type { Variables } from './variables.ts'

const URL_VARIABLE =
  /(^|_)(DATABASE|DB|POSTGRES(QL|_PRISMA)?|PG|MYSQL|MARIADB|SQLITE|MONGO(DB)?|MSSQL)_(URL|URI|DSN|CONNECTION_STRING)$/
const OTHER_NAMES = /^(DIRECT_URL|DB_FILE_NAME|SQLITE_(DATABASE|DB|DB_PATH|PATH|FILE))$/
const NOT_FOR_DEVELOPMENT = /(^|_)(TEST|TESTING|E2E|SHADOW|PROD|PRODUCTION|LIVE|STAGING|REPLICA)_/

export function isUrlVariable(name: string): boolean {
  return (URL_VARIABLE.test(name) || OTHER_NAMES.test(name)) && !NOT_FOR_DEVELOPMENT.test(name)
}

export async function fromUrlVariable(
  name: string,
  variables: Variables,
  folder: string,
): Promise<Connection | null> {
  const value = variables.get(name).trim()
  if (!value) return null
  const [, scheme, rest = ''] = /^(?:jdbc:)?([a-z][\w+.-]+):(.*)$/is.exec(value) ?? []
  if (!scheme) {
    const isPath = looksLikeSqliteFile(value) || value === ':memory:' || name.includes('SQLITE')
    if (isPath) return sqliteFile(folder, value)
  }
  // Without `//`, the word before the colon may be a user's name rather than an engine's.
  if (!scheme || !(rest.startsWith('//') || /^(file|sqlite)/i.test(scheme))) {
    throw new Error('It is neither a database URL nor the path of a SQLite file.')
  }
  const engine = engineNamed(scheme)
  return engine === 'sqlite'
    ? sqliteFromUrl(scheme, rest, folder, name)
    : serverFromUrl(engine, rest.slice(2), folder, variables)
}
