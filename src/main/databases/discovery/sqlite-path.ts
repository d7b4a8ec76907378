import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { dirname, isAbsolute, join, resolve, sep } from 'node:path'
import { unescape } from 'node:querystring'
import { realPathOf, type SqliteConnection } from '../connection.ts'
import { readSettingsFile } from './env-files.ts'

export async function sqliteFile(base: string, path: string): Promise<SqliteConnection> {
  if (path === '' || path.endsWith(':memory:')) {
    throw new Error('It is a SQLite database in memory, with no file to save.')
  }
  return { engine: 'sqlite', file: await realPathOf(resolve(base, path.replaceAll('\\', '/'))) }
}

async function prismaSchemaFiles(folder: string): Promise<string[]> {
  const places = ['prisma/schema.prisma', 'schema.prisma', 'prisma/schema']
  for (const config of ['package.json', 'prisma.config.ts']) {
    const text = await readSettingsFile(join(folder, config))
    const named = /\bschema"?\s*:\s*["']([^"']{0,255}prisma[^"'\s]{0,255})["']/.exec(
      text ?? '',
    )?.[1]
    if (named) places.unshift(named)
  }
  const place = places.map((path) => resolve(folder, path)).find((path) => existsSync(path))
  if (!place) return []
  if (place.endsWith('.prisma')) return [place]
  const names = await readdir(place)
  return names.filter((name) => name.endsWith('.prisma')).map((name) => join(place, name))
}

/** Prisma reads a path from beside the schema that names the variable; other tools, from the project. */
async function baseOfFileUrl(folder: string, variable: string): Promise<string> {
  for (const file of await prismaSchemaFiles(folder)) {
    const schema = (await readSettingsFile(file)) ?? ''
    const used = [...schema.matchAll(/^[ \t]*url\s*=\s*env\(\s*"(\w+)"/gm)]
    if (used.some(([, name]) => name === variable)) return dirname(file)
  }
  return folder
}

/** `sqlite:///a/b.db` is relative for SQLAlchemy and Django, and absolute for Rails and Sequelize. */
function afterThreeSlashes(folder: string, path: string): string {
  if (isAbsolute(path)) return path
  const absolute = `/${path}`
  // Flask keeps relative files in `instance`.
  const existing = [path, join('instance', path)].find((at) => existsSync(join(folder, at)))
  return existing ?? (absolute.startsWith(folder + sep) || existsSync(absolute) ? absolute : path)
}

/** Reads what follows `file:` or `sqlite:`. */
export async function sqliteFromUrl(
  scheme: string,
  rest: string,
  folder: string,
  variable: string,
): Promise<SqliteConnection> {
  const [location = '', query = ''] = rest.split('?')
  if (/(^|&)mode=memory/.test(query)) return sqliteFile(folder, ':memory:')
  const path = unescape(
    location.replace('%kernel.project_dir%', '.').replace('%kernel.environment%', 'dev'),
  )
  const withoutSlashes = path.replace(/^\/\/(\/(?=[a-z]:))?/i, '')
  if (scheme.toLowerCase() === 'file') {
    return sqliteFile(await baseOfFileUrl(folder, variable), withoutSlashes)
  }
  const isThreeSlashes = path.startsWith('///') && path.length > 3
  return sqliteFile(
    folder,
    isThreeSlashes ? afterThreeSlashes(folder, path.slice(3)) : withoutSlashes,
  )
}
