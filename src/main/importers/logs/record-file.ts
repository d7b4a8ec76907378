import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import type { LogRecord } from '../types.ts'

/** A listing needs only a log's first lines, so reads start small. */
const FIRST_CHUNK = 32 * 1024
const CHUNK = 1024 ** 2
const LONGEST_LINE = 256 * 1024 ** 2
const [LF, CR] = [10, 13]
const NOTHING = Buffer.alloc(0)

/** The file is no longer what was read of it, plus more. */
export class Rewritten extends Error {}

/** `JSON.parse` takes any depth, but writing a value out again does not. */
const DEEPEST = 200

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false
  if (levels === 0) return true
  if (Array.isArray(value)) return value.some((inner) => isDeeperThan(levels - 1, inner))
  for (const key in value) if (isDeeperThan(levels - 1, (value as LogRecord)[key])) return true
  return false
}

export function parseRecord(line: string): LogRecord | null {
  // Trimming takes a byte order mark too.
  const json = line.trim()
  if (!json.startsWith('{') || !json.endsWith('}')) return null
  try {
    const record = JSON.parse(json) as LogRecord
    // A short line can't be deep enough to do harm, and most lines are short.
    return json.length > 2000 && isDeeperThan(DEEPEST, record) ? null : record
  } catch {
    return null
  }
}

/** PowerShell's `>` makes a copy UTF-16. */
function wideDecoder([first, second, third, fourth]: Buffer): InstanceType<
  typeof TextDecoder
> | null {
  if ((first === 0xff && second === 0xfe) || (first && second === 0 && third && fourth === 0)) {
    return new TextDecoder('utf-16le')
  }
  const isBig = (first === 0xfe && second === 0xff) || (first === 0 && second && third === 0)
  return isBig ? new TextDecoder('utf-16be') : null
}

/** Reads a JSON Lines file that may still be growing. It blocks, and holds no file open. */
export class RecordFile {
  readonly path: string
  bytesRead = 0
  damagedLines = 0
  /** The file ends in part of a line, which waits for the rest. */
  unfinished = false
  #chunk: Buffer = NOTHING
  /** Each chunk is read into this, until the end of the file lets it go. */
  #space: Buffer = NOTHING
  #at = 0
  #pieces: Buffer[] = []
  #piecesLength = 0
  #lineEnd = LF
  #decoder: ReturnType<typeof wideDecoder> = null
  #inode: number | undefined

  constructor(path: string) {
    this.path = path
  }

  /** About how many bytes the lines so far took. */
  get position(): number {
    return this.bytesRead - (this.#chunk.length - this.#at)
  }

  /** Null for a line that is blank or damaged, and undefined at the end. */
  next(): LogRecord | null | undefined {
    for (;;) {
      const start = this.#at
      const end = this.#chunk.indexOf(this.#lineEnd, start)
      if (end >= 0) {
        this.#at = end + 1
        this.unfinished = false
        if (this.#piecesLength === 0) return this.#parse(this.#chunk.toString('utf8', start, end))
        this.#keep(this.#chunk.subarray(start, end))
        const line = this.#kept()
        this.#dropKept()
        return this.#parse(line)
      }
      this.#keep(this.#chunk.subarray(start))
      if (!this.#readChunk()) return this.#lastLine()
    }
  }

  #parse(line: string): LogRecord | null {
    const record = parseRecord(line)
    if (record || !line.trim()) return record
    this.damagedLines++
    // After a power cut, the next record can follow the zeros on the same line.
    return line.includes('\0') ? parseRecord(line.slice(line.lastIndexOf('\0') + 1)) : null
  }

  /** A whole record needs no line end. */
  #lastLine(): LogRecord | undefined {
    const line = this.#kept()
    const record = parseRecord(line)
    this.unfinished = !record && line.trim() !== ''
    if (record) this.#dropKept()
    return record ?? undefined
  }

  #keep(piece: Buffer): void {
    this.#piecesLength += piece.length
    if (this.#piecesLength > LONGEST_LINE) this.#pieces = [Buffer.from('too long')]
    else if (piece.length > 0) this.#pieces.push(Buffer.from(piece))
  }

  #kept(): string {
    return Buffer.concat(this.#pieces).toString()
  }

  #dropKept(): void {
    this.#pieces = []
    this.#piecesLength = 0
  }

  #readChunk(): boolean {
    this.#chunk = NOTHING
    this.#at = 0
    const file = openSync(this.path, 'r')
    try {
      const { size, ino } = fstatSync(file)
      if (size < this.bytesRead || ino !== (this.#inode ??= ino)) throw new Rewritten()
      const wanted = Math.min(size - this.bytesRead, this.bytesRead + FIRST_CHUNK, CHUNK)
      if (wanted === 0 || wanted > this.#space.length) this.#space = Buffer.allocUnsafe(wanted)
      const space = this.#space
      const bytes = space.subarray(0, readSync(file, space, 0, wanted, this.bytesRead))
      const isFirst = this.bytesRead === 0
      // Half a byte order mark doesn't yet tell the encoding.
      if (isFirst && bytes.length === 1 && (bytes[0] ?? 0) >= 0xfe) return false
      if (isFirst) this.#decoder = wideDecoder(bytes)
      this.bytesRead += bytes.length
      const text = this.#decoder?.decode(bytes, { stream: true })
      this.#chunk = text === undefined ? bytes : Buffer.from(text)
      if (isFirst && !this.#chunk.includes(LF) && this.#chunk.includes('}\r{')) this.#lineEnd = CR
      return bytes.length > 0
    } finally {
      closeSync(file)
    }
  }
}

/** The records that are there now. */
export function* recordsOf(path: string): Generator<LogRecord> {
  const file = new RecordFile(path)
  for (let record = file.next(); record !== undefined; record = file.next()) {
    if (record) yield record
  }
}

export function firstRecordOf(path: string): LogRecord | undefined {
  const [first] = recordsOf(path)
  return first
}
