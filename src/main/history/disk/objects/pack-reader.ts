import { inflateSync } from 'node:zlib'
import { fs } from '../fs.ts'
import { PACK_TYPES, type GitObject } from './format.ts'

const FANOUT = 8
const OIDS = FANOUT + 256 * 4
const OFFSET_DELTA = 6
const OID_DELTA = 7

class Cursor {
  readonly bytes: Buffer
  at = 0

  constructor(bytes: Buffer) {
    this.bytes = bytes
  }

  byte(): number {
    return this.bytes.readUInt8(this.at++)
  }

  /** Seven bits a byte, lowest first. */
  size(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.byte()
      value += (byte & 0x7f) * scale
      if (byte < 0x80) return value
    }
  }

  /** Seven bits a byte, highest first, each further byte counting from one. */
  distance(): number {
    for (let value = -1; ;) {
      const byte = this.byte()
      value = (value + 1) * 128 + (byte & 0x7f)
      if (byte < 0x80) return value
    }
  }

  /** A little-endian number of which only the bytes flagged in `present` are stored. */
  sparse(present: number): number {
    let value = 0
    for (let index = 0; present >> index; index++) {
      if ((present >> index) & 1) value += this.byte() * 256 ** index
    }
    return value
  }
}

function applyDelta(base: Buffer, delta: Buffer): Buffer {
  const cursor = new Cursor(delta)
  cursor.size()
  const result = Buffer.alloc(cursor.size())
  for (let written = 0; cursor.at < delta.length;) {
    const command = cursor.byte()
    if (command & 0x80) {
      const start = cursor.sparse(command & 0x0f)
      const length = cursor.sparse((command >> 4) & 0x07) || 0x10000
      written += base.copy(result, written, start, start + length)
    } else {
      written += delta.copy(result, written, cursor.at, (cursor.at += command))
    }
  }
  return result
}

/** Reads single objects from a pack without loading it, and without the git program. */
export class Pack {
  /** The path of both files, without `.pack` or `.idx`. */
  readonly stem: string
  readonly count: number
  readonly #index: Buffer

  constructor(stem: string) {
    this.stem = stem
    this.#index = fs.readFileSync(`${stem}.idx`)
    this.count = this.#index.length >= OIDS ? this.#index.readUInt32BE(OIDS - 4) : 0
    // An index that was cut short offers nothing, so its objects are saved afresh.
    if (this.#index.length < OIDS + this.count * 28 + 40) this.count = 0
  }

  oids(): string[] {
    return Array.from({ length: this.count }, (_, position) => this.#oidAt(position))
  }

  has(oid: string): boolean {
    return this.#positionOf(oid) !== -1
  }

  read(oid: string): GitObject {
    const fd = fs.openSync(`${this.stem}.pack`, 'r')
    try {
      return this.#readAt(fd, this.#offsetOf(oid))
    } finally {
      fs.closeSync(fd)
    }
  }

  #oidAt(position: number): string {
    return this.#index.toString('hex', OIDS + position * 20, OIDS + position * 20 + 20)
  }

  #positionOf(oid: string): number {
    if (this.count === 0) return -1
    const prefix = parseInt(oid.slice(0, 8), 16)
    const first = prefix >>> 24
    let low = first === 0 ? 0 : this.#index.readUInt32BE(FANOUT + (first - 1) * 4)
    let high = this.#index.readUInt32BE(FANOUT + first * 4)
    while (low < high) {
      const middle = (low + high) >>> 1
      const found = this.#index.readUInt32BE(OIDS + middle * 20)
      const whole = found === prefix ? this.#oidAt(middle) : null
      if (whole === oid) return middle
      if (whole === null ? found < prefix : whole < oid) low = middle + 1
      else high = middle
    }
    return -1
  }

  #offsetOf(oid: string): number {
    const position = this.#positionOf(oid)
    if (position === -1) throw new Error(`its pack lacks ${oid}`)
    const offsets = OIDS + this.count * 24
    const offset = this.#index.readUInt32BE(offsets + position * 4)
    if (offset < 2 ** 31) return offset
    return Number(this.#index.readBigUInt64BE(offsets + this.count * 4 + (offset - 2 ** 31) * 8))
  }

  #readAt(fd: number, offset: number): GitObject {
    const bytesAt = (position: number, length: number): Buffer => {
      const bytes = Buffer.allocUnsafe(length)
      return bytes.subarray(0, fs.readSync(fd, bytes, 0, length, position))
    }
    const head = new Cursor(bytesAt(offset, 48))
    const first = head.byte()
    const code = (first >> 4) & 0x07
    const size = (first & 0x0f) + (first & 0x80 ? head.size() * 16 : 0)
    let baseOffset: number | undefined
    if (code === OFFSET_DELTA) baseOffset = offset - head.distance()
    if (code === OID_DELTA) {
      baseOffset = this.#offsetOf(head.bytes.toString('hex', head.at, (head.at += 20)))
    }
    // The packed length isn't stored; this is more than deflate can grow anything to.
    const content = inflateSync(bytesAt(offset + head.at, size + Math.ceil(size / 7) + 128))
    if (baseOffset !== undefined) {
      const base = this.#readAt(fd, baseOffset)
      return { type: base.type, content: applyDelta(base.content, content) }
    }
    const type = PACK_TYPES[code]
    if (!type) throw new Error(`its pack gives it the unknown type ${code}`)
    return { type, content }
  }
}
