import { basename, dirname, join } from 'node:path'
import { hasCode } from '../../../../shared/errors.ts'
import { fs, readOrNull } from '../fs.ts'
import type { StoreDir } from '../objects/store-dir.ts'
import { pathInside } from '../paths.ts'
import type { StoredPath } from '../types.ts'
import { PathSet } from './path-set.ts'

function resolveLinks(path: string): string {
  try {
    return fs.realpathSync.native(path)
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES')) throw error
    return dirname(path) === path ? path : join(resolveLinks(dirname(path)), basename(path))
  }
}

/** An edit tool writes through links, so the file at the other end counts as named too. */
export function withLinkTargets(folder: string, paths: StoredPath[]): StoredPath[] {
  const targets = paths
    .filter((path) => path.isWellFormed())
    .flatMap((path) => pathInside(folder, resolveLinks(join(folder, path))) ?? [])
  return [...new Set([...paths, ...targets])]
}

/** The paths that stay covered whatever the ignore rules say. */
export class Included {
  readonly #dir: StoreDir
  #paths: PathSet

  constructor(dir: StoreDir) {
    this.#dir = dir
    this.#paths = new PathSet(JSON.parse(readOrNull(dir.included)?.toString() ?? '[]') as string[])
  }

  reaches(path: StoredPath): boolean {
    return this.#paths.reaches(path)
  }

  async add(paths: StoredPath[]): Promise<void> {
    const added = paths.filter((path) => !this.#paths.has(path))
    if (added.length === 0) return
    const all = new PathSet([...this.#paths.paths, ...added])
    await this.#dir.write(this.#dir.included, JSON.stringify(all.paths))
    this.#paths = all
  }
}
