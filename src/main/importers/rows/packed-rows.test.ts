import { expect, test } from 'vitest'
import { RowPacker, unpackRows } from './packed-rows.ts'
import type { Row } from './types.ts'

const rowOf = (text: string, index: number): Row => ({
  ...{ id: `row-${index}`, parentId: index % 2 ? 'größe' : null, type: 'action' },
  ...{ unfinished: index % 2 === 0, rowText: text, data: JSON.stringify({ text }) },
  detail: index % 3 === 2 ? undefined : [text, '{}', '', index % 3 ? null : text],
  chunks: [{ start: index, stop: index + text.length, text }],
  images: [{ id: 'image', mediaType: 'image/png', content: Uint8Array.of(0, 255, index) }],
})

test('rows come back as they went in, whatever room the buffer has', () => {
  const texts = ['', 'a\0b', 'é→大😀', 'half \ud83d', '→'.repeat(40_000), '']
  const decode = (bytes: Uint8Array | null) => bytes && Buffer.from(bytes).toString()
  const packer = new RowPacker()
  for (let room = 0; room < 300; room += 7) {
    packer.begin(new Uint8Array(room).fill(255).buffer)
    for (const row of texts.map(rowOf)) packer.add(row)
    const { space, rowBytes } = packer.end()
    const rows = [...unpackRows(space, rowBytes)].map((row) => ({
      ...{ ...row, rowText: decode(row.rowText), data: decode(row.data) },
      detail: row.detail?.map(decode),
      chunks: row.chunks.map((chunk) => ({ ...chunk, text: decode(chunk.text) })),
    }))
    const expected = texts.map((text, index) => ({
      ...rowOf(text.toWellFormed(), index),
      data: JSON.stringify({ text }),
    }))
    expect(rows).toEqual(expected)
  }
})
