import type { Connection } from '../connection.ts'
import type { DatabaseEngine } from '../types.ts'
import { engineNamed, looksLikeSqliteFile } from './engine-names.ts'
import { serverConnection, tlsModeOf } from './server.ts'
import { sqliteFile } from './sqlite-path.ts'
import type { Variables } from './variables.ts'

/** Variables that describe one database between them, such as DB_HOST and DB_DATABASE. */
export interface Family {
  label: string
  prefixes: string[]
  engine?: DatabaseEngine
}

export const FAMILIES: Family[] = [
  { label: 'DB_*', prefixes: ['DB_', 'DATABASE_'] },
  { label: 'PG*', prefixes: ['PG', 'PG_'], engine: 'postgres' },
  { label: 'POSTGRES_*', prefixes: ['POSTGRES_', 'POSTGRESQL_'], engine: 'postgres' },
  { label: 'MYSQL_*', prefixes: ['MYSQL_', 'MARIADB_'], engine: 'mysql' },
]

const ENGINE_DATABASE_VARIABLE = /^(PG|POSTGRES|MYSQL|MARIADB)\w*(DB|DATABASE|DB_NAME)$/
const LARAVEL_DEFAULT_FILE = 'database/database.sqlite'

function guessEngine(database: string, port: string): DatabaseEngine {
  if (looksLikeSqliteFile(database)) return 'sqlite'
  if (port === '5432') return 'postgres'
  if (port === '3306') return 'mysql'
  throw new Error(
    'It does not say which engine it is. Set DB_CONNECTION to pgsql, mysql or sqlite.',
  )
}

export async function fromFamily(
  family: Family,
  variables: Variables,
  folder: string,
): Promise<Connection | null> {
  const get = (...suffixes: string[]): string => {
    const names = suffixes.flatMap((suffix) => family.prefixes.map((prefix) => prefix + suffix))
    const value = variables.get(...names)
    // Laravel's way to write "none".
    return value === 'null' ? '' : value
  }
  const driver = get('CONNECTION', 'CLIENT', 'DIALECT', 'ENGINE', 'DRIVER', 'ADAPTER', 'TYPE')
  const named = family.engine ?? (driver ? engineNamed(driver) : undefined)
  const file = get('FILENAME', 'FILE', 'PATH', 'STORAGE')
  const database = get('DATABASE', 'DB', 'DB_NAME', 'NAME')
  if (named === 'sqlite') return sqliteFile(folder, file || database || LARAVEL_DEFAULT_FILE)
  if (!named && looksLikeSqliteFile(file)) return sqliteFile(folder, file)
  // AdonisJS names the engine in DB_CONNECTION, and the database in that engine's own variables.
  const namedElsewhere = variables.names.some((name) => ENGINE_DATABASE_VARIABLE.test(name))
  if (!database && (!driver || namedElsewhere)) return null

  const port = get('PORT', 'TCP_PORT')
  const engine = named ?? guessEngine(database, port)
  if (engine === 'sqlite') return sqliteFile(folder, database)
  const user = get('USERNAME', 'USER')
  const password = get('PASSWORD', 'PASS', 'PWD')
  // The official container images make these users when no other is named.
  const usualUser = engine === 'mysql' ? 'root' : family.label === 'POSTGRES_*' ? 'postgres' : ''
  const usualHost = family.label === 'PG*' ? '' : 'localhost'
  return serverConnection(engine, {
    host: get('HOSTADDR', 'SOCKET', 'UNIX_PORT', 'HOST', 'HOSTNAME', 'SERVER') || usualHost,
    port,
    database,
    user: user || usualUser,
    password: (user === '' || user === 'root' ? get('ROOT_PASSWORD') : '') || password,
    tls: { mode: tlsModeOf(get('SSLMODE', 'SSL_MODE', 'SSL')) },
  })
}
