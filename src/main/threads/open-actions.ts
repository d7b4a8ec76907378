import type { ActionBody } from '../../shared/action-detail.ts'
import type { ActionItem } from '../../shared/items.ts'
import { progressOf } from '../agents/tools/describe.ts'
import { verbFor } from '../agents/tools/kinds.ts'
import type { ToolCall, ToolOutcome } from '../agents/types.ts'
import type { StoredDetail } from '../store/items.ts'
import { KnownFiles } from './known-files.ts'
import type { ThreadModel } from './thread-model.ts'

/** An action that has not yet ended. */
export interface OpenAction {
  call: ToolCall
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
  readonly #knownFiles = new KnownFiles()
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

  ofItem(itemId: string): OpenAction | undefined {
    return [...this.#open.values()].find((action) => action.itemId === itemId)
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
    const action = { call, itemId, turnId, parent, background: false, life: new AbortController() }
    this.#open.set(call.id, action)
    if (kind === 'subtask') this.#subtasks.set(call.id, action)
  }

  update(action: OpenAction, patch: Partial<ActionItem>): ActionItem {
    return this.#thread.transcript.update(action.itemId, 'action', patch)
  }

  describe(
    action: OpenAction,
    patch: { body?: ActionBody; call?: string; result?: string },
  ): StoredDetail {
    const { items } = this.#thread.services.store
    const stored = items.detail(action.itemId)
    const detail = { ...stored, ...patch, body: patch.body ?? stored.body }
    items.saveDetail(action.itemId, detail)
    // Announcing the row makes an open inspector read its detail again.
    this.update(action, {})
    return detail
  }

  moveToBackground(callId: string): void {
    const action = this.#open.get(callId)
    if (!action) return
    action.background = true
    const item = this.#thread.transcript.get(action.itemId, 'action')
    const kind = item.kind === 'terminal' ? 'command' : 'subtask'
    const verb = verbFor(item.tool, 'running', true)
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
    if (action.background) {
      const background = this.#thread.live.background.filter((w) => w.actionId !== action.itemId)
      this.#thread.set({ background })
    }
    try {
      this.#recordEnd(action, outcome)
    } catch (error) {
      // Stop and quit end actions too, and must get through all of them.
      this.#thread.services.events.report('The conversation could not be saved', error)
    }
    this.#endWhere((child) => child.parent === action && !child.background)
    const ending = this.#finish(action, outcome).finally(() => this.#ending.delete(ending))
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

  #recordEnd(action: OpenAction, outcome: ToolOutcome): void {
    const { result, exitCode = null } = outcome
    const { body } = this.describe(action, { result, body: outcome.body })
    // The agent's own hooks can let a call run that Belay did not.
    const ran = outcome.status === 'done' || exitCode !== null
    const status = ran ? outcome.status : (action.verdict ?? outcome.status)
    const summary = outcome.summary ?? (body.type === 'todos' ? progressOf(body.todos) : null)
    const verb = verbFor(action.call.tool, status, action.background)
    this.update(action, { status, exitCode, summary, verb, endedAt: Date.now() })
  }

  async #finish(action: OpenAction, outcome: ToolOutcome): Promise<void> {
    const { store, differ, events } = this.#thread.services
    const { call, itemId } = action
    const { text, basis } = this.#knownFiles.before(call, outcome)
    this.#knownFiles.learn(call, outcome)
    await action.settle?.()
    try {
      if (!call.edit || store.items.detail(itemId).body.type === 'edit') return
      const earlier = text === null ? null : Buffer.from(text)
      const diff = await differ.call('diffOfProposal', call.object, earlier, call.edit)
      this.describe(action, { body: { type: 'edit', diff, basis } })
    } catch (error) {
      events.report(`The change to ${call.object} could not be worked out`, error)
    }
  }

  #endWhere(matches: (action: OpenAction) => boolean): void {
    for (const [callId, action] of this.#open) if (matches(action)) this.end(callId, STOPPED)
  }
}

export const formatInput = (call: ToolCall): string => JSON.stringify(call.input ?? {}, null, 2)
