import { stampOf } from '../thread/present.ts'
import { Finder, type Found, type Ground } from './finder.ts'
import { gistOf, readVersion, type Version } from './versions.ts'

/** Past this in all, further files are watched without their content being kept. */
const MAX_HELD_BYTES = 64_000_000

export interface Sighting {
  path: string
  before: Version | null
  after: Version | null
}

/** Enough to tell later which files have changed, though not from what. */
export interface Fingerprint {
  gists: [path: string, gist: string][]
  origins: string[]
}

interface Known extends Omit<Found, 'stat'> {
  stamp: string | null
  version: Version | null
  gist: string
  changedAt: number
}

interface View {
  files: Map<string, Known>
  origins: Set<string>
  /** When it was taken, if it reached only part of the ground: an older file may have been missed. */
  partialAt: number
}

const UNKNOWN: Version = { kind: 'file', hash: 'unknown', permissions: 0o644, content: null }

/** Looks at the instruction files, and tells what has changed since it last did. */
export class Surveyor {
  readonly finder = new Finder()
  #last: View = { files: new Map(), origins: new Set(), partialAt: 0 }

  /** A file that only came into view or left it was neither created nor deleted. */
  survey(ground: Ground): Sighting[] {
    const [old, now] = [this.#last, this.#look(ground)]
    this.#last = now
    return [...new Set([...old.files.keys(), ...now.files.keys()])].flatMap((path) => {
      const [before, after] = [old.files.get(path), now.files.get(path)]
      if ((before?.gist ?? '') === (after?.gist ?? '')) return []
      const wasLookedFor = after?.origins.some((origin) => old.origins.has(origin))
      if (!before && (!wasLookedFor || (after?.changedAt ?? 0) < old.partialAt)) return []
      const stillLookedFor = before?.origins.some((origin) => now.origins.has(origin))
      if (!after && (!stillLookedFor || readVersion(path))) return []
      return { path, before: before?.version ?? null, after: after?.version ?? null }
    })
  }

  fingerprint(): Fingerprint {
    const { files, origins } = this.#last
    return { gists: [...files].map(([path, { gist }]) => [path, gist]), origins: [...origins] }
  }

  /** What has changed since an earlier run of Belay took the fingerprint. */
  since({ gists, origins }: Fingerprint, ground: Ground): Sighting[] {
    const old = new Map(gists)
    const now = this.#look(ground).files
    return [...new Set([...old.keys(), ...now.keys()])].flatMap((path) => {
      const after = now.get(path)
      if ((old.get(path) ?? '') === (after?.gist ?? '')) return []
      if (!old.has(path) && !after?.origins.some((origin) => origins.includes(origin))) return []
      if (!after && readVersion(path)) return []
      return { path, before: old.has(path) ? UNKNOWN : null, after: after?.version ?? null }
    })
  }

  #look(ground: Ground): View {
    const at = Date.now()
    const { files, origins, isPartial } = this.finder.find(ground)
    const view: View = { files: new Map(), origins, partialAt: isPartial ? at : 0 }
    let held = 0
    for (const [path, { stat, ...found }] of files) {
      const [known, stamp] = [this.#last.files.get(path), stampOf(stat)]
      const isSame = stamp !== null && known?.stamp === stamp
      const version = isSame ? known.version : readVersion(path, stat)
      const gist = isSame ? known.gist : gistOf(version, found.onlyKey)
      held += version?.content?.length ?? 0
      if (version && held > MAX_HELD_BYTES) version.content = null
      view.files.set(path, { ...found, stamp, version, gist, changedAt: stat.ctimeMs })
    }
    return view
  }
}
