import type { Stats } from 'node:fs'
import { fs } from '../fs.ts'
import { onDisk } from '../paths.ts'
import type { StoredPath } from '../types.ts'

/** Size, modification time, change time, inode and mode: if none differs, the file is the same. */
export type Stamp = [number, number, number, number, number]
export const STAMP_WIDTH = 5

/** Matches no file, since NaN equals nothing. */
export const DISTRUSTED: Stamp = [NaN, NaN, NaN, NaN, NaN]

const CLOCK_TICK_MS = 25
export const COARSE_TICK_MS = 2100

/** A file changed within a tick of being read could change again and keep its stamp. */
export function stampOf(stat: Stats, tick = CLOCK_TICK_MS): Stamp {
  const margin = stat.ctimeMs % 10 === 0 ? COARSE_TICK_MS : tick
  const now = Date.now()
  const isYoung = Math.abs(now - stat.ctimeMs) < margin || Math.abs(now - stat.mtimeMs) < margin
  return isYoung ? DISTRUSTED : [stat.size, stat.mtimeMs, stat.ctimeMs, stat.ino, stat.mode]
}

function stampMatches(stamps: Float64Array, row: number, stat: Stats): boolean {
  const at = row * STAMP_WIDTH
  return (
    stamps[at] === stat.size &&
    stamps[at + 1] === stat.mtimeMs &&
    stamps[at + 2] === stat.ctimeMs &&
    stamps[at + 3] === stat.ino &&
    stamps[at + 4] === stat.mode
  )
}

const ROWS_AT_A_TIME = 256

/** The rows whose stamp no longer matches. Threads share the rows out through `next`. */
export function sweep(
  paths: (string | Buffer | null)[],
  stamps: Float64Array,
  next: Int32Array,
): number[] {
  const changed: number[] = []
  for (let start; (start = Atomics.add(next, 0, ROWS_AT_A_TIME)) < paths.length;) {
    for (let row = start; row < start + ROWS_AT_A_TIME; row++) {
      const path = paths[row]
      if (!path) continue
      try {
        if (!stampMatches(stamps, row, fs.lstatSync(path))) changed.push(row)
      } catch {
        // The walk looks at it next, and tells a file that is gone from one that can't be read.
        changed.push(row)
      }
    }
  }
  return changed
}

const sharedStamps = (rows: number): Float64Array =>
  new Float64Array(new SharedArrayBuffer(rows * STAMP_WIDTH * Float64Array.BYTES_PER_ELEMENT))

/** The stat cache: a row for each path that a scan checks, in memory that workers share. */
export class StampTable {
  readonly paths: (StoredPath | null)[] = []
  stamps = sharedStamps(1024)
  readonly #free: number[] = []
  readonly #unsent = new Set<number>()

  get size(): number {
    return this.paths.length - this.#free.length
  }

  add(path: StoredPath): number {
    const row = this.#free.pop() ?? this.paths.length
    if ((row + 1) * STAMP_WIDTH > this.stamps.length) {
      const larger = sharedStamps(row * 2)
      larger.set(this.stamps)
      this.stamps = larger
    }
    this.paths[row] = path
    this.#unsent.add(row)
    this.set(row, DISTRUSTED)
    return row
  }

  remove(row: number): void {
    this.paths[row] = null
    this.#free.push(row)
    this.#unsent.add(row)
  }

  set(row: number, stamp: ArrayLike<number>): void {
    this.stamps.set(stamp, row * STAMP_WIDTH)
  }

  matches(row: number, stat: Stats | null): boolean {
    return stat !== null && stampMatches(this.stamps, row, stat)
  }

  /** The rows that changed hands since the last call, for workers' own lists of paths. */
  takeUpdates(): RowUpdates {
    const rows = [...this.#unsent]
    this.#unsent.clear()
    return { rows, paths: rows.map((row) => this.paths[row] ?? null) }
  }

  sweepHere(folder: string): number[] {
    const paths = this.paths.map((path) => (path === null ? null : onDisk(folder, path)))
    return sweep(paths, this.stamps, new Int32Array(1))
  }
}

export interface RowUpdates {
  rows: number[]
  paths: (StoredPath | null)[]
}
