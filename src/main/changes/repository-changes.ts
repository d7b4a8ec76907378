import type { FileChanges, FileGroup, FileRef, Pages } from '../../shared/changes.ts'
import { pageOf } from '../../shared/changes.ts'
import type { LineCounts } from '../../shared/diff.ts'
import { branchRange, changesInRange } from './git/branch-changes.ts'
import { comparing, comparingRange, countLines, readDiff, type Comparison } from './git/diff.ts'
import { remarkOn, versionOfAll, type Entry } from './git/entries.ts'
import { toProject, type Repository } from './git/repository.ts'
import { findEntry, inGroup, pathsFor } from './git/select.ts'
import { readStatus } from './git/status.ts'

const UNCOMMITTED = ['conflicted', 'staged', 'unstaged'] as const

/** The counts of each group's last page, since the same page is asked for again and again. */
const counted = new Map<Entry['group'], { version: string; counts: (LineCounts | null)[] }>()

async function describeGroup(
  repository: Repository,
  name: Entry['group'],
  all: Entry[],
  pages: Pages,
  comparison: () => Comparison | Promise<Comparison>,
): Promise<FileGroup[]> {
  const entries = inGroup(all, name)
  if (entries.length === 0) return []
  const { page, shown } = pageOf(entries, pages[name])
  const version = versionOfAll(shown)
  const known = counted.get(name)
  const counts =
    known?.version === version
      ? known.counts
      : await countLines(repository, await comparison(), shown)
  counted.set(name, { version, counts })
  const files = shown.map((entry, index) => ({
    path: toProject(repository, entry.path),
    from: entry.from && toProject(repository, entry.from),
    change: entry.change,
    version: entry.version,
    counts: counts[index] ?? null,
    remark: remarkOn(entry),
  }))
  return [{ name, total: entries.length, version: versionOfAll(entries), page, files, notes: [] }]
}

export async function listUncommitted(repository: Repository, pages: Pages): Promise<FileGroup[]> {
  const entries = await readStatus(repository)
  const groups = UNCOMMITTED.map((name) =>
    describeGroup(repository, name, entries, pages, () => comparing(repository, name)),
  )
  return (await Promise.all(groups)).flat()
}

export async function listBranch(repository: Repository, pages: Pages): Promise<FileGroup[]> {
  const range = await branchRange(repository)
  if (!range) return []
  const entries = await changesInRange(repository, range)
  return describeGroup(repository, 'branch', entries, pages, () => comparingRange(range))
}

export async function diffOf(
  repository: Repository,
  group: Entry['group'],
  file: FileRef,
): Promise<FileChanges | null> {
  if (group !== 'branch') {
    const entry = await findEntry(repository, group, file)
    return entry ? readDiff(repository, await comparing(repository, group), entry) : null
  }
  const range = await branchRange(repository)
  if (!range) return null
  const paths = pathsFor(repository, file)
  const entries = await changesInRange(repository, range, paths)
  const entry = entries.find(({ path }) => path === paths.at(-1))
  return entry ? readDiff(repository, comparingRange(range), entry) : null
}

/** Null if nothing is staged. */
export async function stagedVersion(repository: Repository): Promise<string | null> {
  const entries = inGroup(await readStatus(repository), 'staged')
  return entries.length > 0 ? versionOfAll(entries) : null
}
