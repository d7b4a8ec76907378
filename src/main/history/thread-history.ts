import { messageOf } from '../../shared/errors.ts'
import type { CheckpointMark, Effect } from '../../shared/items.ts'
import { hasFolder } from '../projects/presence.ts'
import { isOutOfRoom, StoreFault } from '../store/faults.ts'
import { endAction, openAction } from './actions.ts'
import { effectOf, netChanges, sharesOf } from './attribution.ts'
import type { EditRecord } from './records/edits.ts'
import { forgetThreadRows, trimDatabases } from './retention.ts'
import { saveCheckpoint, saveOnOpening } from './saving.ts'
import type { Services } from './services.ts'
import type { ThreadHistory, TurnRef, TurnStart } from './types.ts'
import type { Upkeep } from './upkeep.ts'
import { labelOf, quote } from './wording.ts'
import type { Work } from './works.ts'

const SAVING = 'Saving a checkpoint'
/** For work that only closing Belay may cut short. */
const UNCANCELLED = new AbortController().signal

const SWITCHED_OFF = {
  error: 'Checkpoints are switched off for this project, in Settings.',
  switchedOff: true,
}

export function threadHistory(services: Services, upkeep: Upkeep): ThreadHistory {
  const { store, events, threads, works, folders, edits, spans, checkpoints, databases } = services
  const running = new Map<string, EditRecord>()
  const turnLabels = new Map<string, string>()
  /** What each thread was last told of a failed dump. */
  const dumpFailures = new Map<string, string>()
  const warmed = new Set<string>()

  const isOff = (projectId: string): boolean => !store.projects.get(projectId).settings.checkpoints

  /** A full disk or a folder that is gone stops the agents, with a notice that says so. */
  function stopsWork(projectId: string, error: unknown): boolean {
    if (isOutOfRoom(error)) store.health.met(error)
    return isOutOfRoom(error) || error instanceof StoreFault || !hasFolder(services, projectId)
  }

  const marked = (projectId: string, saving: Promise<string>): Promise<CheckpointMark> =>
    saving.then(
      (id) => ({ id }),
      (error: unknown) => {
        stopsWork(projectId, error)
        return { error: messageOf(error) }
      },
    )

  function warn(threadId: string, title: string, advice: string, detail: string): void {
    threads.addNotice(threadId, { level: 'warning', title, advice, detail, remedies: [] })
  }

  async function startTurn(turn: TurnStart, work: Work): Promise<string> {
    const { projectId, threadId, itemId, prompt } = turn
    const subject = prompt === null ? 'a turn that the agent started' : quote(prompt, 120)
    const about = { projectId, threadId, itemId, kind: 'turn', label: `Before ${subject}` } as const
    turnLabels.set(turn.turnId, `After ${subject}`)
    const { id, problems } = await saveCheckpoint(services, about, work)
    const failure = problems.join(' ')
    if (!work.signal.aborted) {
      if (failure && failure !== dumpFailures.get(threadId)) {
        const advice = 'The files were saved. Until this is mended, a restore puts back only files.'
        warn(threadId, 'The database is not in this checkpoint', advice, failure)
      }
      dumpFailures.set(threadId, failure)
    }
    trimDatabases(services, threadId)
    await databases
      .dropUnused()
      .catch((error: unknown) => events.report('An old database snapshot was not deleted', error))
    return id
  }

  async function endTurn(turn: TurnRef, work: Work): Promise<Effect | null> {
    const { projectId, threadId, turnId } = turn
    const label = turnLabels.get(turnId) ?? 'After a turn'
    turnLabels.delete(turnId)
    edits.detachOpenFromTurn(turnId)
    const own = edits.ofTurn(turnId)
    const [first] = own
    if (!first) return null
    const folder = await folders.covered(projectId)
    checkpoints.add(await folder.snapshot(work), { projectId, threadId, kind: 'turn-end', label })
    events.emit('history.changed', { projectId })
    if (own.length === 1) return { files: first.files, added: first.added, removed: first.removed }
    const shares = await sharesOf(services, folder.disk, spans.ofEdits(own.map(({ id }) => id)))
    const effect = await effectOf(folder.disk, netChanges(shares))
    return effect.files > 0 ? effect : null
  }

  return {
    warmUp(projectId) {
      if (warmed.has(projectId) || isOff(projectId)) return
      if (!hasFolder(services, projectId)) return
      warmed.add(projectId)
      const saving = works.run({ label: SAVING }, async (work) => {
        try {
          await saveOnOpening(services, await folders.get(projectId), work)
        } catch (error) {
          if (!work.signal.aborted && !stopsWork(projectId, error)) throw error
        }
      })
      events.inBackground("This project's files can't be saved in checkpoints", saving)
    },

    beforeTurn: async (turn, signal) =>
      isOff(turn.projectId)
        ? SWITCHED_OFF
        : marked(
            turn.projectId,
            works.run({ label: SAVING, signal }, (work) => startTurn(turn, work)),
          ),

    afterTurn: (turn) =>
      works
        .run({ label: SAVING, signal: UNCANCELLED }, (work) => endTurn(turn, work))
        .catch((error: unknown) => {
          if (!stopsWork(turn.projectId, error)) {
            events.report('The checkpoint after a turn was not saved', error)
          }
          return null
        }),

    beforeAction: async (start, signal) =>
      // With no checkpoint to fail, nothing else would keep a write from making the folder anew.
      isOff(start.projectId) && hasFolder(services, start.projectId)
        ? SWITCHED_OFF
        : marked(
            start.projectId,
            works.run({ label: SAVING, signal }, async (work) => {
              const edit = await openAction(services, start, work)
              running.set(start.action.id, edit)
              return edit.checkpointId
            }),
          ),

    async afterAction(actionId) {
      const edit = running.get(actionId)
      if (!edit) return null
      running.delete(actionId)
      try {
        const options = { label: SAVING, signal: UNCANCELLED }
        return await works.run(options, (work) => endAction(services, edit, work))
      } catch (error) {
        const title = `What ${quote(labelOf(edit))} changed was not recorded`
        const advice =
          'You can still restore files to before it. Its changes will show as made outside this thread.'
        stopsWork(edit.projectId, error)
        if (edit.threadId) warn(edit.threadId, title, advice, messageOf(error))
        else events.report(title, error)
        return null
      }
    },

    async forgetThread(threadId) {
      try {
        const { projectId } = store.threads.get(threadId)
        dumpFailures.delete(threadId)
        if (forgetThreadRows(services, threadId) === 0) return
        events.emit('history.changed', { projectId })
        await databases.dropUnused()
        upkeep.freeSpace(projectId)
      } catch (error) {
        events.report("The thread's checkpoints were not all deleted", error)
      }
    },
  }
}
