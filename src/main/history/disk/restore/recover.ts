import { messageOf } from '../../../../shared/errors.ts'
import { ancestorsOf, byPath, listPaths } from '../paths.ts'
import { fileOf } from '../snapshots/read.ts'
import type { Entry, FileChange, Recovery, StoredPath } from '../types.ts'
import { Work } from '../work.ts'
import type { RestoreContext } from './context.ts'
import { clearJournal, type Journal } from './journal.ts'
import { LiveFolder } from './live-folder.ts'
import { Writer } from './writer.ts'

type Outcome = Pick<Recovery, 'outcome' | 'detail'>
type Found = Map<StoredPath, Entry | null>

/** Undoes what the restore wrote. A file that someone else has written since is theirs. */
function stepsBack(
  { contents }: RestoreContext,
  journal: Journal,
  found: Found,
): { steps: FileChange[]; left: StoredPath[] } {
  const steps = new Map<StoredPath, FileChange>()
  const left = new Set<StoredPath>()
  for (const { path, before, after } of journal.changes) {
    const [now, old, fresh] = [fileOf(found.get(path) ?? null), fileOf(before), fileOf(after)]
    if (contents.same(now, old)) continue
    // A database gets its rows and its permission bits in two steps.
    const isOurs =
      now === null ||
      contents.same(now, fresh) ||
      (fresh !== null && contents.sameContent(now, fresh) && now.permissions === old?.permissions)
    if (isOurs) steps.set(path, { path, before: now, after: old })
    else left.add(path)
  }
  for (const [path, folder] of journal.folders) {
    const step = steps.get(path)
    if (!step) steps.set(path, { path, before: null, after: folder })
    else step.after ??= folder
  }
  const isFree = ({ path }: FileChange): boolean =>
    ![path, ...ancestorsOf(path)].some((part) => left.has(part))
  return { steps: [...steps.values()].filter(isFree).sort(byPath), left: [...left] }
}

async function settle(
  context: RestoreContext,
  journal: Journal,
  mayFinish: boolean,
): Promise<Outcome> {
  const live = new LiveFolder(context)
  const found: Found = new Map()
  for (const { path } of journal.changes) found.set(path, (await live.read(path)).entry)
  const isWritten = ({ path, after }: FileChange): boolean =>
    context.contents.same(fileOf(found.get(path) ?? null), fileOf(after))

  if (mayFinish && journal.changes.every(isWritten)) {
    const folders = journal.changes.filter(({ after }) => !fileOf(after))
    const rest = folders.map((change) => ({ ...change, before: null }))
    await new Writer(context, journal, rest).run(new Work())
    return { outcome: 'finished', detail: null }
  }
  const { steps, left } = stepsBack(context, journal, found)
  await new Writer(context, journal, steps).run(new Work())
  const detail = `Left as found, because something else has written there: ${listPaths(left)}.`
  return { outcome: 'rolled-back', detail: left.length > 0 ? detail : null }
}

/** Brings a restore that stopped part-way to one end or the other. It can itself be cut short. */
export async function recover(
  context: RestoreContext,
  journal: Journal,
  { mayFinish }: { mayFinish: boolean },
): Promise<Recovery> {
  const paths = journal.changes.map(({ path }) => path)
  const removeStaged = (): void => new LiveFolder(context).removeStaged(paths, journal.token)
  let outcome: Outcome
  try {
    try {
      removeStaged()
      outcome = await settle(context, journal, mayFinish)
    } finally {
      removeStaged()
    }
  } catch (error) {
    const detail = `${messageOf(error)} The safety checkpoint holds every file as it was.`
    outcome = { outcome: 'failed', detail }
  }
  await clearJournal(context.objects.dir)
  return { label: journal.label, safety: journal.safety, ...outcome }
}
