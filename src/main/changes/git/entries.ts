import { hash } from 'node:crypto'
import type { FileRow } from '../../../shared/changes.ts'
import { fromBytes } from '../../history/disk/paths.ts'

export const MODE = {
  absent: '000000',
  file: '100644',
  executable: '100755',
  link: '120000',
  submodule: '160000',
}

export interface Side {
  mode: string
  /** Empty for what is only in the working tree. */
  oid: string
}

/** One changed file. Its paths are from the repository's root. */
export interface Entry extends Pick<FileRow, 'path' | 'from' | 'change' | 'version'> {
  group: 'conflicted' | 'staged' | 'unstaged' | 'branch'
  before: Side
  after: Side
  /** How the sides of a conflict differ. */
  conflict?: string
  /** A submodule that is still at its commit, and has changes only inside. */
  isOnlyDirty?: boolean
}

export const fingerprint = (content: string | Buffer): string =>
  hash('sha1', content, 'base64url').slice(0, 16)

export const versionOfAll = (files: { path: string; version: string }[]): string =>
  fingerprint(files.map(({ path, version }) => `${path}\0${version}\0`).join(''))

export const pathsOf = ({ path, from }: Pick<Entry, 'path' | 'from'>): string[] =>
  from === null ? [path] : [from, path]

export const isOrdinary = ({ mode }: Side): boolean => mode.startsWith('100')

export const isSubmodule = ({ before, after }: Pick<Entry, 'before' | 'after'>): boolean =>
  before.mode === MODE.submodule || after.mode === MODE.submodule

export function changeBetween(before: Side, after: Side, from: string | null): Entry['change'] {
  if (from !== null) return 'renamed'
  if (before.mode === MODE.absent) return 'created'
  return after.mode === MODE.absent ? 'deleted' : 'modified'
}

export function remarkOn({ before, after, conflict, isOnlyDirty }: Entry): string | null {
  if (conflict) return conflict
  if (isOnlyDirty) return 'a repository, with changes inside'
  const modes = [before.mode, after.mode]
  if (isSubmodule({ before, after })) return 'a repository'
  if (modes.includes(MODE.absent) || before.mode === after.mode) {
    return modes.includes(MODE.link) ? 'a link' : null
  }
  if (after.mode === MODE.link) return 'now a link'
  if (before.mode === MODE.link) return 'no longer a link'
  return after.mode === MODE.executable ? 'now executable' : 'no longer executable'
}

/** The fields of `-z` output. Each is decoded alone, so that one odd name costs no more. */
export function fieldsOf(output: Buffer): string[] {
  const fields: string[] = []
  for (let at = 0, end; (end = output.indexOf(0, at)) !== -1; at = end + 1) {
    fields.push(fromBytes(output.subarray(at, end)))
  }
  return fields
}
