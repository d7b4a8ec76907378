// The first page holds the header, and the way to the schema. https://sqlite.org/fileformat2.html
import { closeSync, fstatSync, openSync, readSync, writeSync } from 'node:fs'
import { MAGIC } from '../raw-checks.ts'

const PAGE_BYTES = 4096
const HEADER_BYTES = 100
const [INTERIOR, LEAF] = [0x05, 0x0d]
/** A child's page number, and a key of one byte. */
const CELL_BYTES = 5
const MOST_LEAVES = 100
/** How a row of the schema goes on after its own header. */
const SCHEMA_ROW = /^(indexsqlite_autoindex_|(table|index|trigger)\w+.{1,4}CREATE [A-Z]+ )/s

/** The id of a page's first row, if that is one of the schema's. */
function firstSchemaRow(page: Buffer): number | null {
  if (page[0] !== LEAF) return null
  let at = page.readUInt16BE(8)
  const varint = (): number => {
    for (let value = 0; ; value *= 128) {
      const byte = page[at++] ?? 0
      value += byte & 0x7f
      if (byte < 0x80) return value
    }
  }
  const [, rowid] = [varint(), varint()]
  const body = at + (page[at] ?? 0)
  return SCHEMA_ROW.test(page.toString('latin1', body, body + 200)) ? rowid : null
}

/** Makes `first` lead to the schema's pages, which are found by how they look. */
function relinkSchema(descriptor: number, pages: number, first: Buffer): void {
  const page = Buffer.alloc(PAGE_BYTES)
  const leaves: { number: number; rowid: number }[] = []
  for (let number = 2; number <= pages && leaves.length < MOST_LEAVES; number++) {
    readSync(descriptor, page, 0, PAGE_BYTES, (number - 1) * PAGE_BYTES)
    const rowid = firstSchemaRow(page)
    if (rowid !== null) leaves.push({ number, rowid })
  }
  const last = leaves.sort((a, b) => a.rowid - b.rowid).pop()
  const isSound =
    first[HEADER_BYTES] === INTERIOR && first.readUInt32BE(HEADER_BYTES + 8) === last?.number
  if (!last || isSound) return
  first.fill(0, HEADER_BYTES)
  first[HEADER_BYTES] = INTERIOR
  first.writeUInt16BE(leaves.length, HEADER_BYTES + 3)
  first.writeUInt16BE(PAGE_BYTES - leaves.length * CELL_BYTES, HEADER_BYTES + 5)
  first.writeUInt32BE(last.number, HEADER_BYTES + 8)
  for (const [index, { number }] of leaves.entries()) {
    const cell = PAGE_BYTES - (index + 1) * CELL_BYTES
    first.writeUInt16BE(cell, HEADER_BYTES + 12 + index * 2)
    first.writeUInt32BE(number, cell)
  }
}

/** All of a header but the format and the size is the same in every database of Belay's. */
export function mendFirstPage(path: string, soundHeader: Buffer): void {
  const descriptor = openSync(path, 'r+')
  try {
    const first = Buffer.alloc(PAGE_BYTES)
    readSync(descriptor, first, 0, PAGE_BYTES, 0)
    const format = first.toString('latin1', 0, 16) === MAGIC ? first.readUInt32BE(60) : 0
    const pages = Math.ceil(fstatSync(descriptor).size / PAGE_BYTES)
    soundHeader.copy(first, 0, 0, HEADER_BYTES)
    first.writeUInt32BE(format, 60)
    first.writeUInt32BE(pages, 28)
    // It has a write-ahead log.
    first.fill(2, 18, 20)
    relinkSchema(descriptor, pages, first)
    writeSync(descriptor, first, 0, PAGE_BYTES, 0)
  } finally {
    closeSync(descriptor)
  }
}
