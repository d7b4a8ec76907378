import { watch, type FSWatcher } from 'node:fs'
import { basename, dirname } from 'node:path'
import type { folderCalls } from '../../shared/contract/workspace.ts'
import type { Project } from '../../shared/workspace.ts'
import { failureNotice } from '../agents/failure.ts'
import type { EngineContext } from '../engine/context.ts'
import type { Part } from '../engine/part.ts'
import type { History } from '../history/index.ts'
import type { Threads } from '../threads/threads.ts'
import { isUnmounted } from './mount.ts'
import { isLost, isThere, noteTrouble, troubleWith } from './presence.ts'

const STOPPED = 'The folder is gone, so this turn was stopped'
const ADVICE = 'Its checkpoints are kept. Locate the folder or bring it back, then try again.'

/** Project folders that have gone, moved or become read-only. Nothing here polls. */
export function createFolderCare(
  context: EngineContext,
  threads: Threads<History>,
): Part<typeof folderCalls> {
  const { store, events } = context
  const watchers = new Map<string, FSWatcher>()
  /** A look at a dead network disk may never end, so none is begun beside it. */
  const looking = new Map<string, Promise<void>>()
  /** Asked for or changed during a look, whose answer may be from before that. */
  const lookAgain = new Map<string, Project>()
  /** The end of the last work that was asked for on each folder. */
  const mending = new Map<string, Promise<unknown>>()
  let isClosed = false

  /** Resolves once an answer that is newer than the call has been noted. */
  function look(project: Project): Promise<void> {
    const underWay = looking.get(project.id)
    if (underWay) lookAgain.set(project.id, project)
    const done = underWay ?? lookNow(project)
    looking.set(project.id, done)
    return done
  }

  async function lookNow(project: Project): Promise<void> {
    const { id, folder } = project
    const trouble = await troubleWith(folder).finally(() => looking.delete(id))
    const next = lookAgain.get(id)
    lookAgain.delete(id)
    if (next && !isClosed) return look(next)
    const unmoved = 'SELECT 1 FROM projects WHERE id = ? AND folder = ?'
    if (isClosed || !store.db.get(unmoved, id, folder)) return
    const isGone = trouble === 'missing' || isUnmounted(store, project)
    noteTrouble(context, id, isGone ? 'missing' : trouble)
  }

  function unwatch(projectId: string): void {
    watchers.get(projectId)?.close()
    watchers.delete(projectId)
  }

  /** Where this can't be done, the next look is when the window gets the focus. */
  function awaitReturn(project: Project): void {
    const { id, folder } = project
    if (!isThere(dirname(folder))) return
    const giveUp = (error: unknown): void => {
      console.warn(`${dirname(folder)} can't be watched:`, error)
      unwatch(id)
    }
    const check = (): void => events.inBackground(`${folder} was not checked`, look(project))
    try {
      const watcher = watch(dirname(folder), { persistent: false }, (_, name) => {
        if (name === basename(folder)) check()
      })
      watchers.set(id, watcher.on('error', giveUp))
      // It may have returned before the watch began.
      check()
    } catch (error) {
      giveUp(error)
    }
  }

  const unsubscribe = events.subscribe(({ name, payload }) => {
    if (name === 'project.deleted') unwatch(payload.projectId)
    if (name !== 'project.changed') return
    const { id, folder, trouble, worktree, removedAt } = payload
    if (looking.has(id)) lookAgain.set(id, payload)
    unwatch(id)
    if (trouble === 'missing' && removedAt === null) awaitReturn(payload)
    if (isLost(payload) || worktree?.gone) {
      threads.halt(failureNotice(STOPPED, ADVICE, folder), id)
    }
  })

  /** A folder shows as found before the work on it has ended, so the next waits for that. */
  function alone<Value>(projectId: string, work: () => Promise<Value>): Promise<Value> {
    const result = Promise.resolve(mending.get(projectId)).then(() => {
      if (isClosed) throw new Error('Belay is closing.')
      return work()
    })
    const ended = Promise.allSettled([result]).then(() => {
      if (mending.get(projectId) === ended) mending.delete(projectId)
    })
    mending.set(projectId, ended)
    return result
  }

  return {
    handlers: {
      async 'projects.check'() {
        if (store.health.fault) store.health.recheck()
        const listed = store.projects.list().filter((one) => !one.removedAt && !one.worktree)
        await Promise.all(listed.map(look))
      },
      'projects.locate': (input) =>
        alone(input.projectId, async () => (await import('./locate.ts')).locate(threads, input)),
      'projects.recreate': ({ projectId }) =>
        alone(projectId, async () => (await import('./recreate.ts')).recreate(threads, projectId)),
    },
    close() {
      isClosed = true
      unsubscribe()
      for (const projectId of [...watchers.keys()]) unwatch(projectId)
      return Promise.resolve()
    },
  }
}
