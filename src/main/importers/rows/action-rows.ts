import type { ActionBody } from '../../../shared/action-detail.ts'
import { plural } from '../../../shared/format.ts'
import type { ActionItem, Todo } from '../../../shared/items.ts'
import { progressOf } from '../../agents/tools/describe.ts'
import { verbFor } from '../../agents/tools/kinds.ts'
import type { ToolCall, ToolOutcome } from '../../agents/types.ts'
import { diffOfProposal } from '../../review/proposed-edit.ts'
import type { StoredDetail } from '../../store/items.ts'
import { KnownFiles } from '../../threads/known-files.ts'
import type { Base, Draft, Drafts } from './drafts.ts'

/** One row is one write, which the main thread can't break off. */
const LONGEST_RESULT = 1_000_000
const CHUNK_LENGTH = 64 * 1024

interface Action extends Draft<ActionItem> {
  call: ToolCall
  detail: StoredDetail
  outputLength: number
  /** It, or a subtask that it is part of, goes on after its turn. */
  outlivesTurn: () => boolean
}

export type Subtask = Pick<Action, 'item' | 'outlivesTurn'>

function cut(text: string, whereWhole: string): string {
  if (text.length <= LONGEST_RESULT) return text
  const rest = plural(text.length - LONGEST_RESULT, 'more character')
  return `${text.slice(0, LONGEST_RESULT).toWellFormed()}\n… ${rest}, in ${whereWhole}.`
}

/** Keeps the rows of a log's actions, as `OpenActions` does for a live thread. */
export class ActionRows {
  readonly #drafts: Drafts
  /** A result may still come for one that the end of its turn stopped. */
  readonly #unanswered = new Map<string, Action>()
  readonly #running = new Set<Action>()
  readonly #subtasks = new Map<string, Subtask>()
  readonly #knownFiles = new KnownFiles()

  constructor(drafts: Drafts) {
    this.#drafts = drafts
  }

  subtask(callId: string): Subtask | undefined {
    return this.#subtasks.get(callId)
  }

  start(call: ToolCall, base: Base, model: string | null, parent?: Subtask): void {
    const { tool, kind, verb, object } = call
    const { id, parentId, turnId, at, position } = base
    const item: ActionItem = {
      id,
      parentId,
      turnId,
      at,
      position,
      type: 'action',
      tool,
      kind,
      verb,
      object,
      model,
      status: 'running',
      background: false,
      reverted: false,
      childCount: 0,
      exitCode: null,
      summary: null,
      endedAt: null,
      allowedBy: null,
      checkpoint: null,
      effect: null,
    }
    const input = JSON.stringify(call.input ?? {}, null, 2)
    const detail = { body: call.body, call: cut(input, 'the log'), result: null }
    const outlivesTurn = (): boolean => item.background || parent?.outlivesTurn() === true
    const action = { item, call, detail, outputLength: 0, outlivesTurn }
    this.#unanswered.set(call.id, action)
    this.#running.add(action)
    if (kind === 'subtask') this.#subtasks.set(call.id, { item, outlivesTurn })
    this.#drafts.save(action)
  }

  output(callId: string, output: string): void {
    const action = this.#unanswered.get(callId)
    if (!action) return
    const offset = action.outputLength
    action.outputLength += output.length
    if (this.#drafts.replaying) return
    for (let from = 0; from < output.length;) {
      let to = from + CHUNK_LENGTH
      if ((output.codePointAt(to - 1) ?? 0) > 0xffff) to++
      const text = output.slice(from, to).toWellFormed()
      ;(action.chunks ??= []).push({
        start: offset + from,
        stop: offset + from + text.length,
        text,
      })
      from = to
    }
    this.#drafts.save(action)
  }

  moveToBackground(callId: string): void {
    const action = this.#unanswered.get(callId)
    if (!action) return
    action.item.background = true
    action.item.verb = verbFor(action.item.tool, 'running', true)
    this.#drafts.save(action)
  }

  /** Returns the action's item id. */
  setTodos(callId: string, todos: Todo[]): string | undefined {
    const action = this.#unanswered.get(callId)
    if (action) action.detail.body = { type: 'todos', todos }
    return action?.item.id
  }

  end(callId: string, outcome: ToolOutcome): void {
    const action = this.#unanswered.get(callId)
    if (!action) return
    this.#unanswered.delete(callId)
    this.#running.delete(action)
    const { item, call, detail } = action
    const { status, result } = outcome
    const body = outcome.body ?? this.#proposedEdit(call, outcome) ?? detail.body
    this.#knownFiles.learn(call, outcome)
    detail.body = body.type === 'read' ? { ...body, text: cut(body.text, 'the log') } : body
    detail.result = cut(result, action.outputLength > LONGEST_RESULT ? 'its output' : 'the log')
    item.status = status
    item.exitCode = outcome.exitCode ?? null
    item.endedAt = Math.max(item.at, this.#drafts.at)
    item.summary = outcome.summary ?? (body.type === 'todos' ? progressOf(body.todos) : null)
    if (call.kind === 'knowledge') item.verb = verbFor(call.tool, status, false)
    if (body.type === 'edit' && body.basis !== 'unknown' && status === 'done') {
      item.effect = { files: 1, added: body.diff.added, removed: body.diff.removed }
    }
    this.#drafts.save(action)
  }

  saveRunning(): void {
    for (const action of this.#unanswered.values()) {
      if (action.item.status === 'running') this.#drafts.save(action)
    }
  }

  /** Stops what the turn was waiting for. */
  endForeground(): void {
    for (const action of this.#running) {
      this.#running.delete(action)
      if (action.outlivesTurn()) continue
      action.item.status = 'stopped'
      this.#drafts.save(action)
    }
  }

  #proposedEdit(call: ToolCall, outcome: ToolOutcome): ActionBody | undefined {
    if (!call.edit || this.#drafts.replaying) return undefined
    const { text, basis } = this.#knownFiles.before(call, outcome)
    const diff = diffOfProposal(call.object, text === null ? null : Buffer.from(text), call.edit)
    return { type: 'edit', diff, basis }
  }
}
