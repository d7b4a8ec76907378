import { STOPPED } from '../tools/outcome.ts'
import type { AgentHost, Decision, Revised, ToolCall, ToolOutcome } from '../types.ts'
import { NOT_RUN } from './outcomes.ts'
import type { Item } from './protocol.ts'

/** A call whose row is open. */
export interface Action {
  call: ToolCall
  /** The main thread, or a subagent's. */
  threadId: string
  life: AbortController
  allowed?: boolean
  /** What the model was told in place of a result. */
  refusal?: string
  /** Codex has taken it up, and will report its end. */
  item?: Item
  /** The model has had a result from it, though it still runs. */
  yielded?: boolean
  background?: boolean
  stopping?: boolean
  /** How much of its output has been passed on. */
  streamed: number
}

/** The open rows of one run of Codex, which hooks, requests and items all speak of by one id. */
export class Actions {
  readonly #host: AgentHost
  readonly #parentOf: (threadId: string) => string | null
  readonly #open = new Map<string, Action>()
  readonly #ending = new Set<Promise<void>>()
  /** Codex can still report on a call whose row has ended, which must not start another. */
  readonly #ended = new Set<string>()
  /** The main thread's. */
  model: string | null = null

  constructor(host: AgentHost, parentOf: (threadId: string) => string | null) {
    this.#host = host
    this.#parentOf = parentOf
  }

  get(id: string): Action | undefined {
    return this.#open.get(id)
  }

  hasEnded(id: string): boolean {
    return this.#ended.has(id)
  }

  of(threadId?: string): Action[] {
    return [...this.#open.values()].filter((action) => !threadId || action.threadId === threadId)
  }

  /** Gives the open one, if there is one. */
  start(call: ToolCall, threadId: string): Action {
    const open = this.#open.get(call.id)
    if (open) return open
    const action = { call, threadId, life: new AbortController(), streamed: 0 }
    this.#open.set(call.id, action)
    this.#ended.delete(call.id)
    const parentCallId = this.#parentOf(threadId)
    const model = parentCallId ? null : this.model
    this.#host.emit({ type: 'action-started', call, parentCallId, model })
    return action
  }

  async authorize(action: Action, call: ToolCall): Promise<Decision<{ revised?: Revised }>> {
    action.call = call
    action.allowed = false
    for (const earlier of this.of(action.threadId))
      if (earlier.yielded && earlier !== action) this.moveToBackground(earlier)
    // What ran before must be recorded first, or it would seem to have made this call's changes.
    await this.settled()
    const decision = await this.#host.authorize(call, action.life.signal)
    action.allowed = decision.allowed
    if (decision.allowed) action.call = decision.revised?.call ?? call
    else action.refusal = decision.reason
    return decision
  }

  output(id: string, text: string): void {
    const action = this.#open.get(id)
    if (!action) return
    action.streamed += text.length
    this.#host.emit({ type: 'action-output', callId: id, text })
  }

  /** What a command prints as it starts is in its final output only. That in turn is cut when long. */
  wholeOutput({ call, streamed }: Action, text: string): void {
    if (text.length > streamed)
      this.#host.emit({ type: 'action-output', callId: call.id, text, whole: streamed > 0 })
  }

  moveToBackground(action: Action): void {
    if (action.background) return
    action.background = true
    this.#track(this.#host.settle(action.call.id))
    this.#host.emit({ type: 'action-backgrounded', callId: action.call.id })
  }

  end(action: Action, known: ToolOutcome | Promise<ToolOutcome>): void {
    const callId = action.call.id
    if (!this.#open.delete(callId)) return
    this.#ended.add(callId)
    action.life.abort()
    const { refusal, stopping } = action
    const finish = async (): Promise<void> => {
      const [reported] = await Promise.all([known, this.#host.settle(callId)])
      const stopped = stopping && reported.status !== 'done'
      const outcome = stopped ? STOPPED : { ...reported, result: refusal ?? reported.result }
      this.#host.emit({ type: 'action-ended', callId, outcome })
    }
    this.#track(finish())
  }

  /** The model has had the results of its calls. Of one that Codex rejected, Belay hears nothing more. */
  resultsGiven(threadId: string): void {
    for (const action of this.of(threadId)) {
      if (action.allowed && !action.item) this.end(action, NOT_RUN)
      else if (action.item?.type === 'commandExecution') action.yielded = action.allowed
    }
  }

  /** Resolves once what the ended calls did on disk is recorded. */
  async settled(): Promise<void> {
    while (this.#ending.size > 0) await Promise.all(this.#ending)
  }

  #track(work: Promise<void>): void {
    const tracked = work.finally(() => this.#ending.delete(tracked))
    this.#ending.add(tracked)
  }
}
