import type { Selection } from '../../../shared/changes.ts'
import { MODE, type Entry, type Side } from './entries.ts'
import { applyHunk, type Hunk } from './hunks.ts'
import type { Repository } from './repository.ts'
import { look, nulTerminated, runGit } from './run.ts'
import { changedMeanwhile, select } from './select.ts'

/** Sets what the index holds at these paths. An absent side takes the path out. */
async function setInIndex(repository: Repository, sides: [string, Side][]): Promise<void> {
  const lines = sides
    .toSorted(([, a], [, b]) => a.mode.localeCompare(b.mode))
    .map(([path, { mode, oid }]) => `${mode} ${oid}\t${path}`)
  await runGit(repository, ['update-index', '-z', '--index-info'], { input: nulTerminated(lines) })
  // Looking never refreshes the index, and would read these files whole every time.
  await runGit(repository, ['update-index', '-q', '--unmerged', '--refresh'], { none: [1] })
}

async function changeInIndex(
  repository: Repository,
  { path, group, before, after }: Entry,
  hunk: Hunk,
  selection: Selection,
): Promise<void> {
  const [{ mode, oid }, way] =
    group === 'staged' ? [after, 'back' as const] : [before, 'forwards' as const]
  const input = applyHunk(await look(repository, ['cat-file', 'blob', oid]), hunk, way)
  if (!input) throw changedMeanwhile(selection)
  const written = await runGit(repository, ['hash-object', '-w', '--no-filters', '--stdin'], {
    input,
  })
  await setInIndex(repository, [[path, { mode, oid: written.toString().trim() }]])
}

/** Staging a conflicted file marks it as resolved. */
export async function stage(
  repository: Repository,
  group: 'unstaged' | 'conflicted',
  selection: Selection,
): Promise<void> {
  const { entries, hunk } = await select(repository, group, selection)
  if (hunk) return changeInIndex(repository, entries[0], hunk, selection)
  if (entries.every(({ isOnlyDirty }) => isOnlyDirty)) {
    throw new Error('Changes inside a submodule have to be committed there first.')
  }
  const isGone = ({ after }: Entry): boolean => after.mode === MODE.absent
  const steps = [
    { flags: ['--force-remove'], files: entries.filter(isGone) },
    { flags: ['--add', '--replace'], files: entries.filter((entry) => !isGone(entry)) },
  ]
  // `git add` matches every path against every other, which takes minutes for thousands.
  for (const { flags, files } of steps.filter(({ files }) => files.length > 0)) {
    const input = nulTerminated(files.map(({ path }) => path))
    await runGit(repository, ['update-index', ...flags, '-z', '--stdin'], { input })
  }
}

export async function unstage(repository: Repository, selection: Selection): Promise<void> {
  const { entries, hunk } = await select(repository, 'staged', selection)
  if (hunk) return changeInIndex(repository, entries[0], hunk, selection)
  const sides = entries.flatMap(({ path, from, before, after }): [string, Side][] =>
    from === null
      ? [[path, before]]
      : [
          [path, { ...after, mode: MODE.absent }],
          [from, before],
        ],
  )
  await setInIndex(repository, sides)
}
