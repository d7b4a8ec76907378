import { isUtf8 } from 'node:buffer'
import { isAbsolute, relative, sep } from 'node:path'
import type { StoredPath } from './types.ts'

const ESCAPE_BASE = 0xdc00
const ESCAPED_BYTE = /([\udc80-\udcff])/u

export function fromBytes(bytes: Buffer): StoredPath {
  if (isUtf8(bytes)) return bytes.toString()
  let path = ''
  for (let at = 0; at < bytes.length;) {
    const start = at
    const size = [1, 2, 3, 4].find((length) => isUtf8(bytes.subarray(start, start + length)))
    path += size
      ? bytes.toString('utf8', at, at + size)
      : String.fromCharCode(ESCAPE_BASE + bytes.readUInt8(at))
    at += size ?? 1
  }
  return path
}

export function toBytes(path: StoredPath): Buffer {
  if (path.isWellFormed()) return Buffer.from(path)
  const parts = path
    .split(ESCAPED_BYTE)
    .map((part, index) =>
      index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(part),
    )
  return Buffer.concat(parts)
}

/** What to hand to `fs` for a path in a folder. */
export function onDisk(folder: string, path: StoredPath): string | Buffer {
  const full = path ? `${folder}/${path}` : folder
  return full.isWellFormed() ? full : toBytes(full)
}

export const childOf = (parent: StoredPath, name: string): StoredPath =>
  parent ? `${parent}/${name}` : name

export const parentOf = (path: StoredPath): StoredPath =>
  path.slice(0, Math.max(path.lastIndexOf('/'), 0))

/** Outermost first, without the folder itself. */
export function ancestorsOf(path: StoredPath): StoredPath[] {
  const ancestors: StoredPath[] = []
  for (let end = path.indexOf('/'); end !== -1; end = path.indexOf('/', end + 1)) {
    ancestors.push(path.slice(0, end))
  }
  return ancestors
}

/** Null unless `absolute` is strictly inside `folder`. */
export function pathInside(folder: string, absolute: string): StoredPath | null {
  const parts = relative(folder, absolute)
  const path = parts.split(sep).join('/')
  return path === '' || isAbsolute(parts) || `${path}/`.startsWith('../') ? null : path
}

export const isGitFolder = (name: string): boolean =>
  (process.platform === 'linux' ? name : name.toLowerCase()) === '.git'

export function assertInside(path: StoredPath): void {
  const parts = path.split(process.platform === 'win32' ? /[\\/]/ : '/')
  if (path.includes('\0') || parts.some((part) => ['', '.', '..'].includes(part))) {
    throw new Error(`${JSON.stringify(path)} is not a path inside the project's folder.`)
  }
}

export const byPath = (a: { path: string }, b: { path: string }): number =>
  a.path < b.path ? -1 : Number(a.path > b.path)

/** A restore stages each file under such a name, beside where it belongs. */
export const stagingName = (token: string, index: number): string => `.belay-${token}-${index}.tmp`
export const stagingToken = (name: string): string | undefined =>
  name.startsWith('.belay-') ? /^\.belay-([0-9a-f]{16})-\d+\.tmp$/.exec(name)?.[1] : undefined

export function listPaths(paths: StoredPath[]): string {
  const rest = paths.length > 5 ? ` and ${paths.length - 5} more` : ''
  return paths.slice(0, 5).join(', ') + rest
}
