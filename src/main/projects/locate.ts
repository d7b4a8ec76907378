import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Output } from '../../shared/contract/index.ts'
import { messageOf } from '../../shared/errors.ts'
import { plural } from '../../shared/format.ts'
import type { Project } from '../../shared/workspace.ts'
import { findRepository } from '../changes/git/repository.ts'
import { runGit } from '../changes/git/run.ts'
import { storeDirOf } from '../history/folders.ts'
import type { History } from '../history/index.ts'
import type { Services } from '../history/services.ts'
import { WorktreeRecords } from '../parallel/worktrees/records.ts'
import type { Threads } from '../threads/threads.ts'
import { absorbRows, absorbStore } from './absorb.ts'
import { whyUnlike } from './likeness.ts'
import { isUnmounted, rememberMount } from './mount.ts'
import { moveRows } from './move-rows.ts'
import { isInside } from './paths.ts'
import { isThere, noteTrouble, troubleWith } from './presence.ts'
import { realFolder } from './real-folder.ts'

/** Git keeps each worktree's link to its repository as a whole path. */
async function repairWorktrees(services: Services, { id, folder }: Project): Promise<string[]> {
  const records = new WorktreeRecords(services.store)
  const roots = services.store.projects
    .family(id)
    .flatMap((project) => (project.worktree ? records.get(project.id).root : []))
    .filter((root) => existsSync(join(root, '.git')))
  if (roots.length === 0) return []
  try {
    const main = await findRepository(folder, await services.environment())
    if (!main) throw new Error(`${folder} is not in a Git repository.`)
    await runGit(main, ['worktree', 'repair', ...roots])
    return []
  } catch (error) {
    return [
      `Its worktrees keep their files, but Git could not link them again. ${messageOf(error)}`,
    ]
  }
}

function tellThreads(
  threads: Threads<History>,
  threadIds: string[],
  from: string,
  to: string,
): void {
  const title = `The folder is now ${to}`
  const note = `The project's folder has moved from ${from} to ${to}. Use the new path from now on.`
  for (const id of threadIds) {
    threads.addNotice(id, { level: 'info', title, advice: null, detail: null, remedies: [] })
    threads.tellAgent(id, note)
  }
}

/** Points a project whose folder is gone at the place that it has moved to. */
export async function locate(
  threads: Threads<History>,
  input: { projectId: string; folder: string; confirmed: boolean },
): Promise<Output<'projects.locate'>> {
  const { services } = threads.history
  const { store, events, folders, works, dataFolder } = services
  const project = store.projects.get(input.projectId)
  const { id, folder: from, worktree } = project
  if (worktree) throw new Error("A worktree can't be moved. Bring it back from one of its threads.")
  const to = realFolder(input.folder)
  if (to === from) {
    if (isUnmounted(store, project)) rememberMount(store, project, false)
    noteTrouble(services, id, await troubleWith(to))
    return { outcome: 'located', problems: [] }
  }
  if (isThere(from) && realFolder(from) === from && !isUnmounted(store, project)) {
    throw new Error(`${from} is still there.`)
  }
  if (isInside(realFolder(dataFolder), to)) {
    throw new Error(`${to} is in Belay's data folder. Choose the project's own folder.`)
  }

  const unlike = await whyUnlike(services, id, to)
  const other = store.projects.list().find(({ folder }) => folder === to)
  const begun = (projectId: string): string[] =>
    store.threads.inProject(projectId).flatMap((thread) => (thread.empty ? [] : thread.id))
  const doubts = [
    unlike && `${unlike} Restoring a checkpoint there would replace its files.`,
    other &&
      `It is already a project in Belay, with ${plural(begun(other.id).length, 'thread')}. The two will become one, with the threads, checkpoints and settings of both.`,
  ].filter((doubt) => typeof doubt === 'string')
  if (doubts.length > 0 && !input.confirmed) return { outcome: 'doubtful', folder: to, doubts }

  const told = begun(id)
  const joined = other ? store.threads.inProject(other.id) : []
  await works.run({ label: 'Moving the project' }, async () => {
    if (other && threads.busyIn(other.id).length > 0) {
      throw new Error(`A thread is working in ${to}. Stop it first.`)
    }
    await threads.reloadAround(other ? [id, other.id] : [id], () => {
      if (other) absorbStore(storeDirOf(dataFolder, other.id), storeDirOf(dataFolder, id))
      store.db.durably(() => {
        // Trust was given for other files than these.
        if (unlike) store.db.run('UPDATE projects SET trusted = NULL WHERE id = ?', id)
        if (other) absorbRows(store, other.id, id)
        moveRows(store.db, id, from, to)
      })
    })
    store.projects.noteTrouble(id, undefined)
    for (const member of store.projects.family(id)) events.emit('project.changed', member)
    for (const thread of joined) threads.runner(thread.id).thread.announce()
    if (other) events.emit('project.deleted', { projectId: other.id })
    tellThreads(threads, told, from, to)
    await Promise.all([folders.release(id), other && folders.destroy(other.id)])
  })
  events.emit('history.changed', { projectId: id })
  events.emit('grants.changed', { projectId: id })
  noteTrouble(services, id, await troubleWith(to))
  return { outcome: 'located', problems: await repairWorktrees(services, store.projects.get(id)) }
}
