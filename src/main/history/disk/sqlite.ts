import { createHash } from 'node:crypto'
import { setTimeout } from 'node:timers/promises'
import Database from 'better-sqlite3'
import { codeOf, hasCode } from '../../../shared/errors.ts'
import { fs, lstatOrNull, readOrNull, removeFile, unlessMissing } from './fs.ts'
import type { StoreDir } from './objects/store-dir.ts'

export const SIDECARS = ['-wal', '-shm', '-journal']
const HEADER = Buffer.from('SQLite format 3\0')
const FORMAT_VERSIONS = [18, 20] as const
/** The journal mode and the counters, which a backup rewrites though the contents are equal. */
const BOOKKEEPING = [FORMAT_VERSIONS, [24, 28], [40, 44], [92, 100]] as const
const LOCK_WAIT_MS = 5000
const ALL_PAGES = 0x7fffffff

export const hasDatabaseHeader = (content: Buffer): boolean =>
  content[0] === HEADER[0] && content.subarray(0, HEADER.length).equals(HEADER)

/** better-sqlite3 takes only text paths, and trims them. */
export const isOpenable = (path: string | Buffer): path is string =>
  typeof path === 'string' && path === path.trim()

/** Equal for two copies of a database with the same pages. */
export function databaseDigest(content: Buffer): string {
  const header = Buffer.from(content.subarray(0, 100))
  for (const [start, end] of BOOKKEEPING) header.fill(0, start, end)
  return createHash('sha1').update(header).update(content.subarray(100)).digest('hex')
}

const isDamaged = (error: unknown): boolean => /^SQLITE_(NOTADB|CORRUPT)/.test(codeOf(error) ?? '')
const isSqliteError = (error: unknown): boolean => codeOf(error)?.startsWith('SQLITE_') ?? false

function takeReadLock(database: Database.Database): void {
  database.exec('BEGIN; SELECT count(*) FROM sqlite_master')
}

/** False for a file that only begins like a database; that is saved as the bytes it is. */
export function isSoundDatabase(content: Buffer): boolean {
  if (!hasDatabaseHeader(content) || content.length < 512) return false
  // SQLite won't open an image in memory that says it has a WAL.
  const database = new Database(Buffer.from(content).fill(1, ...FORMAT_VERSIONS))
  try {
    takeReadLock(database)
    return true
  } catch (error) {
    if (isSqliteError(error)) return false
    throw error
  } finally {
    database.close()
  }
}

/** In one step: small steps start again at every write, and never finish beside a live writer. */
async function backUp(source: Database.Database, destination: string): Promise<void> {
  const deadline = Date.now() + LOCK_WAIT_MS
  const progress = (): number => {
    if (Date.now() < deadline) return ALL_PAGES
    throw Object.assign(new Error('another program keeps the database locked'), { code: 'EBUSY' })
  }
  // A backup that meets a lock at its first step reports success, with no pages.
  while ((await source.backup(destination, { progress })).totalPages === 0) {
    progress()
    await setTimeout(10)
  }
}

async function withScratchFile<T>(dir: StoreDir, use: (path: string) => Promise<T>): Promise<T> {
  const path = dir.tempFile()
  try {
    return await use(path)
  } finally {
    for (const ending of ['', ...SIDECARS]) removeFile(path + ending)
  }
}

async function withDatabase<T>(
  path: string,
  readonly: boolean,
  use: (database: Database.Database) => T | Promise<T>,
): Promise<T> {
  const database = new Database(path, { readonly, fileMustExist: true, timeout: 1000 })
  try {
    return await use(database)
  } finally {
    database.close()
  }
}

function readThroughBackup(path: string, readonly: boolean, dir: StoreDir): Promise<Buffer> {
  return withScratchFile(dir, async (copy) => {
    await withDatabase(path, readonly, (source) => {
      takeReadLock(source)
      return backUp(source, copy)
    })
    return fs.readFileSync(copy)
  })
}

const stampsOf = (path: string): string =>
  ['', '-wal', '-journal']
    .map((ending) => lstatOrNull(path + ending))
    .map((stat) => stat && `${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}`)
    .join()

/** Reads the files without SQLite and replays any log on a copy. Null if they changed meanwhile. */
async function readUnopened(path: string, dir: StoreDir): Promise<Buffer | null> {
  const stamps = stampsOf(path)
  const content = fs.readFileSync(path)
  const logs = ['-wal', '-journal'].flatMap((ending) => {
    const log = readOrNull(path + ending)
    return log?.length ? [{ ending, log }] : []
  })
  if (stampsOf(path) !== stamps) return null
  if (logs.length === 0) return content
  return withScratchFile(dir, async (copy) => {
    fs.writeFileSync(copy, content)
    for (const { ending, log } of logs) fs.writeFileSync(copy + ending, log)
    try {
      return await readThroughBackup(copy, false, dir)
    } catch (error) {
      if (isDamaged(error)) return content
      throw error
    }
  })
}

export function firstBytes(path: string | Buffer, length: number): Buffer {
  const fd = unlessMissing(() => fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK))
  if (fd === null) return Buffer.alloc(0)
  try {
    const bytes = Buffer.alloc(length)
    return bytes.subarray(0, fs.readSync(fd, bytes))
  } finally {
    fs.closeSync(fd)
  }
}

/** Null where opening the database would create files beside it. */
async function readOpened(path: string, dir: StoreDir): Promise<Buffer | null> {
  const [wal, shm] = [lstatOrNull(`${path}-wal`), lstatOrNull(`${path}-shm`)]
  if (wal?.size && shm) return readThroughBackup(path, true, dir)
  if (wal || firstBytes(path, 20)[FORMAT_VERSIONS[0]] !== 1) return null
  return withDatabase(path, true, (database) => {
    takeReadLock(database)
    // Closing this descriptor drops the lock, but only once everything has been read.
    return fs.readFileSync(path)
  })
}

/** A consistent image of a database: its very bytes, unless a log holds part of its contents. */
export async function readDatabase(path: string, dir: StoreDir): Promise<Buffer> {
  for (const deadline = Date.now() + LOCK_WAIT_MS; Date.now() < deadline; await setTimeout(20)) {
    const opened = await readOpened(path, dir).catch((error: unknown) => {
      // Locked, damaged or left mid-transaction: a copy of its files can still be read.
      if (isSqliteError(error) || hasCode(error, 'EBUSY')) return null
      throw error
    })
    const content = opened ?? (await readUnopened(path, dir))
    if (content) return content
  }
  throw new Error('another program keeps the database locked, and is writing to it')
}

/** Replaces the contents in one transaction, so that open connections see them. */
export function loadDatabase(path: string, content: Buffer, dir: StoreDir): Promise<void> {
  return withScratchFile(dir, (copy) => {
    fs.writeFileSync(copy, content)
    return withDatabase(copy, false, (source) => backUp(source, path))
  })
}
