import { hash } from 'node:crypto'
import type { Stats } from 'node:fs'
import { contentOf, statOf } from '../thread/present.ts'

/** Beyond this, a file's change is noticed but its content isn't kept. */
export const MAX_KEPT_BYTES = 4_000_000

/** One state of a file. Where there is no file, null stands in for this. */
export interface Version {
  kind: 'file' | 'link'
  hash: string
  permissions: number
  /** A link's content is its target. Null if it isn't known. */
  content: Uint8Array | null
}

export const sameVersion = (
  a: Pick<Version, 'kind' | 'hash'> | null,
  b: Pick<Version, 'kind' | 'hash'> | null,
): boolean => a?.kind === b?.kind && a?.hash === b?.hash

export function readVersion(path: string, stat: Stats | null = statOf(path)): Version | null {
  const content = contentOf(path)
  if (!stat || content === null) return null
  return {
    kind: stat.isSymbolicLink() ? 'link' : 'file',
    hash: content ? hash('sha256', content) : `${stat.size} bytes at ${stat.mtimeMs}`,
    permissions: stat.mode & 0o7777,
    // A copy, because a small buffer shares its memory with others, all of which a message takes along.
    content: content && content.length <= MAX_KEPT_BYTES ? new Uint8Array(content) : null,
  }
}

function valuesUnder(value: unknown, key: string): unknown[] {
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([name, inner]: [string, unknown]) => {
    if (name !== key) return valuesUnder(inner, key)
    return Object.keys(inner ?? {}).length > 0 ? [inner] : []
  })
}

/** What of a file steers an agent: all of it, or in a JSON file only what lies under `onlyKey`. */
export function gistOf(version: Version | null, onlyKey?: string): string {
  if (!version) return ''
  if (!onlyKey || !version.content || version.kind === 'link') return version.kind + version.hash
  try {
    const values = valuesUnder(JSON.parse(Buffer.from(version.content).toString()), onlyKey)
    return values.length > 0 ? hash('sha256', JSON.stringify(values)) : ''
  } catch {
    // Breaking the file changes what the agent loads too.
    return version.hash
  }
}
