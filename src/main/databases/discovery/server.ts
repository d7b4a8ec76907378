import { isIPv6 } from 'node:net'
import { posix } from 'node:path'
import { isSocket, type ServerConnection } from '../connection.ts'

export interface ServerParts {
  host: string
  port: string
  database: string
  user: string
  password: string
  tls: ServerConnection['tls']
}

const DEFAULT_PORTS = { postgres: '5432', mysql: '3306' }

const TLS_MODES: Record<string, string> = {
  disable: 'disable',
  disabled: 'disable',
  false: 'disable',
  '0': 'disable',
  allow: 'allow',
  prefer: 'prefer',
  preferred: 'prefer',
  'verify-ca': 'verify-ca',
  'verify-full': 'verify-full',
  'verify-identity': 'verify-full',
  strict: 'verify-full',
}

/** Any other spelling (`true`, `required`, `no-verify`) asks for encryption. */
export function tlsModeOf(text: string): string | undefined {
  if (!text) return undefined
  const name = text.toLowerCase().replace('_', '-')
  return Object.hasOwn(TLS_MODES, name) ? TLS_MODES[name] : 'require'
}

function checkedHost(engine: ServerConnection['engine'], text: string): string {
  if (text.includes(',')) {
    throw new Error('It names several servers, so a restore could reach the wrong one.')
  }
  if (isSocket(text)) return posix.normalize(text).replace(/(.)\/$/, '$1')
  const host = text.toLowerCase().replace(/^\[(.*)\]$/, '$1')
  if (host === '') return engine === 'mysql' ? 'localhost' : ''
  if (host === '0.0.0.0') return '127.0.0.1'
  if (!isIPv6(host) && !/^\w[\w.-]*$/.test(host)) throw new Error('Its host name is not valid.')
  return host
}

/** The tools get these checked parts and nothing else, so they go exactly where the parts say. */
export function serverConnection(
  engine: ServerConnection['engine'],
  parts: ServerParts,
): ServerConnection {
  const [, hostAlone, portInHost] = /^([\w.-]+|\[.*\]):(\d+)$/.exec(parts.host.trim()) ?? []
  const host = checkedHost(engine, hostAlone ?? parts.host.trim())
  const portText = portInHost ?? (parts.port.trim() || DEFAULT_PORTS[engine])
  const port = Number(portText)
  if (!/^\d+$/.test(portText) || port < 1 || port > 65535) {
    throw new Error('Its port is not a number from 1 to 65535.')
  }
  const database = parts.database || (engine === 'postgres' ? parts.user : '')
  if (!database) throw new Error('It names no database.')
  if (/^-|=|:\/\/|\p{Cc}/u.test(database)) {
    throw new Error('Its database name looks like an option or a connection string.')
  }
  if (engine === 'mysql' && /^(mysql|sys|(information|performance)_schema)$/i.test(database)) {
    throw new Error("It is one of the server's own databases.")
  }
  if (/\0/.test(parts.user + parts.password + host)) throw new Error('It holds a NUL character.')
  return { ...parts, engine, host, port, database }
}
