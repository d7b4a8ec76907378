import { existsSync, watch } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { AppEvent } from '../src/shared/contract/index.ts'
import { listSome } from '../src/shared/history.ts'
import { Refused } from './app.ts'
import { PageLost } from './page.ts'
import type { TurnMoment } from './plan.ts'
import { confirmRestore, filesIn, filesOf, pathsThatDiffer, previewRestore } from './restoring.ts'
import type { Project, Stage } from './stage.ts'

function isMoment({ name, payload }: AppEvent, threadId: string, moment: TurnMoment): boolean {
  if (name === 'thread.state' && payload.threadId === threadId) {
    if (moment === 'approval') return payload.requests.length > 0
    const phase = payload.turn?.phase
    // With an agent that is running already, that phase may be over before it is announced.
    return phase === moment || (moment === 'starting' && phase === 'working')
  }
  if (name !== 'thread.items' || payload.threadId !== threadId) return false
  if (moment === 'streaming') return payload.items.some(({ type }) => type === 'reply')
  const kind = { edit: 'edit', command: 'terminal' }[moment as string]
  return payload.items.some(
    (item) => item.type === 'action' && item.kind === kind && item.allowedBy !== null,
  )
}

export async function nextMoment(
  { app, patience }: Stage,
  threadId: string,
  moment: TurnMoment,
): Promise<void> {
  const come = Promise.withResolvers<undefined>()
  const listen = (event: AppEvent): void => {
    if (isMoment(event, threadId, moment)) come.resolve(undefined)
  }
  app.on('event', listen)
  await patience.within(`the next ${moment} in thread ${threadId}`, come.promise)
  app.off('event', listen)
}

const journalOf = ({ store }: Project): string => join(store, 'belay', 'journal.json')

export const isMidWrite = (project: Project): boolean => existsSync(journalOf(project))

/** Resolves once the store has nothing else to do, having started its process if need be. */
export async function waitForStore({ app }: Stage, { id: projectId }: Project): Promise<void> {
  const [latest] = await app.call('checkpoints.list', { projectId })
  if (latest) await app.call('checkpoints.compare', { fromId: latest.id })
}

/**
 * Restores a checkpoint, and strikes once the journal is written. Afterwards the folder must be
 * wholly as it was, or wholly as the checkpoint has it.
 */
export async function duringRestore(
  stage: Stage,
  project: Project,
  checkpointId: string,
  strike: () => Promise<void>,
): Promise<void> {
  const { app, patience } = stage
  const journal = journalOf(project)
  const written = Promise.withResolvers<'written'>()
  const watcher = watch(dirname(journal), (_, name) => {
    if (name === basename(journal)) written.resolve('written')
  }).unref()
  project.isRestoring = true
  for (;;) {
    await app.call('restore.stopThreads', { projectId: project.id })
    const preview = await previewRestore(stage, project, checkpointId)
    const before = filesIn(project)
    const ending = confirmRestore(stage, preview).then(({ outcome }) => outcome)
    const first = await Promise.race([written.promise, ending])
    // A message was on its way when the threads were stopped.
    if (first === 'busy' || first === 'stale') continue
    watcher.close()
    const cutShort = ending.catch((error: unknown) => {
      const isStoreLost = error instanceof Refused && error.message.includes('process stopped')
      if (!isStoreLost && !(error instanceof PageLost)) throw error
    })
    await Promise.all([strike(), cutShort])
    await waitForStore(stage, project)
    const now = filesIn(project)
    const unrestored = pathsThatDiffer(now, filesOf(stage, project, checkpointId))
    const touched = pathsThatDiffer(now, before)
    if (unrestored.length > 0 && touched.length > 0) {
      throw new Error(
        `A restore in ${project.name} was left half done: it changed ${listSome(touched)}, but not ${listSome(unrestored)}.`,
      )
    }
    project.isRestoring = false
    return patience.changed()
  }
}
