import { mkdirSync, readdirSync, rmdirSync } from 'node:fs'
import type { Output } from '../../shared/contract/index.ts'
import { messageOf } from '../../shared/errors.ts'
import type { DatabaseSnapshot } from '../databases/types.ts'
import type { History } from '../history/index.ts'
import type { Services } from '../history/services.ts'
import type { Threads } from '../threads/threads.ts'
import { isUnmounted, rememberMount } from './mount.ts'
import { isInside } from './paths.ts'
import { hasFolder, isThere } from './presence.ts'

/** The latest copy of each SQLite file that was in the folder. A server has lost nothing. */
function databasesIn({ store }: Services, projectId: string, folder: string): DatabaseSnapshot[] {
  const sql = `SELECT data, max(seq) FROM database_snapshots
    JOIN checkpoints ON checkpoints.id = checkpoint_id WHERE project_id = ? GROUP BY key`
  return store.db
    .all<{ data: string }>(sql, projectId)
    .map(({ data }) => JSON.parse(data) as DatabaseSnapshot)
    .filter(({ database }) => database.file !== null && isInside(folder, database.file))
}

/** An action or a restore may have changed the folder since its latest checkpoint. */
function lastSeen({ checkpoints, spans }: Services, projectId: string): string {
  const latest = checkpoints.latest(projectId)
  if (!latest) throw new Error('There is no checkpoint of this folder to bring it back from.')
  const later = spans.since(projectId, latest.position).at(-1)
  if (!later) return latest.id
  const about = { projectId, kind: 'automatic', label: 'Before the folder went' } as const
  return checkpoints.add({ id: later.after, head: latest.head }, about)
}

async function restoreFiles({ handlers }: History, checkpointId: string): Promise<number> {
  const preview = await handlers['restore.preview']({ target: { checkpointId } })
  if (preview.files.length === 0) return 0
  const result = await handlers['restore.confirm']({
    ...{ previewId: preview.id, scope: 'everything' },
    ...{ files: [...preview.files.keys()], databases: [] },
  })
  if (result.outcome === 'busy') throw new Error('A thread is working there. Stop it first.')
  if (result.outcome === 'stale') {
    throw new Error('Something else is writing there. Restore it from Version history.')
  }
  return preview.files.filter(({ path }) => !path.endsWith('/')).length
}

/** Makes a deleted folder again, as its last checkpoint has it. */
export async function recreate(
  { history }: Threads<History>,
  projectId: string,
): Promise<Output<'projects.recreate'>> {
  const { services } = history
  const { store } = services
  const project = store.projects.get(projectId)
  const { folder, worktree } = project
  if (worktree) throw new Error('That is a worktree. Bring it back from one of its threads.')
  const isMountPoint = isUnmounted(store, project)
  if (isThere(folder) && !isMountPoint) throw new Error(`${folder} is still there.`)
  const checkpointId = lastSeen(services, projectId)
  const databases = databasesIn(services, projectId, folder)
  try {
    mkdirSync(folder, { recursive: true })
  } catch (cause) {
    throw new Error(`${folder} can't be made again: ${messageOf(cause)}`, { cause })
  }
  if (isMountPoint) rememberMount(store, project, false)
  try {
    const files = await restoreFiles(history, checkpointId)
    const problems: string[] = []
    for (const snapshot of databases) {
      await services.databases
        .restore(projectId, snapshot)
        .catch((error: unknown) => problems.push(messageOf(error)))
    }
    return { files, problems }
  } catch (error) {
    // An empty folder would be taken for one whose files were all deleted.
    if (isMountPoint) rememberMount(store, project, true)
    else if (isThere(folder) && readdirSync(folder).length === 0) rmdirSync(folder)
    throw error
  } finally {
    hasFolder(services, projectId)
  }
}
