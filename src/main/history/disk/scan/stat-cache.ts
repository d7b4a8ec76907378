import { hash } from 'node:crypto'
import { deserialize, serialize } from 'node:v8'
import { readOrNull } from '../fs.ts'
import type { StoreDir } from '../objects/store-dir.ts'
import { forEachNode, NO_ROW, type Folder } from './model.ts'
import { STAMP_WIDTH, type StampTable } from './stamps.ts'

const FORMAT = 1

/** Covers everything that the contents depend on, so a cache that doesn't fit is never parsed. */
const seal = (body: Buffer, owner: string): Buffer =>
  hash('sha1', [FORMAT, process.versions.v8, owner, hash('sha1', body)].join(), 'buffer')

/** `owner` names the folder and the store's generation. */
export async function writeStatCache(
  dir: StoreDir,
  owner: string,
  root: Folder,
  table: StampTable,
): Promise<void> {
  const body = serialize({ root, stamps: table.stamps.slice(0, table.paths.length * STAMP_WIDTH) })
  await dir.place(dir.statCache, Buffer.concat([seal(body, owner), body]))
}

/** Fills an empty table. Null means that every file has to be read again. */
export function readStatCache(dir: StoreDir, owner: string, table: StampTable): Folder | null {
  const file = readOrNull(dir.statCache)
  if (!file || !seal(file.subarray(20), owner).equals(file.subarray(0, 20))) return null
  const { root, stamps } = deserialize(file.subarray(20)) as { root: Folder; stamps: Float64Array }
  forEachNode(root, '', (node, path) => {
    if (node.row === NO_ROW) return
    const stamp = stamps.subarray(node.row * STAMP_WIDTH, (node.row + 1) * STAMP_WIDTH)
    node.row = table.add(path)
    table.set(node.row, stamp)
  })
  return root
}
