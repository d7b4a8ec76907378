import { readdirSync, realpathSync, type Stats } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { codeOf } from '../../../shared/errors.ts'
import type { InstructionPlace } from '../../agents/types.ts'
import { isInstructionFile, TOP_LEVEL_INSTRUCTIONS } from '../../approvals/instruction-files.ts'
import { isAbsent } from '../../approvals/real-path.ts'
import { stampOf, statOf } from '../thread/present.ts'

/** Where to look for instruction files. */
export interface Ground {
  folders: string[]
  places: Pick<InstructionPlace, 'path' | 'onlyKey'>[]
}

export interface Found {
  stat: Stats
  /** The folders, places and links' targets through which it was reached. */
  origins: string[]
  onlyKey: string | undefined
}

export interface Findings {
  files: Map<string, Found>
  origins: Set<string>
  /** There was too much to look through all of it. */
  isPartial: boolean
}

interface Visit extends Pick<Found, 'onlyKey'> {
  path: string
  origin: string
  /** Its name as agents see it, or null if everything here counts. */
  name: string | null
}

const BULK = /^(\.git|node_modules|\.venv|venv|__pycache__|\.tox|\.cache|\.next|target)$/
const WORKTREES = /(^|\/)\.\w+\/worktrees$/
/** Matching the full patterns is slow, and they all need one of these. */
const MAY_STEER = /(^|\/)\.|\.(md|jsonc?)$/i
/** For a project as large as a home folder. Those nearest the top come first. */
const MAX_VISITS = 60_000

const steers = (name: string): boolean => MAY_STEER.test(name) && isInstructionFile(name)

/** No agent can read what is gone or forbidden, so it holds no instructions. */
function unlessUnreachable<Value>(read: () => Value): Value | null {
  try {
    return read()
  } catch (error) {
    if (isAbsent(error) || ['EACCES', 'EPERM', 'ELOOP'].includes(codeOf(error) ?? '')) return null
    throw error
  }
}

const realOf = (path: string): string | null => unlessUnreachable(() => realpathSync.native(path))

/** Finds instruction files at any depth. A folder is listed again only when its times have changed. */
export class Finder {
  readonly #listings = new Map<string, { stamp: string; children: string[] }>()

  find({ folders, places }: Ground): Findings {
    const findings: Findings = { files: new Map(), origins: new Set(), isPartial: false }
    const queue: Visit[] = [
      ...places.map(({ path, onlyKey }) => {
        const real = join(realOf(dirname(path)) ?? dirname(path), basename(path))
        return { path: real, name: null, origin: path, onlyKey }
      }),
      ...folders.map((path) => ({ path, name: '', origin: path, onlyKey: undefined })),
    ]
    for (const { origin } of queue) findings.origins.add(origin)
    const visited = new Set<string>()
    for (const visit of queue) {
      const key = `${visit.origin}\0${visit.path}`
      if (visited.has(key)) continue
      if (visited.add(key).size > MAX_VISITS) return { ...findings, isPartial: true }
      for (const next of this.#visit(visit, findings)) queue.push(next)
    }
    return findings
  }

  #visit(visit: Visit, { files, origins }: Findings): Visit[] {
    const { path, name, origin, onlyKey } = visit
    const stat = unlessUnreachable(() => statOf(path))
    if (!stat) return []
    if (stat.isDirectory()) {
      return this.#children(visit, stat).map((child) => ({
        ...visit,
        path: join(path, child),
        name: name === null ? null : name ? `${name}/${child}` : child,
      }))
    }
    if (!stat.isFile() && !stat.isSymbolicLink()) return []
    const found = files.get(path) ?? { stat, origins: [], onlyKey }
    files.set(path, { ...found, origins: [...found.origins, origin] })
    const target = stat.isSymbolicLink() ? realOf(path) : null
    if (target === null) return []
    origins.add(target)
    return [{ ...visit, path: target, origin: target }]
  }

  #children({ path, name }: Visit, stat: Stats): string[] {
    const [key, stamp] = [`${name}\0${path}`, stampOf(stat)]
    const known = this.#listings.get(key)
    if (known?.stamp === stamp) return known.children
    const entries = unlessUnreachable(() => readdirSync(path, { withFileTypes: true })) ?? []
    const children = entries
      .filter((entry) => {
        const whole = name ? `${name}/${entry.name}` : entry.name
        if (entry.isDirectory()) return !BULK.test(entry.name) && !WORKTREES.test(whole)
        if (entry.isSymbolicLink() && TOP_LEVEL_INSTRUCTIONS.includes(whole)) return true
        return name === null || steers(whole)
      })
      .map((entry) => entry.name)
    if (stamp) this.#listings.set(key, { stamp, children })
    return children
  }
}
