import type { ActionBody } from '../../shared/action-detail.ts'
import type { ActionItem } from '../../shared/items.ts'
import type { ToolCall, ToolOutcome } from '../agents/types.ts'
import type { ThreadModel } from './thread-model.ts'

/** An action that has not yet ended. */
export interface OpenAction {
  itemId: string
  turnId: string
  parent: OpenAction | undefined
  background: boolean
  /** Aborts when the action ends, which withdraws any request for it. */
  life: AbortController
  /** Set where Belay knows better than the agent's result, as when the person denied it. */
  verdict?: 'denied' | 'stopped'
  /** Records what it did on disk. Safe to call again. */
  settle?: () => Promise<void>
}

const STOPPED: ToolOutcome = { status: 'stopped', result: 'It was stopped before it finished.' }

/** Keeps the rows of a thread's actions, from start to end. */
export class OpenActions {
  readonly #thread: ThreadModel
  readonly #open = new Map<string, OpenAction>()
  /** Kept after they end, because a subagent can be woken again. */
  readonly #subtasks = new Map<string, OpenAction>()
  readonly #ending = new Set<Promise<void>>()

  constructor(thread: ThreadModel) {
    this.#thread = thread
  }

  get(callId: string): OpenAction | undefined {
    return this.#open.get(callId)
  }

  subtask(callId: string | null): OpenAction | undefined {
    return this.#subtasks.get(callId ?? '')
  }

  callIdOf(itemId: string): string | undefined {
    return [...this.#open].find(([, action]) => action.itemId === itemId)?.[0]
  }

  start(
    call: ToolCall,
    parent: OpenAction | undefined,
    turnId: string,
    model: string | null,
  ): void {
    const { store } = this.#thread.services
    const { tool, kind, verb, object } = call
    const { id: itemId } = store.db.transaction(() => {
      const item = this.#thread.transcript.add({
        type: 'action',
        ...{ turnId, parentId: parent?.itemId, tool, kind, verb, object, model },
        ...{ status: 'pending', background: false, reverted: false, childCount: 0 },
        ...{ exitCode: null, summary: null, endedAt: null, allowedBy: null },
        ...{ checkpoint: null, effect: null },
      })
      store.items.saveDetail(item.id, { body: call.body, call: formatInput(call), result: null })
      return item
    })
    const action = { itemId, turnId, parent, background: false, life: new AbortController() }
    this.#open.set(call.id, action)
    if (kind === 'subtask') this.#subtasks.set(call.id, action)
  }

  update(action: OpenAction, patch: Partial<ActionItem>): ActionItem {
    return this.#thread.transcript.update(action.itemId, 'action', patch)
  }

  describe(action: OpenAction, patch: { body?: ActionBody; call?: string; result?: string }): void {
    const { items } = this.#thread.services.store
    const detail = items.detail(action.itemId)
    items.saveDetail(action.itemId, { ...detail, ...patch, body: patch.body ?? detail.body })
    // Announcing the row makes an open inspector read its detail again.
    this.update(action, {})
  }

  moveToBackground(callId: string): void {
    const action = this.#open.get(callId)
    if (!action) return
    action.background = true
    const item = this.#thread.transcript.get(action.itemId, 'action')
    const kind = item.kind === 'terminal' ? 'command' : 'subtask'
    const verb = kind === 'command' ? 'Ran in the background' : item.verb
    this.update(action, { background: true, status: 'running', verb })
    const entry = {
      actionId: item.id,
      kind,
      title: item.object || item.verb,
      since: item.at,
    } as const
    this.#thread.set({ background: [...this.#thread.live.background, entry] })
  }

  end(callId: string, outcome: ToolOutcome): void {
    const action = this.#open.get(callId)
    if (!action) return
    this.#open.delete(callId)
    action.life.abort()
    const { result, body, exitCode = null, summary = null } = outcome
    this.describe(action, { result, body })
    const status = action.verdict ?? outcome.status
    this.update(action, { status, exitCode, summary, endedAt: Date.now() })
    if (action.background) {
      const background = this.#thread.live.background.filter((w) => w.actionId !== action.itemId)
      this.#thread.set({ background })
    }
    this.#endWhere((child) => child.parent === action && !child.background)
    if (!action.settle) return
    const ending = action.settle().finally(() => this.#ending.delete(ending))
    this.#ending.add(ending)
  }

  /** Ends what the turn was waiting for. Background work, and what that is doing, goes on. */
  endForeground(): void {
    this.#endWhere((action) => !action.parent && !action.background)
  }

  endAll(): void {
    this.#endWhere(() => true)
  }

  /** Resolves once every ended action's effect is recorded. */
  async settled(): Promise<void> {
    await Promise.all(this.#ending)
  }

  #endWhere(matches: (action: OpenAction) => boolean): void {
    for (const [callId, action] of this.#open) if (matches(action)) this.end(callId, STOPPED)
  }
}

export const formatInput = (call: ToolCall): string => JSON.stringify(call.input ?? {}, null, 2)
