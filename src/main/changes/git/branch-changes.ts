import { branchLabel } from '../../../shared/changes.ts'
import { readBranches, refOf } from './branches.ts'
import { changeBetween, fieldsOf, fingerprint, type Entry } from './entries.ts'
import type { Repository } from './repository.ts'
import { look, lookUp, pathspec } from './run.ts'

/** The commit at which the branch left its base, and its own last one. Null with no base. */
export async function branchRange(repository: Repository): Promise<[string, string] | null> {
  const { base, commit } = await readBranches(repository)
  if (!base || !commit) return null
  const fork = await lookUp(repository, ['merge-base', refOf(base), commit], { none: [1] })
  if (!fork) throw new Error(`This branch and ${branchLabel(base)} have no commit in common.`)
  return [fork, commit]
}

/** What changed between two commits in these paths, or else in the project's folder. */
export async function changesInRange(
  repository: Repository,
  range: [string, string],
  paths: string[] = [repository.prefix].filter(Boolean),
): Promise<Entry[]> {
  const args = ['diff-tree', '-r', '-M', '--raw', '-z', ...range, '--', ...paths.map(pathspec)]
  const fields = fieldsOf(await look(repository, args)).values()
  const next = (): string => fields.next().value ?? ''
  const entries: Entry[] = []
  for (const record of fields) {
    const [oldMode = '', mode = '', oldOid = '', oid = '', code] = record.slice(1).split(' ')
    const from = code?.startsWith('R') ? next() : null
    const sides = { before: { mode: oldMode, oid: oldOid }, after: { mode, oid } }
    const change = changeBetween(sides.before, sides.after, from)
    const version = fingerprint(record)
    entries.push({ group: 'branch', path: next(), from, change, version, ...sides })
  }
  return entries
}
