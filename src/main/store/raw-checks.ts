// Damage that SQLite would pass over in silence, and then write over.
import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from 'node:fs'
import { storesFolderOf } from './side-files.ts'

export const MAGIC = 'SQLite format 3\0'
const WAL_HEADER = 32
const FRAME_HEADER = 24
/** A log is normally 4 MB at most, and is there only after a crash. */
const MOST_WAL_BYTES = 64_000_000

type Sums = [number, number]

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0

/** Only while this process has no connection to it: closing a file drops all locks on it. */
function readStart(path: string, bytes: number): Buffer {
  const start = Buffer.alloc(Math.min(bytes, sizeOf(path)))
  if (start.length === 0) return start
  const descriptor = openSync(path, 'r')
  try {
    return start.subarray(0, readSync(descriptor, start))
  } finally {
    closeSync(descriptor)
  }
}

/** The checksums are those of https://sqlite.org/fileformat2.html#walformat. */
function isLogBroken(log: Buffer): boolean {
  if (log.length <= WAL_HEADER) return false
  const view = new DataView(log.buffer, log.byteOffset, log.length)
  const isLittle = view.getUint32(0) % 2 === 0
  const sumsAt = (at: number): Sums => [view.getUint32(at), view.getUint32(at + 4)]
  const sum = ([a, b]: Sums, from: number, bytes: number): Sums => {
    for (let at = from; at < from + bytes; at += 8) {
      a = (a + view.getUint32(at, isLittle) + b) >>> 0
      b = (b + view.getUint32(at + 4, isLittle) + a) >>> 0
    }
    return [a, b]
  }
  const same = (a: Sums, b: Sums): boolean => a[0] === b[0] && a[1] === b[1]
  if (view.getUint32(0) >>> 1 !== 0x377f0682 >>> 1) return true
  if (!same(sum([0, 0], 0, 24), sumsAt(24))) return true

  const page = view.getUint32(8)
  let before = sumsAt(24)
  let hasBroken = false
  let lostCommits = 0
  for (let at = WAL_HEADER; at + FRAME_HEADER + page <= log.length; at += FRAME_HEADER + page) {
    const isSound =
      same(sumsAt(at + 8), sumsAt(16)) &&
      same(sum(sum(before, at, 8), at + FRAME_HEADER, page), sumsAt(at + 16))
    if (isSound && hasBroken && view.getUint32(at + 4) > 0) lostCommits++
    hasBroken ||= !isSound
    before = sumsAt(at + 16)
  }
  // A crash tears the last transaction alone.
  return lostCommits > 1
}

/** Says how the file or its log is damaged, if their first bytes show that. */
export function plainDamage(file: string): string | null {
  const header = readStart(file, 100)
  const log = readStart(`${file}-wal`, MOST_WAL_BYTES)
  if (header.length === 0) {
    const stores = storesFolderOf(file)
    const wasUsed = log.length > 0 || (existsSync(stores) && readdirSync(stores).some(isId))
    if (!wasUsed) return null
    return `it is ${existsSync(file) ? 'empty' : 'missing'}, though this data folder has been used`
  }
  if (header.length < 100 || header.toString('latin1', 0, 16) !== MAGIC) {
    return 'its start is damaged, so it is not a database'
  }
  // While there is a log, that may hold the pages which the file lacks.
  if (log.length === 0 && sizeOf(file) < header.readUInt16BE(16) * header.readUInt32BE(28)) {
    return 'its end is missing'
  }
  return isLogBroken(log) ? 'the log of its latest changes is broken' : null
}

export const isId = (name: string): boolean => /^[\da-f]{8}-[\da-f-]{27}$/.test(name)
