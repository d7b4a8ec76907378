import type { FileRef, Selection } from '../../../shared/changes.ts'
import { byPath } from '../../history/disk/paths.ts'
import { comparing, hasHunks, readPatch } from './diff.ts'
import { pathsOf, versionOfAll, type Entry } from './entries.ts'
import { hunkTexts, parseHunk, type Hunk } from './hunks.ts'
import { fromProject, type Repository } from './repository.ts'
import { readStatus, statusOf } from './status.ts'

export type Group = Exclude<Entry['group'], 'branch'>

/** Whole files, or one hunk of one. */
export type Selected = { entries: Entry[]; hunk?: undefined } | { entries: [Entry]; hunk: Hunk }

export const inGroup = (entries: Entry[], name: Entry['group']): Entry[] =>
  entries.filter(({ group }) => group === name).sort(byPath)

export const pathsFor = (repository: Repository, file: FileRef): string[] =>
  pathsOf(file).map((path) => fromProject(repository, path))

export async function findEntry(
  repository: Repository,
  group: Group,
  file: FileRef,
): Promise<Entry | undefined> {
  const paths = pathsFor(repository, file)
  return inGroup(await statusOf(repository, paths), group).find(({ path }) => path === paths.at(-1))
}

export function changedMeanwhile(selection: Selection): Error {
  if (selection.type === 'group') {
    return new Error('These files have changed since they were shown, so nothing was done.')
  }
  const what = selection.type === 'hunk' ? `That part of ${selection.path}` : selection.path
  return new Error(`${what} has changed since it was shown, so nothing was done.`)
}

/** Finds what the person chose, and refuses if it is no longer what they saw. */
export async function select(
  repository: Repository,
  group: Group,
  selection: Selection,
): Promise<Selected> {
  if (selection.type === 'group') {
    const entries = inGroup(await readStatus(repository), group)
    if (versionOfAll(entries) === selection.version) return { entries }
    throw changedMeanwhile(selection)
  }
  const entry = await findEntry(repository, group, selection)
  if (entry && selection.type === 'file' && entry.version === selection.version) {
    return { entries: [entry] }
  }
  if (entry && selection.type === 'hunk' && hasHunks(entry)) {
    const patch = await readPatch(repository, await comparing(repository, group), entry)
    const hunks = hunkTexts(patch).map(parseHunk)
    const hunk = hunks.find(({ id }) => id === selection.hunkId)
    if (hunk) return { entries: [entry], hunk }
  }
  throw changedMeanwhile(selection)
}
