import { readFileSync } from 'node:fs'
import { join, win32 } from 'node:path'
import type { ActionBody } from '../../../shared/action-detail.ts'
import { describeResult, describeTaskEnd, outputIn } from '../../agents/claude/results.ts'
import { changesTasks, tasksAfter, type Task } from '../../agents/claude/task-list.ts'
import { describeTool } from '../../agents/tools/describe.ts'
import { asText, field, list, number, text } from '../../agents/tools/fields.ts'
import type { Place } from '../../agents/tools/place.ts'
import type { ToolCall, ToolOutcome } from '../../agents/types.ts'
import { contentAfter } from '../../review/proposed-edit.ts'
import { sizeOf } from '../logs/folders.ts'
import { withinForeignFolder } from '../logs/place.ts'
import { diffFromHunks, diffOfVersions } from '../rows/edit-diffs.ts'
import type { Emit } from '../types.ts'
import type { UserText } from './user-text.ts'

const MOST_SAVED_OUTPUT = 64 * 1024 ** 2

function patchOf(response: unknown): string {
  const range = (hunk: unknown, side: string): string =>
    `${number(hunk, `${side}Start`)},${number(hunk, `${side}Lines`)}`
  return list(response, 'structuredPatch')
    .flatMap((hunk) => [
      `@@ -${range(hunk, 'old')} +${range(hunk, 'new')} @@`,
      ...list(hunk, 'lines'),
    ])
    .join('\n')
}

/** A result often holds the file as it was, which a live thread would have read from the disk. */
function editBody({ edit, object }: ToolCall, response: unknown): ActionBody | undefined {
  if (!edit) return undefined
  const before = text(response, 'originalFile') || text(response, 'originalFileContents')
  const after = before && field(response, 'userModified') !== true && contentAfter(before, edit)
  if (before && typeof after === 'string') {
    return { type: 'edit', diff: diffOfVersions(object, before, after) }
  }
  // Second best, because Claude Code turns the tabs in its patch into spaces.
  const patch = patchOf(response)
  return patch ? { type: 'edit', diff: diffFromHunks(object, patch) } : undefined
}

function bodyAfter(call: ToolCall, response: unknown): ActionBody | undefined {
  const { body, kind } = call
  if (kind === 'edit') return editBody(call, response)
  const plan = kind === 'plan' && text(response, 'plan')
  if (plan) return { type: 'plan', plan }
  const given = field(response, 'answers')
  if (body.type !== 'question' || !given) return undefined
  const answers = body.questions.map((question) => [field(given, question.text) ?? []].flat())
  return { ...body, answers: answers.map((chosen) => chosen.map(asText)) }
}

/** Pairs a log's calls with their results, by id. */
export class LoggedCalls {
  tasks: Task[] = []
  readonly #emit: Emit
  readonly #sessionFolder: string
  readonly #folder: string | null
  readonly #seen = new Set<string>()
  readonly #open = new Map<string, { call: ToolCall; isOwn: boolean }>()
  readonly #callOfTask = new Map<string, string>()

  constructor(emit: Emit, sessionFolder: string, folder: string | null) {
    this.#folder = folder
    this.#emit = emit
    this.#sessionFolder = sessionFolder
  }

  get count(): number {
    return this.#seen.size
  }

  /** Undefined for a call that was logged before. */
  start(
    block: unknown,
    place: Place,
    { parentCallId, model }: { parentCallId: string | null; model: string | null },
  ): ToolCall | undefined {
    const id = text(block, 'id')
    if (this.#seen.has(id)) return undefined
    this.#seen.add(id)
    const described = describeTool(id, text(block, 'name'), field(block, 'input'), place)
    const call = withinForeignFolder(described, this.#folder)
    this.#open.set(id, { call, isOwn: !parentCallId })
    this.#emit({ type: 'action-started', call, parentCallId, model })
    return call
  }

  result(block: unknown, response: unknown): void {
    const callId = text(block, 'tool_use_id')
    const open = this.#open.get(callId)
    if (!open) return
    const { call, isOwn } = open
    const isError = field(block, 'is_error') === true
    const isLaunched = text(response, 'status') === 'async_launched'
    const taskId = isLaunched ? text(response, 'agentId') : text(response, 'backgroundTaskId')
    if (taskId && !isError) {
      this.#callOfTask.set(taskId, callId)
      return this.#emit({ type: 'action-backgrounded', callId })
    }
    const outcome = describeResult(call, { content: field(block, 'content'), isError, response })
    if (outcome.status === 'done') {
      outcome.body ??= bodyAfter(call, response)
      if (isOwn && changesTasks(call.tool)) this.#changeTasks(call, response)
    }
    if (call.kind === 'terminal') {
      const output = this.#savedOutput(response) ?? outputIn(outcome, response)
      // Old versions give a failed command's output with no exit code before it.
      const isOldFailure = outcome.status === 'error' && outcome.exitCode === undefined
      this.#emit({ type: 'action-output', callId, text: isOldFailure ? outcome.result : output })
    }
    this.#end(callId, outcome)
  }

  taskEnded({ taskId, callId, status, summary }: Extract<UserText, { type: 'task-ended' }>): void {
    const call = this.#open.get(this.#callOfTask.get(taskId) ?? callId)?.call
    if (!call || !status) return
    this.#end(call.id, describeTaskEnd(call, status === 'killed' ? 'stopped' : status, summary))
  }

  #end(callId: string, outcome: ToolOutcome): void {
    this.#open.delete(callId)
    this.#emit({ type: 'action-ended', callId, outcome })
  }

  #changeTasks(call: ToolCall, response: unknown): void {
    this.tasks = tasksAfter(this.tasks, call, response)
    const todos = this.tasks.map(({ text, status }) => ({ text, status }))
    this.#emit({ type: 'todos', callId: call.id, todos })
  }

  /** Long output is kept beside the log. Only its name is taken, so a log can't point elsewhere. */
  #savedOutput(response: unknown): string | undefined {
    const name = win32.basename(text(response, 'persistedOutputPath'))
    if (!name) return undefined
    const path = join(this.#sessionFolder, 'tool-results', name)
    return (sizeOf(path) ?? Infinity) > MOST_SAVED_OUTPUT ? undefined : readFileSync(path, 'utf8')
  }
}
