import { listSome, type RestoreOutcome, type RestoreScope } from '../../../shared/history.ts'
import type { Snapshot } from '../disk/types.ts'
import type { Folder } from '../folders.ts'
import type { Services } from '../services.ts'
import { quote } from '../wording.ts'
import type { Work } from '../works.ts'
import { planRestore, type RestorePlan } from './preview.ts'
import { carryOut, holdingFolder, type Rewrite } from './rewrite.ts'

const ATTEMPTS = 3

export interface Choice {
  scope: RestoreScope
  /** Indexes into the preview's files. */
  files: number[]
  /** Keys. */
  databases: string[]
}

function rewriteFor(plan: RestorePlan, choice: Choice): Rewrite {
  const files = [...new Set(choice.files)].map((index) => {
    const file = plan.files[index]
    if (!file) throw new Error(`The preview has no file number ${index}.`)
    return file
  })
  const databases = [...new Set(choice.databases)].map((key) => {
    const offer = plan.databases.find(({ row }) => row.key === key)
    if (!offer) throw new Error(`The preview has no database ${key}.`)
    return offer
  })
  return {
    ...{ kind: 'restore', verb: 'Restored', object: plan.destination, step: null, marks: [] },
    safetyLabel: `Before the restore ${plan.destination}`,
    threadId: plan.preview.threadId,
    changes: files.map((file) => file[choice.scope]),
    databases: databases.map(({ snapshot }) => snapshot),
    threadIds: [...new Set([...files, ...databases].flatMap(({ threadIds }) => threadIds))],
  }
}

/** A file that the preview didn't list makes it stale. Those it listed are checked as they are written. */
async function applyIfFresh(
  services: Services,
  folder: Folder,
  plan: RestorePlan,
  rewrite: Rewrite,
  work: Work,
): Promise<RestoreOutcome> {
  const { now } = plan
  if (now === null) return carryOut(services, folder, rewrite, work)
  let moved: Snapshot | undefined
  const check = (safety: Snapshot): void => {
    if (safety.id === now) return
    moved = safety
    throw new Error('The folder has changed since the preview.')
  }
  try {
    return await carryOut(services, folder, { ...rewrite, check }, work)
  } catch (error) {
    if (!moved) throw error
  }
  const listed = new Set(plan.files.map(({ row }) => row.path))
  const changes = await folder.disk.changes({ before: now, after: moved.id })
  const isNews = changes.some(({ path }) => !listed.has(path))
  return isNews ? { outcome: 'stale' } : carryOut(services, folder, rewrite, work)
}

export function restore(
  services: Services,
  plan: RestorePlan,
  choice: Choice,
  work: Work,
): Promise<RestoreOutcome> {
  const { projectId } = plan.preview
  const rewrite = rewriteFor(plan, choice)
  return holdingFolder(services, projectId, async (folder) => {
    const threads = services.threads.busyIn(projectId)
    if (threads.length > 0) return { outcome: 'busy', threads }
    if (folder.compactions !== plan.compactions) return { outcome: 'stale' }
    return applyIfFresh(services, folder, plan, rewrite, work)
  })
}

/** Puts back all of a checkpoint, for a caller that shows no preview. */
export async function restoreAll(
  services: Services,
  { checkpointId, stopThreads }: { checkpointId: string; stopThreads: boolean },
  work: Work,
): Promise<{ undo: string; text: string; problems: string[] }> {
  const { projectId } = services.checkpoints.get(checkpointId)
  if (stopThreads) await services.threads.stopAllIn(projectId)
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const plan = await planRestore(services, { checkpointId }, work)
    const { files, databases } = plan.preview
    const choice: Choice = {
      scope: 'everything',
      files: [...files.keys()],
      databases: databases.filter(({ problem }) => !problem).map(({ key }) => key),
    }
    const result = await restore(services, { ...plan, now: null }, choice, work)
    if (result.outcome === 'busy') {
      const titles = listSome(result.threads.map(({ title }) => quote(title)))
      throw new Error(`Nothing was restored: ${titles} must stop working in this folder first.`)
    }
    if (result.outcome === 'unrecorded') {
      throw new Error(
        `The files were restored, but Belay could not record that: ${result.cause} Checkpoint ${result.undo} takes it back.`,
      )
    }
    if (result.outcome === 'done') {
      const skipped = databases.flatMap(({ problem }) => problem ?? [])
      return { undo: result.undo, text: result.text, problems: [...skipped, ...result.problems] }
    }
  }
  throw new Error('Nothing was restored, because files in the folder keep changing.')
}
