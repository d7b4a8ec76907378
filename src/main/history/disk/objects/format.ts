import { createHash } from 'node:crypto'
import { fromBytes, toBytes } from '../paths.ts'

export type ObjectType = 'commit' | 'tree' | 'blob'

export interface GitObject {
  type: ObjectType
  content: Buffer
}

export const MODE = { file: '100644', runnable: '100755', link: '120000', tree: '40000' } as const

export interface TreeEntry {
  mode: string
  name: string
  oid: string
}

/** The numbers that stand for each type in a pack. */
export const PACK_TYPES = [undefined, 'commit', 'tree', 'blob'] as const

export const isOid = (text: string): boolean => /^[0-9a-f]{40}$/.test(text)

export const headerOf = (type: ObjectType, size: number): string => `${type} ${size}\0`

export const oidOf = (type: ObjectType, content: Uint8Array): string =>
  createHash('sha1').update(headerOf(type, content.length)).update(content).digest('hex')

const ASCII = /^[ -~]*$/

/** Names are bytes here, which isomorphic-git's own tree encoder can't keep. */
export function encodeTree(entries: TreeEntry[]): Buffer {
  let size = 0
  const rows = entries.map(({ mode, name, oid }) => {
    const bytes = ASCII.test(name) ? name : toBytes(name).toString('latin1')
    const head = `${mode} ${bytes}\0`
    size += head.length + 20
    return { order: mode === MODE.tree ? `${bytes}/` : bytes, head, oid }
  })
  rows.sort((a, b) => (a.order < b.order ? -1 : 1))
  const tree = Buffer.allocUnsafe(size)
  let at = 0
  for (const { head, oid } of rows) {
    at += tree.write(head, at, 'latin1')
    at += tree.write(oid, at, 'hex')
  }
  return tree
}

export function decodeTree(tree: Buffer): TreeEntry[] {
  const entries: TreeEntry[] = []
  for (let at = 0; at < tree.length;) {
    const space = tree.indexOf(0x20, at)
    const end = tree.indexOf(0, space)
    entries.push({
      mode: tree.toString('latin1', at, space),
      name: fromBytes(tree.subarray(space + 1, end)),
      oid: tree.toString('hex', end + 1, end + 21),
    })
    at = end + 21
  }
  return entries
}

/** No date and no author of its own, so that equal states of a folder are one commit. */
export function encodeCommit(tree: string, parent: string | null, message: string): Buffer {
  const who = 'Belay <> 0 +0000'
  const parentLine = parent ? `parent ${parent}\n` : ''
  return Buffer.from(`tree ${tree}\n${parentLine}author ${who}\ncommitter ${who}\n\n${message}\n`)
}

export function decodeCommit(commit: Buffer): { tree: string; parent: string | null } {
  const [, tree, parent] = /^tree (\w{40})\n(?:parent (\w{40})\n)?/.exec(commit.toString()) ?? []
  if (!tree) throw new Error('A commit in the checkpoint store is damaged.')
  return { tree, parent: parent ?? null }
}
