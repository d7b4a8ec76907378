import type { Effect } from '../../shared/items.ts'
import type { Entry, FileChange, FolderStore, Span, StoredPath } from './disk/types.ts'
import type { EditRecord } from './records/edits.ts'
import type { Records } from './records/index.ts'
import type { SpanRecord } from './records/spans.ts'

/** One span of one edit, with the changes that are put down to it. */
export interface Share {
  edit: EditRecord
  span: SpanRecord
  changes: FileChange[]
}

/** One change of one file, by one edit. */
export interface Touch extends Omit<Share, 'changes'> {
  change: FileChange
}

export const sameEntry = (a: Entry | null, b: Entry | null): boolean =>
  a?.kind === b?.kind && a?.oid === b?.oid && a?.permissions === b?.permissions

export async function sharesOf(
  { edits }: Records,
  disk: FolderStore,
  spans: SpanRecord[],
): Promise<Share[]> {
  const byId = new Map<string, EditRecord>()
  const owned = spans.map((span) => {
    const edit = byId.get(span.editId) ?? edits.get(span.editId)
    byId.set(edit.id, edit)
    return { edit, span }
  })
  return Promise.all(
    owned.map(async ({ edit, span }) => {
      const { before, after } = span
      const changes = await disk.changes({ before, after, paths: edit.named ?? undefined })
      const ceded = new Set(span.ceded)
      return { edit, span, changes: changes.filter(({ path }) => !ceded.has(path)) }
    }),
  )
}

/** A share as the disk layer takes it out: only the paths that are the edit's own. */
export function spanOf({ edit, span, changes }: Share): Span {
  const isWhole = !edit.named && span.ceded.length === 0
  const paths = isWhole ? undefined : changes.map(({ path }) => path)
  return { before: span.before, after: span.after, paths }
}

/** Each file's touches, oldest first. */
export function touchesByPath(shares: Share[]): Map<StoredPath, Touch[]> {
  const touches = shares.flatMap(({ edit, span, changes }) =>
    changes.map((change) => ({ edit, span, change })),
  )
  return Map.groupBy(touches, ({ change }) => change.path)
}

/** Overlapping actions each hold a touch for the one change. */
function distinctChanges(touches: Touch[]): FileChange[] {
  return touches
    .filter(({ span }, index) => {
      const previous = touches[index - 1]?.span
      return previous?.before !== span.before || previous.after !== span.after
    })
    .map(({ change }) => change)
}

/** Whether it takes more than these touches to get a file from one state to the other. */
export function hasOutsideChange(touches: Touch[], from: Entry | null, to: Entry | null): boolean {
  let expected = from
  for (const { before, after } of distinctChanges(touches)) {
    if (!sameEntry(before, expected)) return true
    expected = after
  }
  return !sameEntry(expected, to)
}

/** What shares did in all. A file that others changed in between has an entry for each run. */
export function netChanges(shares: Share[]): FileChange[] {
  return [...touchesByPath(shares).values()].flatMap((touches) => {
    const runs: FileChange[] = []
    for (const change of distinctChanges(touches)) {
      const run = runs.at(-1)
      if (run && sameEntry(run.after, change.before)) run.after = change.after
      else runs.push({ ...change })
    }
    return runs.filter(({ before, after }) => !sameEntry(before, after))
  })
}

export async function effectOf(disk: FolderStore, changes: FileChange[]): Promise<Effect> {
  const effect = { files: new Set(changes.map(({ path }) => path)).size, added: 0, removed: 0 }
  for (const counts of changes.length > 0 ? await disk.countLines(changes) : []) {
    effect.added += counts?.added ?? 0
    effect.removed += counts?.removed ?? 0
  }
  return effect
}

/** The threads whose edits are among these touches. */
export function threadsOf(touches: Touch[]): string[] {
  return [...new Set(touches.flatMap(({ edit }) => edit.threadId ?? []))]
}
