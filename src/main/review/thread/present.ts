import { lstatSync, readFileSync, readlinkSync, type PathLike, type Stats } from 'node:fs'
import { isAbsent } from '../../approvals/real-path.ts'
import { oidOf } from '../../history/disk/objects/format.ts'
import type { Entry } from '../../history/disk/types.ts'

const MAX_READ_BYTES = 32_000_000
/** A file this young could change again and keep its times. */
const SETTLING_MS = 2000

export function statOf(path: PathLike): Stats | null {
  try {
    return lstatSync(path)
  } catch (error) {
    if (isAbsent(error)) return null
    throw error
  }
}

/** For a path from an agent's words, which may be anything. Null unless it can be looked at. */
export function statIfReachable(path: PathLike): Stats | null {
  try {
    return lstatSync(path)
  } catch {
    return null
  }
}

/** Equal stamps mean equal content. Null for a file that is too young to vouch for. */
export const stampOf = ({ size, mtimeMs, ctimeMs, ino }: Stats): string | null =>
  Date.now() - ctimeMs < SETTLING_MS ? null : [size, mtimeMs, ctimeMs, ino].join()

/** As Git holds it: a link's content is its target. Null if absent, undefined if it can't be read. */
export function contentOf(path: PathLike): Buffer | null | undefined {
  try {
    const stat = statOf(path)
    if (!stat || stat.isDirectory()) return null
    if (stat.isSymbolicLink()) return readlinkSync(path, 'buffer')
    return stat.isFile() && stat.size <= MAX_READ_BYTES ? readFileSync(path) : undefined
  } catch (error) {
    return isAbsent(error) ? null : undefined
  }
}

/** Tells what files hold now, in the checkpoint store's terms, without taking a checkpoint. */
export class PresentEntries {
  readonly #known = new Map<string, { stamp: string; entry: Entry }>()

  /** Undefined if that can't be told. */
  of(path: string | Buffer): Entry | null | undefined {
    const stat = statIfReachable(path)
    const stamp = stat && stampOf(stat)
    const known = this.#known.get(String(path))
    if (known && known.stamp === stamp) return known.entry
    const content = contentOf(path)
    if (!stat || !content) return content && undefined
    const kind = stat.isSymbolicLink() ? 'symlink' : 'file'
    const entry = { kind, oid: oidOf('blob', content), permissions: stat.mode & 0o777 } as const
    if (stamp) this.#known.set(String(path), { stamp, entry })
    return entry
  }
}
