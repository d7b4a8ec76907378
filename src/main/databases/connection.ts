import { realpath } from 'node:fs/promises'
import { isIPv4 } from 'node:net'
import { basename, dirname, isAbsolute, join, relative } from 'node:path'
import { z } from 'zod'
import type { DatabaseRef } from './types.ts'
import { isMissing } from '../../shared/errors.ts'

const sqliteConnection = z.object({ engine: z.literal('sqlite'), file: z.string() })

const serverConnection = z.object({
  engine: z.enum(['postgres', 'mysql']),
  /** A name, an address, the path of a Unix socket, or '' for PostgreSQL's usual socket. */
  host: z.string(),
  port: z.number(),
  database: z.string(),
  user: z.string(),
  password: z.string(),
  tls: z.object({
    /** As libpq's `sslmode`. */
    mode: z.string().optional(),
    ca: z.string().optional(),
    cert: z.string().optional(),
    key: z.string().optional(),
  }),
})

export const connectionSchema = z.union([sqliteConnection, serverConnection])

export type SqliteConnection = z.infer<typeof sqliteConnection>
/** Holds the password, so it never leaves this folder's code. */
export type ServerConnection = z.infer<typeof serverConnection>
export type Connection = SqliteConnection | ServerConnection

export const isSocket = (host: string): boolean => host.startsWith('/')

const LOCALHOST = ['localhost', '127.0.0.1', '::1']

/** Judged by the name alone: a look-up would be traffic, and its answer can change. */
export function isLocal(connection: Connection): boolean {
  if (connection.engine === 'sqlite') return true
  const { host } = connection
  // Google's proxy puts sockets for servers elsewhere in a folder of this name.
  if (isSocket(host)) return !host.includes('/cloudsql/')
  return host === '' || LOCALHOST.includes(host) || (isIPv4(host) && host.startsWith('127.'))
}

function addressOf({ engine, host, port }: ServerConnection): string {
  if (host === '') return `the local socket:${port}`
  if (LOCALHOST.includes(host)) return `localhost:${port}`
  if (isSocket(host) && engine === 'mysql') return host
  return host.includes(':') && !isSocket(host) ? `[${host}]:${port}` : `${host}:${port}`
}

export function keyOf(connection: Connection): string {
  if (connection.engine === 'sqlite') return `sqlite:${connection.file}`
  return `${connection.engine}:${addressOf(connection)}/${encodeURIComponent(connection.database)}`
}

export function refOf(connection: Connection, folder: string): DatabaseRef {
  const ref = { engine: connection.engine, key: keyOf(connection), local: isLocal(connection) }
  if (connection.engine !== 'sqlite') {
    return { ...ref, file: null, label: `${connection.database} on ${addressOf(connection)}` }
  }
  const { file } = connection
  const inside = relative(folder, file)
  return { ...ref, file, label: /^\.\.[\\/]/.test(inside) || isAbsolute(inside) ? file : inside }
}

/** The real path of a file that may not exist yet. */
export async function realPathOf(path: string): Promise<string> {
  try {
    return await realpath(path)
  } catch (error) {
    if (!isMissing(error) || dirname(path) === path) throw error
    return join(await realPathOf(dirname(path)), basename(path))
  }
}
