import type { AgentHost } from '../agents/types.ts'
import type { Gate } from './gate.ts'
import type { OpenActions } from './open-actions.ts'
import type { ThreadModel } from './thread-model.ts'

/** A thread as its agent's adapter sees it. */
export function agentHost(
  thread: ThreadModel,
  gate: Gate,
  actions: OpenActions,
  runner: Pick<AgentHost, 'emit' | 'wake'>,
): AgentHost {
  return {
    emit(event) {
      try {
        runner.emit(event)
      } catch (error) {
        thread.services.events.report('The conversation could not be saved', error)
      }
    },
    wake: runner.wake,
    takeNotes() {
      const { notes } = thread.memory
      if (notes.length > 0) thread.remember({ notes: [] })
      return notes
    },
    authorize: (call, signal) => gate.authorize(call, signal),
    ask: (...request) => gate.ask(...request),
    reviewPlan: (...request) => gate.reviewPlan(...request),
    settle: async (callId) => actions.get(callId)?.settle?.(),
  }
}
