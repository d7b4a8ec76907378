import { STOPPED } from '../tools/outcome.ts'
import type { ToolOutcome } from '../types.ts'
import type { Action } from './actions.ts'
import { subagentCall } from './calls.ts'
import { turnFailure } from './failures.ts'
import type { Parts } from './parts.ts'
import type { Item, Turn } from './protocol.ts'

/** A subagent is a thread of its own on the same connection. Its row lasts as long as its turn. */
export class Subagents {
  readonly #parts: Parts
  readonly #lastReplies = new Map<string, string>()
  #changed = Promise.withResolvers<undefined>()

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** A new one can speak before Codex has said which call made it. Null if there is nothing to wait for. */
  whenKnown(threadId: string): Promise<void> | null {
    const { actions, work } = this.#parts
    const rows = [...work.subagents.values()]
    const starting = actions
      .of()
      .filter((action) => action.call.kind === 'subtask' && action.item && !rows.includes(action))
    if (work.subagents.has(threadId) || starting.length === 0) return null
    const changed = this.#changed
    for (const { life } of starting)
      life.signal.addEventListener('abort', () => changed.resolve(undefined), { once: true })
    return changed.promise.then(() => {
      if (this.#changed === changed) this.#changed = Promise.withResolvers()
      return this.whenKnown(threadId) ?? undefined
    })
  }

  /** False if the item tells of no new subagent. */
  adopt(action: Action, item: Item): boolean {
    const threadId =
      (item.type === 'subAgentActivity' && item.agentThreadId) ||
      (item.type === 'collabAgentToolCall' && item.receiverThreadIds[0])
    if (!threadId) return false
    this.#parts.work.subagents.set(threadId, action)
    this.#changed.resolve(undefined)
    this.#changed = Promise.withResolvers()
    return true
  }

  replied(threadId: string, text: string): void {
    this.#lastReplies.set(threadId, text)
  }

  /** One that is given more to do gets a new row, so that it can be seen and stopped. */
  async turnStarted(threadId: string, turn: Turn, mainId: string): Promise<void> {
    const { actions, work, place } = this.#parts
    const row = work.subagents.get(threadId)
    if (row && !row.life.signal.aborted) return row.stopping ? work.interrupt(threadId) : undefined
    const call = subagentCall(turn.id, { task_name: row?.call.object ?? 'A subagent' }, place)
    const again = actions.start(call, mainId)
    work.subagents.set(threadId, again)
    if (!work.turnOf(mainId)) actions.moveToBackground(again)
  }

  async turnEnded(threadId: string, { status, error }: Turn): Promise<void> {
    const { actions, work } = this.#parts
    const row = work.subagents.get(threadId)
    const result = this.#lastReplies.get(threadId) ?? ''
    this.#lastReplies.delete(threadId)
    const outcomes: Partial<Record<Turn['status'], ToolOutcome>> = {
      completed: { status: 'done', result },
      failed: { status: 'error', result: turnFailure(error).detail ?? '' },
    }
    await work.turnEnded(threadId, status === 'interrupted')
    // It may have begun its next turn meanwhile.
    if (row && !work.turnOf(threadId)) actions.end(row, outcomes[status] ?? STOPPED)
  }
}
