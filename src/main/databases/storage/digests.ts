import { createHash } from 'node:crypto'
import { open } from 'node:fs/promises'
import { EMPTY_DIGEST } from '../engine.ts'
import type { DatabaseEngine } from '../types.ts'

const EDGE_BYTES = 8192

/** The file's SHA-256, after `blank` has had the chance to wipe parts of its two ends. */
async function hashFile(path: string, blank?: (edge: Buffer) => void): Promise<string> {
  const hash = createHash('sha256')
  const file = await open(path)
  try {
    const { size } = await file.stat()
    const tailStart = size < 2 * EDGE_BYTES ? size : size - EDGE_BYTES
    const buffer = Buffer.alloc(1024 ** 2)
    for (let position = 0; position < size;) {
      const end = position < tailStart ? tailStart : size
      const length = Math.min(buffer.length, end - position)
      const { bytesRead } = await file.read(buffer, 0, length, position)
      if (bytesRead === 0) throw new Error(`${path} shrank while it was being read.`)
      const chunk = buffer.subarray(0, bytesRead)
      if (position === 0 || position === tailStart) blank?.(chunk)
      hash.update(chunk)
      position += bytesRead
    }
    return hash.digest('hex')
  } finally {
    await file.close()
  }
}

async function readHead(path: string): Promise<Buffer> {
  const file = await open(path)
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(EDGE_BYTES), 0, EDGE_BYTES, 0)
    return buffer.subarray(0, bytesRead)
  } finally {
    await file.close()
  }
}

export const checksum = (path: string): Promise<string> => hashFile(path)

/** Header fields that change without the contents: journal mode, counters and library version. */
const SQLITE_VOLATILE = [
  [18, 20],
  [24, 28],
  [40, 44],
  [92, 100],
] as const

function sqliteDigest(path: string, head: Buffer): Promise<string> | string {
  const hasNoSchema = head[100] === 0x0d && head.readUInt16BE(103) === 0
  const hasNoVersion = head.readUInt32BE(60) === 0 && head.readUInt32BE(68) === 0
  if (hasNoSchema && hasNoVersion) return EMPTY_DIGEST
  let isHead = true
  return hashFile(path, (edge) => {
    if (isHead) for (const [start, end] of SQLITE_VOLATILE) edge.fill(0, start, end)
    isHead = false
  })
}

/** Equal for equal contents. `path` is a SQLite file, or a server's dump as SQL text. */
export async function digest(engine: DatabaseEngine, path: string): Promise<string> {
  const head = await readHead(path)
  if (engine === 'sqlite') return sqliteDigest(path, head)
  const text = head.toString('latin1')
  if (head.length < EDGE_BYTES && !/CREATE|Name: /.test(text)) return EMPTY_DIGEST
  // PostgreSQL's scripts begin and end with a random key.
  const key = engine === 'postgres' ? /^\\restrict (\w+)/m.exec(text)?.[1] : undefined
  if (!key) return hashFile(path)
  return hashFile(path, (edge) => {
    for (let at = edge.indexOf(key); at !== -1; at = edge.indexOf(key, at)) {
      edge.fill(0, at, at + key.length)
    }
  })
}
