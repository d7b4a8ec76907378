import type { Item } from '../../../shared/items.ts'
import type { Row } from './types.ts'

// Rows cross from the worker as UTF-8 in one buffer, which is moved and then used again. SQLite takes
// the bytes as they are, so no text is cloned, and none becomes a string on the main thread.

const NUMBER_BYTES = 4
/** In place of a length. */
const ABSENT = -1
const MOST_BYTES_PER_UNIT = 3
const LEAST_GROWTH = 64 * 1024

/** Writes rows one after another. `unpackRows` reads the same fields in the same order. */
export class RowPacker {
  #space: Buffer<ArrayBuffer> = Buffer.alloc(0)
  #length = 0

  /** Gives it a buffer to write over. It makes a larger one if it needs to. */
  begin(space: ArrayBuffer): void {
    this.#space = Buffer.from(space)
  }

  add({ id, parentId, type, unfinished, rowText, data, detail, chunks, images }: Row): void {
    this.#text(id)
    this.#text(parentId)
    this.#text(type)
    this.#number(Number(unfinished))
    this.#text(rowText)
    this.#text(data)
    this.#number(Number(detail !== undefined))
    if (detail) for (const column of detail) this.#text(column)
    this.#number(chunks.length)
    for (const { start, stop, text } of chunks) {
      this.#number(start)
      this.#number(stop)
      this.#text(text)
    }
    this.#number(images.length)
    for (const { id: imageId, mediaType, content } of images) {
      this.#text(imageId)
      this.#text(mediaType)
      this.#number(content.length)
      this.#makeRoom(content.length)
      this.#space.set(content, this.#length)
      this.#length += content.length
    }
  }

  /** Hands over the buffer, and says how much of it the rows take. */
  end(): { space: ArrayBuffer; rowBytes: number } {
    const packed = { space: this.#space.buffer, rowBytes: this.#length }
    this.#space = Buffer.alloc(0)
    this.#length = 0
    return packed
  }

  #number(value: number): void {
    this.#makeRoom(NUMBER_BYTES)
    this.#length = this.#space.writeInt32LE(value, this.#length)
  }

  #text(text: string | null): void {
    if (text === null) return this.#number(ABSENT)
    const start = this.#length + NUMBER_BYTES
    // Measuring costs a pass over the text, so it is done only if the text may not fit.
    if (start + text.length * MOST_BYTES_PER_UNIT > this.#space.length) {
      this.#makeRoom(NUMBER_BYTES + Buffer.byteLength(text))
    }
    const length = text === '' ? 0 : this.#space.write(text, start)
    this.#space.writeInt32LE(length, this.#length)
    this.#length = start + length
  }

  #makeRoom(bytes: number): void {
    if (this.#length + bytes <= this.#space.length) return
    const larger = Buffer.allocUnsafeSlow(Math.ceil((this.#length + bytes) * 1.5) + LEAST_GROWTH)
    this.#space.copy(larger, 0, 0, this.#length)
    this.#space = larger
  }
}

/** Each row's long texts are views of `space`. */
export function* unpackRows(space: ArrayBuffer, rowBytes: number): Generator<Row<Uint8Array>> {
  const buffer = Buffer.from(space)
  let at = 0
  const number = (): number => buffer.readInt32LE((at += NUMBER_BYTES) - NUMBER_BYTES)
  const bytes = (length = number()): Uint8Array =>
    new Uint8Array(space, (at += length) - length, length)
  const text = (length = number()): string => buffer.toString('utf8', at, (at += length))
  const orNull = <Value>(read: (length: number) => Value): Value | null => {
    const length = number()
    return length === ABSENT ? null : read(length)
  }
  const list = <Value>(read: () => Value): Value[] => {
    const values: Value[] = []
    for (let left = number(); left > 0; left--) values.push(read())
    return values
  }
  while (at < rowBytes) {
    yield {
      id: text(),
      parentId: orNull(text),
      type: text() as Item['type'],
      unfinished: number() === 1,
      rowText: bytes(),
      data: bytes(),
      detail: number() === 1 ? [bytes(), bytes(), bytes(), orNull(bytes)] : undefined,
      chunks: list(() => ({ start: number(), stop: number(), text: bytes() })),
      images: list(() => ({ id: text(), mediaType: text(), content: bytes() })),
    }
  }
}
