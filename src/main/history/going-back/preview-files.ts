import { listSome, type Owner, type PreviewFile } from '../../../shared/history.ts'
import type { Store } from '../../store/index.ts'
import { hasOutsideChange, spanOf, threadsOf, touchesByPath } from '../attribution.ts'
import type { Share, Touch } from '../attribution.ts'
import { describeChange } from '../change-lists.ts'
import { ancestorsOf } from '../disk/paths.ts'
import type { FileChange, RestoreOptions, SnapshotId, StoredPath } from '../disk/types.ts'
import type { Folder } from '../folders.ts'
import { writerOf } from '../wording.ts'
import type { Work } from '../works.ts'

export interface PlannedFile {
  row: PreviewFile
  /** What each scope of the restore would write. */
  everything: FileChange
  thread: FileChange
  threadIds: string[]
}

/** For each file that an edit tool or Belay has written, the snapshot from just before the first time. */
export function firstCovered(shares: Share[]): RestoreOptions['firstCovered'] {
  const first = new Map<StoredPath, SnapshotId>()
  for (const { span, changes } of shares.filter(({ edit }) => edit.named)) {
    for (const { path } of changes) if (!first.has(path)) first.set(path, span.before)
  }
  return [...first].map(([path, snapshot]) => ({ path, snapshot }))
}

const isOwn = ({ edit, span }: Omit<Share, 'changes'>, threadId: string | null): boolean =>
  threadId !== null && edit.threadId === threadId && !span.contested

function judge(
  store: Store,
  touches: Touch[],
  isOutside: boolean,
  threadId: string | null,
): { owner: Owner; who: string } {
  const own = touches.filter((touch) => isOwn(touch, threadId))
  const unsure = touches.filter(({ span }) => span.contested)
  const names = (some: Touch[]): string[] => [
    ...new Set(some.map((touch) => writerOf(store, touch, threadId))),
  ]
  const writers = [
    ...names(touches.filter(({ span }) => !span.contested)),
    ...(isOutside ? [threadId ? 'outside this thread' : 'outside any thread'] : []),
    ...names(unsure),
  ]
  const who = `${unsure.length > 0 ? "writer can't be told: " : ''}changed ${listSome(writers)}`
  if (own.length === 0) {
    const mayBeOwn = threadId !== null && unsure.some(({ edit }) => edit.threadId === threadId)
    return { owner: mayBeOwn ? 'unsure' : 'others', who }
  }
  return { owner: isOutside || own.length < touches.length ? 'both' : 'thread', who }
}

/** Works out, for the files that others changed too, what taking out only the thread's part leaves. */
async function separate(
  folder: Folder,
  files: PlannedFile[],
  own: Share[],
  work: Work,
): Promise<void> {
  const shared = files.filter(({ row }) => row.owner === 'both')
  if (shared.length === 0) return
  const paths = new Set(shared.map(({ row }) => row.path))
  const spans = own.flatMap((share) => {
    const wanted = share.changes.map(({ path }) => path).filter((path) => paths.has(path))
    return wanted.length > 0 ? [{ ...spanOf(share), paths: wanted }] : []
  })
  const plan = await folder.planned(folder.disk.planRevert(spans, work))
  const merged = new Map(plan.changes.map((change) => [change.path, change]))
  const conflicts = new Set(plan.conflicts)
  for (const file of shared) {
    const change = merged.get(file.row.path)
    if (change) file.thread = change
    else file.row.owner = conflicts.has(file.row.path) ? 'tangled' : 'others'
  }
}

/** A folder that is listed because its files came or went has the writers of those files. */
function touchesInFolders(
  changes: FileChange[],
  byPath: Map<StoredPath, Touch[]>,
): Map<StoredPath, Touch[]> {
  const folders = changes.filter(({ before, after }) => (after ?? before)?.kind === 'folder')
  const wanted = new Set(folders.map(({ path }) => path))
  const found = new Map<StoredPath, Map<number, Touch>>()
  for (const [path, touches] of wanted.size > 0 ? byPath : []) {
    for (const folder of ancestorsOf(path).filter((above) => wanted.has(above))) {
      const bySpan = found.get(folder) ?? new Map<number, Touch>()
      for (const touch of touches) bySpan.set(touch.span.seq, touch)
      found.set(folder, bySpan)
    }
  }
  return new Map([...found].map(([folder, bySpan]) => [folder, [...bySpan.values()]]))
}

/** Says who changed each file that a restore would write. */
export async function planFiles(
  store: Store,
  folder: Folder,
  since: { changes: FileChange[]; shares: Share[]; threadId: string | null },
  work: Work,
): Promise<PlannedFile[]> {
  const { changes, shares, threadId } = since
  const byPath = touchesByPath(shares)
  const inFolder = touchesInFolders(changes, byPath)
  // Thousands of files often share one history, and naming it reads the store.
  const verdicts = new Map<string, ReturnType<typeof judge>>()
  const files = changes.map((change) => {
    const inner = byPath.has(change.path) ? undefined : inFolder.get(change.path)
    const touches = inner ?? byPath.get(change.path) ?? []
    const isOutside = !inner && hasOutsideChange(touches, change.after, change.before)
    const key = `${isOutside} ${touches.map(({ span }) => span.seq).join()}`
    const verdict = verdicts.get(key) ?? judge(store, touches, isOutside, threadId)
    verdicts.set(key, verdict)
    const row = { ...describeChange(change), ...verdict }
    return { row, everything: change, thread: change, threadIds: threadsOf(touches) }
  })
  const own = shares.filter((share) => isOwn(share, threadId))
  await separate(folder, files, own, work)
  return files
}
