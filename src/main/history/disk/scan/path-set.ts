import type { StoredPath } from '../types.ts'

/** A fixed set of paths that also knows which folders lead to them. */
export class PathSet {
  readonly paths: readonly StoredPath[]

  constructor(paths: Iterable<StoredPath> = []) {
    this.paths = [...paths].sort()
  }

  has(path: StoredPath): boolean {
    return this.#firstFrom(path) === path
  }

  /** Whether the path, or anything under it, is in the set. */
  reaches(path: StoredPath): boolean {
    return this.has(path) || (this.#firstFrom(`${path}/`)?.startsWith(`${path}/`) ?? false)
  }

  /** The paths that are in only one of the two sets. */
  difference(other: PathSet): StoredPath[] {
    if (other.paths.length === 0) return [...this.paths]
    return [...new Set(this.paths).symmetricDifference(new Set(other.paths))]
  }

  #firstFrom(path: StoredPath): StoredPath | undefined {
    let [low, high] = [0, this.paths.length]
    while (low < high) {
      const middle = (low + high) >>> 1
      if ((this.paths[middle] ?? '') < path) low = middle + 1
      else high = middle
    }
    return this.paths[low]
  }
}
