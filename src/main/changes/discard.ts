import type { Selection } from '../../shared/changes.ts'
import { plural } from '../../shared/format.ts'
import { listSome, type Done, type Unrecorded } from '../../shared/history.ts'
import type { FileChange } from '../history/disk/types.ts'
import { storeDirOf } from '../history/folders.ts'
import { carryOut, holdingFolder, type Rewrite } from '../history/going-back/rewrite.ts'
import type { Services } from '../history/services.ts'
import type { Work } from '../history/works.ts'
import { turnsOf } from './turn-changes.ts'

/** Throws if the selection is no longer what was shown. */
type Plan = (storeDir: string) => Promise<FileChange[]>

function subjectOf(selection: Selection, files: number): string {
  if (selection.type === 'group') return `the changes to ${plural(files, 'file')}`
  return `${selection.type === 'hunk' ? 'a change' : 'the changes'} to ${selection.path}`
}

/** Takes back unstaged changes the way that a revert is made: saved first, recorded, undoable. */
export function discard(
  services: Services,
  { threadId, selection }: { threadId: string; selection: Selection },
  plan: Plan,
  work: Work,
): Promise<Done | Unrecorded> {
  const { store, dataFolder } = services
  const { projectId } = store.threads.get(threadId)
  const storeDir = storeDirOf(dataFolder, projectId)
  return holdingFolder(services, projectId, async (folder) => {
    // The plan needs the store to exist, and its first checkpoint to be over.
    await folder.snapshot({ ...work, quick: true })
    const changes = await plan(storeDir)
    const object = subjectOf(selection, changes.length)
    const rewrite: Rewrite = {
      ...{ kind: 'revert', verb: 'Discarded', object, changes, step: null },
      ...{ marks: [], databases: [], threadIds: [] },
      safetyLabel: `Before you discarded ${object}`,
      // A thread that hasn't begun has no agent to tell, and stays empty.
      threadId: turnsOf(store, threadId).length > 0 ? threadId : null,
    }
    const result = await carryOut(services, folder, rewrite, work)
    if (result.outcome !== 'stale') return result
    // Either the files have changed, which planning again reports, or checkpoints leave them out.
    const paths = (await plan(storeDir)).map(({ path }) => path)
    const what = paths.length > 1 ? `all of ${listSome(paths)}` : paths.join()
    throw new Error(`A checkpoint can't save ${what}, so nothing was discarded.`)
  })
}
