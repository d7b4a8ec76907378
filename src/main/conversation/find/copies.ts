import * as fs from 'node:fs'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import { codeOf } from '../../../shared/errors.ts'
import type { Db } from '../../store/database.ts'
import { fold } from './fold.ts'
import { textsOf, type Place, type Stretch } from './stretches.ts'
import { listWords } from './words.ts'

/** Raise it when the layout, or what find searches, changes. Folding follows V8's Unicode tables. */
const FORMAT = `2 ${process.versions.v8}`
const THREADS_KEPT = 12
/** Ends each text. UTF-8 never holds this byte, so no match can span two. */
const END = Buffer.from([0xff])
const USUAL_BYTES = 2 * 1024 ** 2

export interface Copy {
  /** The folded UTF-8, a character for each byte. */
  text: string
  /** Each place, with where its text ends. Call it before the next `read`. */
  places: () => (Place & { end: number })[]
}

/** A stretch has a file of its text and places, and later one of its words. */
export type Kind = 'text' | 'words'

/** A file's first line. The text follows, and then any places as JSON. */
const headOf = ({ stamp }: Stretch): string => `${FORMAT} ${stamp}\n`
/** After the head: the text's length, and a checksum of all that follows. */
const SIZES = 8

function parse(stretch: Stretch, bytes: Buffer): Copy {
  const start = headOf(stretch).length + SIZES
  const end = start + bytes.readUInt32LE(start - SIZES)
  return {
    text: bytes.toString('latin1', start, end),
    places: () => JSON.parse(bytes.toString('utf8', end)) as ReturnType<Copy['places']>,
  }
}

/**
 * The folded text of threads, a file for each stretch. Reading one takes a fraction of the time that
 * its rows do, and holds no memory. They are only a cache: what is missing, stale or damaged is made
 * again, and what can't be written is searched all the same.
 */
export class Copies {
  /** Why the last copy could not be kept, if it couldn't. */
  failure: unknown
  readonly #db: Db
  readonly #folder: string
  readonly #buffer = Buffer.allocUnsafe(USUAL_BYTES)

  constructor(db: Db, folder: string) {
    this.#db = db
    this.#folder = folder
  }

  read(stretch: Stretch): Copy {
    return parse(stretch, this.#stored(stretch, 'text') ?? this.#make(stretch))
  }

  /** Its `listWords`, if that is at hand. Making it takes far longer than one search saves. */
  words(stretch: Stretch): string | undefined {
    const bytes = this.#stored(stretch, 'words')
    return bytes ? parse(stretch, bytes).text : undefined
  }

  ensure(stretch: Stretch, kind: Kind): void {
    if (this.#stored(stretch, kind, 'head')) return
    if (kind === 'text') this.#make(stretch)
    else this.#keep(stretch, kind, [listWords(Buffer.from(this.read(stretch).text, 'latin1'))])
  }

  /** Deletes the copies of deleted threads, and of all but the latest used. */
  prune(inUse?: string): void {
    if (!fs.existsSync(this.#folder)) return
    const path = (threadId: string): string => join(this.#folder, threadId)
    if (inUse && fs.existsSync(path(inUse))) fs.utimesSync(path(inUse), new Date(), new Date())
    const all = fs.readdirSync(this.#folder)
    const kept = all
      .filter((id) => this.#db.get('SELECT 1 FROM threads WHERE id = ?', id))
      .sort((a, b) => fs.statSync(path(b)).mtimeMs - fs.statSync(path(a)).mtimeMs)
      .slice(0, THREADS_KEPT)
    for (const id of all) if (!kept.includes(id)) fs.rmSync(path(id), { recursive: true })
  }

  #pathOf({ threadId, index }: Stretch, kind: Kind): string {
    return join(this.#folder, threadId, kind === 'text' ? String(index) : `${index}.${kind}`)
  }

  #stored(stretch: Stretch, kind: Kind, part?: 'head'): Buffer | null {
    const head = headOf(stretch)
    let file: number | undefined
    try {
      file = fs.openSync(this.#pathOf(stretch, kind), 'r')
      const start = head.length + SIZES
      const buffer = part ? this.#buffer.subarray(0, start) : this.#buffer
      let bytes = buffer.subarray(0, fs.readSync(file, buffer, 0, buffer.length, 0))
      if (bytes.length < start || bytes.toString('latin1', 0, head.length) !== head) return null
      if (part) return bytes
      if (bytes.length === buffer.length) bytes = fs.readFileSync(file)
      return crc32(bytes.subarray(start)) === bytes.readUInt32LE(start - 4) ? bytes : null
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') this.failure = error
      return null
    } finally {
      if (file !== undefined) fs.closeSync(file)
    }
  }

  #make(stretch: Stretch): Buffer {
    const pieces = []
    const places: ReturnType<Copy['places']> = []
    let end = 0
    for (const [{ itemId, position, ancestors, part }, text] of textsOf(this.#db, stretch)) {
      const folded = Buffer.from(fold(text))
      pieces.push(folded, END)
      places.push({ itemId, position, ancestors, part, end: (end += folded.length + END.length) })
    }
    return this.#keep(stretch, 'text', pieces, JSON.stringify(places))
  }

  #keep(stretch: Stretch, kind: Kind, text: Buffer[], places = ''): Buffer {
    const [head, tail] = [Buffer.from(headOf(stretch)), Buffer.from(places)]
    const bytes = Buffer.concat([head, Buffer.alloc(SIZES), ...text, tail])
    const start = head.length + SIZES
    bytes.writeUInt32LE(bytes.length - start - tail.length, head.length)
    bytes.writeUInt32LE(crc32(bytes.subarray(start)), head.length + 4)
    try {
      fs.mkdirSync(join(this.#folder, stretch.threadId), { recursive: true, mode: 0o700 })
      fs.writeFileSync(this.#pathOf(stretch, kind), bytes)
    } catch (error) {
      this.failure = error
    }
    return bytes
  }
}
