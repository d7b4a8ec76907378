import type { AgentEvent, AgentHost } from '../agents/types.ts'
import type { Gate } from './gate.ts'
import type { OpenActions } from './open-actions.ts'
import type { ThreadModel } from './thread-model.ts'

const isModelAnswer = (event: AgentEvent): boolean =>
  'parentCallId' in event && event.parentCallId === null

/** A thread as its agent's adapter sees it. */
export function agentHost(
  thread: ThreadModel,
  gate: Gate,
  actions: OpenActions,
  runner: Pick<AgentHost, 'emit' | 'wake'>,
): AgentHost {
  /** How many notes went with the latest prompt. A Stop or a failure can still drop that prompt. */
  let given = 0
  const forgetGiven = (): void => {
    thread.remember({ notes: thread.memory.notes.slice(given) })
    given = 0
  }
  return {
    emit(event) {
      try {
        runner.emit(event)
        if (given > 0 && isModelAnswer(event)) forgetGiven()
      } catch (error) {
        thread.services.events.report('The conversation could not be saved', error)
      }
    },
    wake: runner.wake,
    takeNotes() {
      const { notes } = thread.memory
      given = notes.length
      return notes
    },
    authorize: (call, signal) => gate.authorize(call, signal),
    ask: (...request) => gate.ask(...request),
    reviewPlan: (...request) => gate.reviewPlan(...request),
    settle: async (callId) => actions.get(callId)?.settle?.(),
  }
}
