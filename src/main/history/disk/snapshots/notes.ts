import type { RuleLayer } from '../scan/ignore-rules.ts'
import type { Omission } from '../scan/model.ts'
import type { StoredPath } from '../types.ts'

/** In a tree of notes, the folder's own blob; each subfolder's name gets the prefix. */
export const NOTES_BLOB = 'notes.json'
export const SUBFOLDER_PREFIX = '_'

export const USUAL = { folder: 0o755, plain: 0o644, runnable: 0o755 }

export const isRunnable = (permissions: number): boolean => (permissions & 0o100) !== 0

/** What a Git tree can't say about one folder. Whatever is usual is left unsaid. */
export interface Notes {
  /** Permission bits: the folder's, those of most of its files, and the exceptions. */
  folder?: number
  plain?: number
  runnable?: number
  exceptions?: [name: string, permissions: number][]
  databases?: string[]
  /** A folder's name ends with `/`. */
  leftOut?: [name: string, reason: Exclude<Omission, 'passing'>][]
  /** The folder is ignored, and only looked into for the sake of certain files. */
  ignored?: true
  rules?: RuleLayer
  /** At the top only: paths that were asked for by name and weren't there. */
  absent?: StoredPath[]
}
