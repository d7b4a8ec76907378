import { randomUUID } from 'node:crypto'
import type { Answer, Request, RequestOf } from '../../shared/requests.ts'
import type { ThreadModel } from './thread-model.ts'

export type RequestDraft = {
  [Type in Request['type']]: Omit<RequestOf<Type>, 'id' | 'since' | 'subtask'>
}[Request['type']]

const FITTING: Record<Request['type'], Answer['type']> = {
  approval: 'allow',
  question: 'answers',
  plan: 'approve-plan',
}

/** A thread's requests that wait for the person. Each ends exactly once. */
export class WaitingRequests {
  readonly #thread: ThreadModel
  readonly #resolvers = new Map<string, (answer: Answer | null) => void>()

  constructor(thread: ThreadModel) {
    this.#thread = thread
  }

  /** Resolves with null if the request ends unanswered. */
  async ask(draft: RequestDraft, signal: AbortSignal): Promise<Answer | null> {
    if (signal.aborted) return null
    const thread = this.#thread
    const { parentId } = thread.transcript.update(draft.actionId, 'action', { status: 'waiting' })
    const subtask = parentId && thread.transcript.get(parentId, 'action').object
    const request: Request = { ...draft, id: randomUUID(), since: Date.now(), subtask }
    thread.services.store.turns.addRequest(thread.id, request)
    const { promise, resolve } = Promise.withResolvers<Answer | null>()
    this.#resolvers.set(request.id, resolve)
    thread.set({ requests: [...thread.live.requests, request] })
    thread.callForAttention({ cause: 'request', requestId: request.id, text: request.title })
    const withdraw = (): void => this.#end(request.id, null)
    signal.addEventListener('abort', withdraw, { once: true })
    return promise.finally(() => signal.removeEventListener('abort', withdraw))
  }

  answer(requestId: string, answer: Answer): void {
    const request = this.#thread.live.requests.find(({ id }) => id === requestId)
    if (!request) throw new Error('That request has already ended.')
    if (answer.type !== 'deny' && answer.type !== FITTING[request.type]) {
      throw new Error(`"${answer.type}" is no answer to this ${request.type}.`)
    }
    this.#end(requestId, answer)
  }

  #end(requestId: string, answer: Answer | null): void {
    const resolve = this.#resolvers.get(requestId)
    if (!resolve) return
    this.#resolvers.delete(requestId)
    const thread = this.#thread
    thread.set({ requests: thread.live.requests.filter(({ id }) => id !== requestId) })
    resolve(answer)
    thread.services.store.turns.endRequest(requestId, answer)
  }
}
