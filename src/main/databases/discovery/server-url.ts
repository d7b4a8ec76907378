import { resolve } from 'node:path'
import { unescape } from 'node:querystring'
import type { ServerConnection } from '../connection.ts'
import { serverConnection, tlsModeOf } from './server.ts'
import type { Variables } from './variables.ts'

const HOST = String.raw`(?:\[[\da-f:.]+\]|[\w.%-]*)(?::\d*)?`
const LOCATION = new RegExp(
  String.raw`^(${HOST}(?:,${HOST})*)(?:/([^?@]*))?(?:\?([\w.-]+=.*)?)?$`,
  'i',
)

/** `URL` rejects several hosts, a user with no host, and a password with a raw `/` or `#`. */
function split(rest: string): { login: string; address: string; path: string; query: string } {
  const starts = [0, ...[...rest.matchAll(/@/g)].map(({ index }) => index + 1)]
  for (const start of starts) {
    const match = LOCATION.exec(rest.slice(start))
    if (!match) continue
    const [, address = '', path = '', query = ''] = match
    return { login: rest.slice(0, Math.max(0, start - 1)), address, path, query }
  }
  throw new Error('It is not a valid URL. If the password holds a "#", put the value in quotes.')
}

function parametersOf(query: string): (...names: string[]) => string {
  const values = new Map<string, string>()
  for (const pair of query.split('&')) {
    const [name = '', ...value] = pair.split('=')
    values.set(unescape(name).toLowerCase().replace(/[_-]/g, ''), unescape(value.join('=')))
  }
  return (...names) => names.map((name) => values.get(name)).find(Boolean) ?? ''
}

/**
 * Reads what follows `scheme://`. Parameters that don't say where or how to connect, such as
 * Prisma's `schema`, are dropped.
 */
export function serverFromUrl(
  engine: ServerConnection['engine'],
  rest: string,
  folder: string,
  variables: Variables,
): ServerConnection {
  const { login, address, path, query } = split(rest)
  const parameter = parametersOf(query)
  if (parameter('service', 'readdefaultfile')) {
    throw new Error('It takes its server from a service or option file, which Belay does not read.')
  }
  const [user = '', ...password] = login.split(':')
  const [, host = '', port = ''] = /^(.*?)(?::(\d*))?$/.exec(address) ?? []
  // PostgreSQL's drivers fill a URL's gaps from these variables.
  const gap = (name: string): string => (engine === 'postgres' ? variables.get(name) : '')
  const file = (...names: string[]): string | undefined =>
    parameter(...names) ? resolve(folder, parameter(...names)) : undefined
  return serverConnection(engine, {
    host:
      parameter('hostaddr') ||
      gap('PGHOSTADDR') ||
      parameter('socket', 'unixsocket', 'socketpath', 'host').replace(/^\((.*)\)$/, '$1') ||
      unescape(host) ||
      gap('PGHOST'),
    port: parameter('port') || port || gap('PGPORT'),
    database: parameter('dbname', 'database') || unescape(path) || gap('PGDATABASE'),
    user: parameter('user', 'username') || unescape(user) || gap('PGUSER'),
    password: parameter('password') || unescape(password.join(':')) || gap('PGPASSWORD'),
    tls: {
      mode: tlsModeOf(parameter('sslmode', 'sslaccept', 'ssl', 'tls') || gap('PGSSLMODE')),
      ca: parameter('sslrootcert') === 'system' ? 'system' : file('sslrootcert', 'sslca'),
      cert: file('sslcert'),
      key: file('sslkey'),
    },
  })
}
