import { randomUUID } from 'node:crypto'
import { formatClock } from '../../../shared/format.ts'
import type { RestorePreview, RestoreTarget } from '../../../shared/history.ts'
import { sharesOf } from '../attribution.ts'
import type { NotCovered, SnapshotId } from '../disk/types.ts'
import type { Folder } from '../folders.ts'
import type { CheckpointRecord } from '../records/checkpoints.ts'
import type { Services } from '../services.ts'
import { headNote, quote } from '../wording.ts'
import type { Work } from '../works.ts'
import { databaseNotes, offerDatabases, type DatabaseOffer } from './preview-databases.ts'
import { firstCovered, planFiles, type PlannedFile } from './preview-files.ts'

const REASONS: Record<NotCovered['reason'], string> = {
  ignored: 'ignored',
  'too-large': 'too large',
  special: 'not an ordinary file',
  excluded: 'never saved as a file',
}

/** A preview, with what it takes to carry it out. */
export interface RestorePlan {
  preview: RestorePreview
  /** Ends "Restored 3 files …". */
  destination: string
  /** The folder as it was previewed; null if only one file was. */
  now: SnapshotId | null
  compactions: number
  files: PlannedFile[]
  databases: DatabaseOffer[]
}

function checkpointFor({ checkpoints }: Services, target: RestoreTarget): CheckpointRecord {
  if ('checkpointId' in target) return checkpoints.get(target.checkpointId)
  const found = checkpoints.ofItem(target.itemId)
  if (!found) throw new Error('There is no checkpoint from before this, so files can’t go back.')
  return found
}

function wordsFor(
  { kind, label, name, at }: CheckpointRecord,
  isItem: boolean,
): { point: string; caption: string; destination: string } {
  if (!isItem) {
    const destination = name ? `to ${quote(name)}` : `to the checkpoint of ${formatClock(at)}`
    return { point: 'this checkpoint', caption: name ?? label, destination }
  }
  const caption = kind === 'action' ? quote(label, 120) : label.replace(/^Before /, '')
  const noun = kind === 'action' ? 'action' : caption.startsWith('“') ? 'message' : 'turn'
  return { point: `before this ${noun}`, caption, destination: `to before ${caption}` }
}

async function planIn(
  services: Services,
  folder: Folder,
  checkpoint: CheckpointRecord,
  target: RestoreTarget,
  work: Work,
): Promise<RestorePlan> {
  const { store, spans, edits, lists, threads, checkpoints } = services
  const { projectId, position } = checkpoint
  const threadId = 'itemId' in target ? checkpoint.threadId : null
  const onlyPath = 'path' in target ? target.path : undefined
  const { disk, compactions } = folder

  const earlier = await sharesOf(services, disk, spans.since(projectId, position))
  const options = { ...work, firstCovered: firstCovered(earlier) }
  const plan = await folder.planned(disk.planRestore(checkpoint.snapshot, options))
  // The plan's own snapshot may have added to the actions that are still running.
  const newest = spans.since(projectId, earlier.at(-1)?.span.seq ?? position)
  const shares = [...earlier, ...(await sharesOf(services, disk, newest))]
  const changes = plan.changes.filter(({ path }) => onlyPath === undefined || path === onlyPath)
  const files = await planFiles(store, folder, { changes, shares, threadId }, work)

  const isWhole = onlyPath === undefined
  const databases = isWhole ? await offerDatabases(services, checkpoint, threadId, work) : []
  const notes = isWhole ? databaseNotes(services, folder, checkpoint) : []
  const known = checkpoints.databases(checkpoint.id).map(({ database }) => database)
  const { inside: databaseFiles } = await folder.place(
    [...known, ...folder.discovery.databases].flatMap(({ file }) => file ?? []),
  )
  const isDatabase = ({ path }: NotCovered): boolean =>
    databaseFiles.includes(path.replace(/-(wal|shm|journal)$/, ''))

  const { point, caption, destination } = wordsFor(checkpoint, 'itemId' in target)
  const listOf = (scope: 'everything' | 'thread'): string =>
    lists.keep(
      projectId,
      files.map((file) => file[scope]),
      plan.now.id,
    )
  const preview: RestorePreview = {
    ...{ id: randomUUID(), projectId, threadId, point, caption, at: checkpoint.at },
    files: files.map(({ row }) => row),
    listIds: { everything: listOf('everything'), thread: listOf('thread') },
    databases: databases.map(({ row }) => row),
    notes: [headNote(checkpoint.head, plan.now.head) ?? [], notes].flat(),
    notCovered: [
      ...edits
        .outsideSince(projectId, checkpoint.at)
        .map((path) => ({ path, reason: 'edited by an agent, outside the project’s files' })),
      ...plan.notCovered
        .filter((item) => !isDatabase(item))
        .map(({ path, reason }) => ({ path, reason: REASONS[reason] })),
    ],
    busy: threads.busyIn(projectId),
  }
  const now = isWhole ? plan.now.id : null
  return { preview, destination, now, compactions, files, databases }
}

export async function planRestore(
  services: Services,
  target: RestoreTarget,
  work: Work,
): Promise<RestorePlan> {
  const checkpoint = checkpointFor(services, target)
  const folder = await services.folders.covered(checkpoint.projectId)
  return folder.exclusively(() => planIn(services, folder, checkpoint, target, work))
}
