import type { DatabaseEngine } from '../types.ts'

/** Reads a URL scheme or a driver's name: `postgresql+psycopg`, `pdo_mysql`, `better-sqlite3`. */
export function engineNamed(name: string): DatabaseEngine {
  const bare = name
    .toLowerCase()
    .replace(/\+.*/, '')
    .replace(/^(django\..*\.|pdo[_-]|better[_-])/, '')
  if (/^(postgres|postgresql|postgresql_psycopg2|postgis|pgsql|psql|pg)$/.test(bare)) {
    return 'postgres'
  }
  if (/^(mysql|mysql2|mysqli|mariadb|trilogy)$/.test(bare)) return 'mysql'
  if (/^(sqlite|sqlite3|file)$/.test(bare)) return 'sqlite'
  const shown = /^[\w+.-]{1,40}$/.test(name) ? `"${name}"` : 'this engine'
  throw new Error(`Belay saves SQLite, PostgreSQL, MySQL and MariaDB, but not ${shown}.`)
}

export const looksLikeSqliteFile = (path: string): boolean => /\.(db3?|sqlite3?)$/i.test(path)
