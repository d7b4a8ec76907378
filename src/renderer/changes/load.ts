import { FILES_PER_PAGE, pageOf } from '../../shared/changes.ts'
import type { FileChanges, FileGroup, FileRow, GroupName, Pages } from '../../shared/changes.ts'
import { plural } from '../../shared/format.ts'
import type { ThreadChange } from '../../shared/review.ts'
import { call } from '../bridge.ts'
import type { ViewScope } from './view.ts'

/** The most that a thread's review gives. */
const MAX_REVIEWED = 5000

function rowOf(file: ThreadChange): FileRow {
  const { path, change, version, lines } = file
  const remarks = [
    file.doubt !== null && "may be another's work",
    file.shared && 'others changed it too',
    file.earlierUnknown && 'earlier content unknown',
  ]
  const remark = remarks.filter(Boolean).join(' · ') || null
  return { path, from: null, change, version, counts: lines, remark }
}

/** From the same review as "What this session changed", so that the two always agree. */
async function threadGroups(threadId: string, wanted = 0): Promise<FileGroup[]> {
  const limit = Math.min((wanted + 1) * FILES_PER_PAGE, MAX_REVIEWED)
  const { totals, changes, notes } = await call('review.thread', { threadId, limit })
  if (totals.files === 0 && notes.length === 0) return []
  const { page, shown } = pageOf(changes, wanted)
  const total = Math.min(totals.files, MAX_REVIEWED)
  const cut = `${plural(totals.files - total, 'more file')} left out here. Each turn lists all of its own.`
  return [
    {
      ...{ name: 'thread', total, page, version: '', files: shown.map(rowOf) },
      notes: total < totals.files ? [...notes, cut] : notes,
    },
  ]
}

export function loadGroups(threadId: string, scope: ViewScope, pages: Pages): Promise<FileGroup[]> {
  if (scope.type === 'thread') return threadGroups(threadId, pages.thread)
  return call('repository.changes', { threadId, scope, pages })
}

export async function loadChanges(
  threadId: string,
  scope: ViewScope,
  group: GroupName,
  file: Pick<FileRow, 'path' | 'from' | 'version'>,
): Promise<FileChanges | null> {
  if (scope.type !== 'thread') return call('repository.diff', { threadId, scope, group, file })
  const parts = await call('review.diff', { threadId, path: file.path })
  const captioned = parts.map(({ diff, caption }) => ({ ...diff, caption }))
  return { version: file.version, parts: captioned, hunkIds: [] }
}
