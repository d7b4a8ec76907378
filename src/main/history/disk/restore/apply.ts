import { randomBytes } from 'node:crypto'
import { codeOf, messageOf } from '../../../../shared/errors.ts'
import { ancestorsOf, assertInside, byPath, listPaths } from '../paths.ts'
import { fileOf, StoredSnapshot } from '../snapshots/read.ts'
import type { ApplyOptions, ApplyResult, Entry, FileChange, Snapshot } from '../types.ts'
import type { Work } from '../work.ts'
import type { RestoreContext } from './context.ts'
import { clearJournal, writeJournal, type Journal } from './journal.ts'
import { LiveFolder } from './live-folder.ts'
import { recover } from './recover.ts'
import { obstacleTo } from './settle.ts'
import { ChangedMeanwhile, Writer } from './writer.ts'

function assertAllowed({ coverage }: RestoreContext, changes: FileChange[]): void {
  const seen = new Set<string>()
  for (const { path } of changes) {
    assertInside(path)
    if (coverage.isOffLimits(path)) throw new Error(`Checkpoints never write to ${path}.`)
    if (seen.has(path)) throw new Error(`${path} is listed twice.`)
    seen.add(path)
  }
}

function assertNothingInTheWay(changes: FileChange[], safety: StoredSnapshot): void {
  const wanted = new Map(changes.map(({ path, after }) => [path, after]))
  for (const { path, after } of changes) {
    const obstacle = after && obstacleTo(path, after, wanted, safety)
    if (obstacle) throw new Error(`${path} can't be put back while ${obstacle} stays.`)
  }
}

/** A running app's database never holds still, so only its being there is compared. */
function holds({ contents }: RestoreContext, found: Entry | null, expected: Entry | null): boolean {
  if (found?.kind === 'database' && expected?.kind === 'database') return true
  return contents.same(fileOf(found), fileOf(expected))
}

/** Proves that each file about to be touched can be had back, and mends a damaged copy. */
async function readBack(context: RestoreContext, changes: FileChange[], work: Work): Promise<void> {
  const { objects } = context
  for (const [done, { path, before }] of changes.entries()) {
    await work.step('saving', done, changes.length)
    const file = fileOf(before)
    if (!file || objects.isWhole(file.oid)) continue
    const { entry, content } = await new LiveFolder(context).read(path)
    if (content && entry?.oid === file.oid) await objects.mend(file.oid, { type: 'blob', content })
    objects.read(file.oid)
  }
}

function journalFor(
  label: string,
  safety: Snapshot,
  saved: StoredSnapshot,
  changes: FileChange[],
): Journal {
  const folders = changes.flatMap(({ path, before, after }) => [
    ...ancestorsOf(path),
    ...([before?.kind, after?.kind].includes('folder') ? saved.pathsUnder(path).concat(path) : []),
  ])
  return {
    label,
    safety: safety.id,
    token: randomBytes(8).toString('hex'),
    changes,
    folders: [...new Set(folders)].map((path) => [path, saved.listing(path)?.self ?? null]),
  }
}

/** Reads every written path from the disk again. */
async function verify(
  context: RestoreContext,
  changes: FileChange[],
  work: Work,
): Promise<Snapshot> {
  const after = await context.save(
    changes.map(({ path }) => path),
    'quick',
    work,
  )
  const saved = new StoredSnapshot(context.objects, after.id)
  const wrong = changes.filter(({ path, after: entry }) => {
    const found = saved.entry(path)
    // Some disks keep no permission bits.
    const expected = entry && found ? { ...entry, permissions: found.permissions } : entry
    return entry?.kind === 'folder' ? found?.kind !== 'folder' : !holds(context, found, expected)
  })
  if (wrong.length === 0) return after
  throw new Error(
    `${listPaths(wrong.map(({ path }) => path))} changed again straight after being written.`,
  )
}

export async function apply(
  context: RestoreContext,
  planned: FileChange[],
  { label, onSafetySaved }: ApplyOptions,
  work: Work,
): Promise<ApplyResult> {
  assertAllowed(context, planned)
  const paths = planned.map(({ path }) => path)
  const safety = await context.save(paths, 'full', work)
  const ignored = paths.filter((path) => context.isIgnored(path))
  const saved = new StoredSnapshot(context.objects, safety.id)
  const stale = planned.filter(
    ({ path, before }) => saved.leftOut(path) || !holds(context, saved.entry(path), before),
  )
  if (stale.length > 0) return { outcome: 'stale', paths: stale.map(({ path }) => path) }

  const changes = planned
    .map(({ path, after }) => ({ path, before: saved.entry(path), after }))
    .sort(byPath)
  assertNothingInTheWay(changes, saved)
  await readBack(context, changes, work)
  await onSafetySaved(safety)
  work.throwIfCancelled()

  const journal = journalFor(label, safety, saved, changes)
  await writeJournal(context.objects.dir, journal)
  let after: Snapshot
  try {
    await new Writer(context, journal, changes).run(work)
    after = await verify(context, changes, work.uncancellable())
    await context.keepCovering([...ignored, ...paths.filter((path) => context.isIgnored(path))])
  } catch (cause) {
    const { outcome, detail } = await recover(context, journal, { mayFinish: false })
    if (cause instanceof ChangedMeanwhile && outcome === 'rolled-back') {
      return { outcome: 'stale', paths: [cause.path] }
    }
    const end =
      outcome === 'failed' ? 'Going back failed too.' : 'The files are as they were before.'
    const message = [messageOf(cause), end, detail ?? []].flat().join(' ')
    throw Object.assign(new Error(message, { cause }), { code: codeOf(cause) })
  }
  await clearJournal(context.objects.dir)
  return { outcome: 'applied', safety, after }
}
