import { questionsOf } from '../tools/describe.ts'
import { contentText, text } from '../tools/fields.ts'
import { outcomeOf } from '../tools/outcome.ts'
import type { ToolCall } from '../types.ts'
import type { Action } from './actions.ts'
import { hookedCall, internalCall, isBookkeeping, toolName } from './calls.ts'
import { isPatchLine } from './command-line.ts'
import type { HookAnswer, HookCall } from './hook-server.ts'
import { NOT_RUN } from './outcomes.ts'
import type { Parts } from './parts.ts'
import { withContents } from './patches.ts'
import { answersInWords, passingQuestions } from './questions.ts'

const TOO_LATE: HookAnswer = { refusal: 'The turn has ended, so this did not run.' }
/** Their rows end with their items, which say more than the hook does. */
const HAS_ITEM = /^(Bash|apply_patch|view_image|spawn_agent|mcp__.*)$/

/**
 * Judges each call before Codex's own rules do, so that none of those lets it past, and holds Codex
 * after each until its effect is recorded.
 */
export class Hooks {
  readonly #parts: Parts
  /** Patches are judged later, when Codex has worked out their changes and asks. It may never. */
  readonly #patches = new Map<string, HookCall>()
  readonly #heardMore: () => Promise<unknown>

  constructor(parts: Parts, heardMore: () => Promise<unknown>) {
    this.#parts = parts
    this.#heardMore = heardMore
  }

  async answer(hook: HookCall): Promise<HookAnswer> {
    const tool = toolName(hook.tool)
    if (hook.event === 'PostToolUse') return this.#after(hook, tool)
    if (!this.#parts.work.mayAct(hook.threadId)) return TOO_LATE
    if (hook.event === 'PermissionRequest') return this.#judgePatch(hook.threadId)
    if (isBookkeeping(tool)) return {}
    if (tool === 'request_user_input_async') return this.#question(hook, tool)
    const line = text(hook.input, 'command')
    if (tool === 'apply_patch' || (tool === 'Bash' && isPatchLine(line))) return this.#patch(hook)
    const call = hookedCall(hook.id, tool, hook.input, { ...this.#parts.place, cwd: hook.cwd })
    const askedFor = tool === 'Bash' && this.#parts.rules.asksAbout(line)
    return this.#decide(this.#parts.actions.start(call, hook.threadId), { ...call, askedFor })
  }

  /** Gives a row to each patch that Codex rejected without asking. */
  resultsGiven(threadId: string): void {
    const { actions, place } = this.#parts
    for (const [id, hook] of this.#patches) {
      if (hook.threadId !== threadId) continue
      this.#patches.delete(id)
      if (actions.get(id) ?? actions.hasEnded(id)) continue
      const call = hookedCall(id, 'apply_patch', text(hook.input, 'command'), place)
      actions.end(actions.start(call, threadId), NOT_RUN)
    }
  }

  #patch(hook: HookCall): HookAnswer {
    const patch = text(hook.input, 'command').trim()
    // One that came as a shell line passes here again, under an id that no item has.
    const again = [...this.#patches.values()].some(
      ({ tool, input }) => tool === 'Bash' && text(input, 'command').includes(patch),
    )
    if (!again) this.#patches.set(hook.id, hook)
    return {}
  }

  /** Judged here rather than in Codex's request, whose refusal has no room for a reason. */
  async #judgePatch(threadId: string): Promise<HookAnswer> {
    const { actions, work } = this.#parts
    // Its item was sent first, but by another road.
    for (; work.mayAct(threadId); await this.#heardMore()) {
      const action = actions
        .of(threadId)
        .find(({ item, allowed }) => item?.type === 'fileChange' && allowed === undefined)
      if (action?.item?.type !== 'fileChange') continue
      action.allowed = false
      const call = await withContents(action.call, action.item.changes)
      return this.#decide(action, call)
    }
    return TOO_LATE
  }

  async #decide(action: Action, call: ToolCall): Promise<HookAnswer> {
    const { actions } = this.#parts
    const decision = await actions.authorize(action, call)
    if (decision.allowed)
      return { input: decision.revised?.call.input, note: decision.revised?.note }
    actions.end(action, { status: 'denied', result: decision.reason })
    return { refusal: decision.reason }
  }

  /** Codex would go on without the answer. A card needs its turn, so the call is held for it. */
  async #question({ id, input, threadId }: HookCall, tool: string): Promise<HookAnswer> {
    const { actions, host, place } = this.#parts
    const asked = passingQuestions(input)
    const questions = questionsOf(asked)
    const action = actions.start(internalCall(id, tool, asked, place), threadId)
    const decision = await host.ask(id, questions, action.life.signal)
    const result = decision.allowed ? answersInWords(questions, decision.answers) : decision.reason
    actions.end(action, { status: decision.allowed ? 'done' : 'denied', result })
    return decision.allowed ? { note: result } : { refusal: result }
  }

  async #after({ id, response }: HookCall, tool: string): Promise<HookAnswer> {
    const { actions, host } = this.#parts
    const action = actions.get(id)
    if (action && !action.item && !HAS_ITEM.test(tool)) {
      const result = contentText(response) || JSON.stringify(response ?? '')
      actions.end(action, outcomeOf(action.call, result, false))
    }
    await Promise.all([host.settle(id), actions.settled()])
    return {}
  }
}
