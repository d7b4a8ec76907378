import type { Ignore } from 'ignore'
import { ancestorsOf, isGitFolder } from '../paths.ts'
import { SIDECARS } from '../sqlite.ts'
import type { Coverage, StoredPath } from '../types.ts'
import { matcherFor } from './ignore-rules.ts'

/** What is saved although ignored, and what is left alone although not. */
export class CoverageRules {
  readonly key: string
  readonly #precious: Ignore
  readonly #preciousFolders: Ignore
  /** For each precious pattern that spells out a way down, a matcher per level. */
  readonly #routes: (Ignore | 'any depth')[][]
  readonly #excluded: Set<StoredPath>
  readonly #sidecars: Set<StoredPath>

  constructor({ precious, exclude }: Coverage, skip: StoredPath[]) {
    this.key = JSON.stringify([precious, exclude, skip])
    this.#precious = matcherFor(precious, false)
    // A bare name means files: `.env*` must not bring in a Python environment called `.env`.
    const withSlash = precious.filter((pattern) => pattern.includes('/'))
    this.#preciousFolders = matcherFor(withSlash, false)
    this.#routes = withSlash
      .filter((pattern) => !/^(!|\/?\*\*\/)/.test(pattern))
      .map((pattern) => pattern.split('/').filter(Boolean).slice(0, -1))
      .map((parts) =>
        parts.map((part) => (part === '**' ? 'any depth' : matcherFor([part], false))),
      )
    this.#excluded = new Set([...exclude, ...skip])
    this.#sidecars = new Set(exclude.flatMap((path) => SIDECARS.map((ending) => path + ending)))
  }

  isExcluded(path: StoredPath): boolean {
    return this.#excluded.has(path)
  }

  isExcludedSidecar(path: StoredPath): boolean {
    return this.#sidecars.has(path)
  }

  /** Whether a restore must never write here. */
  isOffLimits(path: StoredPath): boolean {
    return (
      this.#sidecars.has(path) ||
      path.split('/').some(isGitFolder) ||
      [...ancestorsOf(path), path].some((part) => this.#excluded.has(part))
    )
  }

  /** For a folder: whether it may hold something precious. */
  isPrecious(path: StoredPath, isFolder: boolean): boolean {
    if (!isFolder) return this.#precious.ignores(path)
    const parts = path.split('/')
    const follows = (route: (Ignore | 'any depth')[]): boolean => {
      for (const [level, part] of parts.entries()) {
        const step = route[level]
        if (step === 'any depth') return true
        if (!step?.ignores(part)) return false
      }
      return true
    }
    return this.#preciousFolders.ignores(`${path}/`) || this.#routes.some(follows)
  }
}
