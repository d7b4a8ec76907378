import type { Dirent } from 'node:fs'
import { fs } from '../fs.ts'
import { fromBytes } from '../paths.ts'

export type Item = Pick<Dirent, 'isDirectory' | 'isFile' | 'isSymbolicLink'>

export function listFolder(path: string | Buffer): Map<string, Item> {
  if (typeof path === 'string') {
    const items = fs.readdirSync(path, { withFileTypes: true })
    // Node turns a byte that isn't UTF-8 into U+FFFD.
    if (!items.some(({ name }) => name.includes('\ufffd'))) {
      return new Map(items.map((item) => [item.name, item]))
    }
  }
  const items = fs.readdirSync(path, { withFileTypes: true, encoding: 'buffer' })
  return new Map(items.map((item) => [fromBytes(item.name), item]))
}
