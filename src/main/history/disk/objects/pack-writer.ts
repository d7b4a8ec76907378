import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { constants, crc32, deflateSync } from 'node:zlib'
import { syncFolder } from '../fs.ts'
import { PACK_TYPES, type GitObject } from './format.ts'
import type { StoreDir } from './store-dir.ts'

/** A pack is built in memory, so callers start another at about this much content. */
export const PACK_BYTES = 32 * 1024 * 1024

const sha1 = (bytes: Buffer): Buffer => createHash('sha1').update(bytes).digest()

function words(values: number[]): Buffer {
  const bytes = Buffer.allocUnsafe(values.length * 4)
  values.forEach((value, index) => bytes.writeUInt32BE(value, index * 4))
  return bytes
}

function entryHeader({ type, content }: GitObject): Buffer {
  const bytes = [(PACK_TYPES.indexOf(type) << 4) | (content.length & 0x0f)]
  for (let rest = content.length >>> 4; rest > 0; rest >>>= 7) bytes.push(rest & 0x7f)
  return Buffer.from(bytes.map((byte, index) => (index < bytes.length - 1 ? byte | 0x80 : byte)))
}

/** Many objects in one file, for one sync in place of thousands. */
export class PackWriter {
  readonly #entries = new Map<string, Buffer>()

  add(oid: string, object: GitObject): void {
    if (this.#entries.has(oid)) return
    // Trees are mostly hashes, which don't compress.
    const level = object.type === 'tree' ? constants.Z_NO_COMPRESSION : constants.Z_BEST_SPEED
    const deflated = deflateSync(object.content, { level, chunkSize: object.content.length + 128 })
    this.#entries.set(oid, Buffer.concat([entryHeader(object), deflated]))
  }

  /** Returns the path of the two files without their endings, or null if there was nothing. */
  async write(dir: StoreDir): Promise<string | null> {
    if (this.#entries.size === 0) return null
    const header = Buffer.concat([Buffer.from('PACK'), words([2, this.#entries.size])])
    const body = Buffer.concat([header, ...this.#entries.values()])
    const checksum = sha1(body)
    const stem = join(dir.packs, `pack-${checksum.toString('hex')}`)
    // A pack counts only once it has an index, so the index comes last.
    await dir.place(`${stem}.pack`, Buffer.concat([body, checksum]))
    await dir.place(`${stem}.idx`, this.#index(header.length, checksum))
    await syncFolder(dir.packs)
    return stem
  }

  #index(firstOffset: number, checksum: Buffer): Buffer {
    let end = firstOffset
    const rows = [...this.#entries]
      .map(([oid, entry]) => ({
        oid,
        crc: crc32(entry),
        offset: (end += entry.length) - entry.length,
      }))
      .sort((a, b) => (a.oid < b.oid ? -1 : 1))
    const fanout = new Array<number>(256).fill(0)
    rows.forEach(({ oid }, index) => fanout.fill(index + 1, parseInt(oid.slice(0, 2), 16)))
    const index = Buffer.concat([
      words([0xff744f63, 2, ...fanout]),
      Buffer.from(rows.map(({ oid }) => oid).join(''), 'hex'),
      words(rows.map(({ crc }) => crc)),
      words(rows.map(({ offset }) => offset)),
      checksum,
    ])
    return Buffer.concat([index, sha1(index)])
  }
}
