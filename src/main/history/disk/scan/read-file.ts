import type { Stats } from 'node:fs'
import { codeOf, hasCode, messageOf } from '../../../../shared/errors.ts'
import { fs, lstatOrNull, unlessMissing } from '../fs.ts'
import { MAX_FILE_BYTES } from '../limits.ts'
import { oidOf } from '../objects/format.ts'
import type { StoreDir } from '../objects/store-dir.ts'
import { onDisk } from '../paths.ts'
import { hasDatabaseHeader, isOpenable, isSoundDatabase, readDatabase } from '../sqlite.ts'
import type { Entry, StoredPath } from '../types.ts'
import { stampOf, type Stamp } from './stamps.ts'

/** What a path held. A `database` has no id yet, as only `readWholeFile` can read one. */
export interface Reading {
  kind: Exclude<Entry['kind'], 'folder'> | 'too-large' | 'gone'
  oid: string
  permissions: number
  stamp: Stamp | null
}

export interface WithContent {
  reading: Reading
  content: Buffer
}

const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants
const NOTHING = Buffer.alloc(0)
const GONE: WithContent = {
  reading: { kind: 'gone', oid: '', permissions: 0, stamp: null },
  content: NOTHING,
}

export const LINK_PERMISSIONS = 0o777

export function unreadable(path: StoredPath, cause: unknown): Error {
  const why = hasCode(cause, 'EACCES', 'EPERM')
    ? 'permission denied. Make it readable, or list it in .gitignore'
    : messageOf(cause)
  const error = new Error(`${path || 'The folder'} can't be read: ${why}.`, { cause })
  return Object.assign(error, { code: codeOf(cause) })
}

function found(kind: Reading['kind'], stat: Stats, stamp: Stamp, content?: Buffer): WithContent {
  const permissions = kind === 'symlink' ? LINK_PERMISSIONS : stat.mode & 0o7777
  const oid = content ? oidOf('blob', content) : ''
  return { reading: { kind, oid, permissions, stamp }, content: content ?? NOTHING }
}

export const tooLarge = (stat: Stats): WithContent => found('too-large', stat, stampOf(stat))

function readLink(path: string | Buffer): WithContent {
  const stat = lstatOrNull(path)
  if (!stat?.isSymbolicLink()) return GONE
  return found('symlink', stat, stampOf(stat), fs.readlinkSync(path, 'buffer'))
}

function read(path: string | Buffer, allocate: (size: number) => Buffer): WithContent {
  if (process.platform === 'win32' && lstatOrNull(path)?.isSymbolicLink()) return readLink(path)
  let fd: number
  try {
    fd = fs.openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK)
  } catch (error) {
    if (hasCode(error, 'ELOOP', 'EMLINK')) return readLink(path)
    throw error
  }
  try {
    // The stamp comes first, so that a write during the read is noticed next time.
    const stat = fs.fstatSync(fd)
    const stamp = stampOf(stat)
    if (!stat.isFile()) return GONE
    if (stat.size > MAX_FILE_BYTES) return tooLarge(stat)
    const buffer = allocate(stat.size)
    let length = 0
    for (let got = 1; got > 0 && length < stat.size; length += got) {
      got = fs.readSync(fd, buffer, length, stat.size - length, length)
    }
    const content = buffer.subarray(0, length)
    const isDatabase = hasDatabaseHeader(content) && isOpenable(path)
    return isDatabase ? found('database', stat, stamp) : found('file', stat, stamp, content)
  } finally {
    fs.closeSync(fd)
  }
}

/** Never follows a link at the end of the path. `allocate` may hand out one buffer every time. */
export function readFile(
  folder: string,
  path: StoredPath,
  allocate: (size: number) => Buffer = (size) => Buffer.allocUnsafe(size),
): WithContent {
  try {
    return unlessMissing(() => read(onDisk(folder, path), allocate)) ?? GONE
  } catch (error) {
    throw unreadable(path, error)
  }
}

/** Reads a database too. Nothing else may have the file open in this process meanwhile. */
export async function readWholeFile(
  folder: string,
  path: StoredPath,
  dir: StoreDir,
): Promise<WithContent> {
  const first = readFile(folder, path)
  if (first.reading.kind !== 'database') return first
  try {
    const content = await readDatabase(`${folder}/${path}`, dir)
    if (content.length > MAX_FILE_BYTES) {
      return { reading: { ...first.reading, kind: 'too-large' }, content: NOTHING }
    }
    const kind = isSoundDatabase(content) ? 'database' : 'file'
    return { reading: { ...first.reading, kind, oid: oidOf('blob', content) }, content }
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return GONE
    throw unreadable(path, error)
  }
}

export const entryOf = ({ kind, oid, permissions }: Reading): Entry | null =>
  kind === 'gone' || kind === 'too-large' ? null : { kind, oid, permissions }
