import { lstatSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import type { CanUseTool, PermissionResult } from '@anthropic-ai/claude-agent-sdk'
import { isInside } from '../../projects/paths.ts'
import type { AgentHost, ToolCall } from '../types.ts'
import { questionsOf } from '../tools/describe.ts'
import { text } from '../tools/fields.ts'
import type { LiveOutput } from './live-output.ts'
import type { ToolCalls } from './tool-calls.ts'

type Input = Record<string, unknown>

interface Parts {
  host: AgentHost
  calls: ToolCalls
  output: LiveOutput
  planFolder: string
  isPlanning: () => boolean
  onPlanApproved: () => void
}

const deny = (message: string): PermissionResult => ({ behavior: 'deny', message })

/** Turns Claude Code's permission prompts into the thread's approvals, questions and plans. */
export class Permissions {
  readonly #parts: Parts
  readonly #planFiles = new Set<string>()

  constructor(parts: Parts) {
    this.#parts = parts
  }

  async decide(...[tool, input, request]: Parameters<CanUseTool>): Promise<PermissionResult> {
    const { host, calls, output } = this.#parts
    const { toolUseID: id, signal } = request
    // Described afresh, because one of the person's hooks may have changed the input.
    const call = calls.describe(id, tool, input)
    call.askedFor =
      Boolean(request.matchedAskRule) || text(request, 'decisionReasonType') === 'rule'
    calls.start(call, calls.callOfTask(request.agentID), null)
    if (tool === 'AskUserQuestion') return this.#question(id, input, signal)
    if (tool === 'ExitPlanMode') return this.#plan(id, input, signal)
    if (this.#writesOwnPlan(call)) call.intent = { type: 'internal' }
    const decision = await host.authorize(call, signal)
    if (!decision.allowed) return deny(decision.reason)
    if (call.kind === 'terminal') output.expect(id)
    return { behavior: 'allow', updatedInput: input }
  }

  /** Claude Code drafts its plan in a file, which plan mode must not refuse. */
  #writesOwnPlan({ edit }: ToolCall): boolean {
    const { planFolder, isPlanning, calls } = this.#parts
    if (!edit || !isPlanning() || dirname(edit.path) !== planFolder) return false
    if (!/^[a-z0-9]+(-[a-z0-9]+)+\.md$/.test(basename(edit.path))) return false
    const existing = lstatSync(edit.path, { throwIfNoEntry: false })
    if (!existing) this.#planFiles.add(edit.path)
    // Settings can put plans in the project, where a file that was already there is the person's.
    const own = this.#planFiles.has(edit.path) || !isInside(calls.place.folder, edit.path)
    return own && (existing?.isFile() ?? true)
  }

  async #question(id: string, input: Input, signal: AbortSignal): Promise<PermissionResult> {
    const questions = questionsOf(input)
    const decision = await this.#parts.host.ask(id, questions, signal)
    if (!decision.allowed) return deny(decision.reason)
    const answers = Object.fromEntries(
      questions.map((question, index) => [
        question.text,
        decision.answers[index]?.join(', ') || '[No preference]',
      ]),
    )
    return { behavior: 'allow', updatedInput: { ...input, answers } }
  }

  async #plan(id: string, input: Input, signal: AbortSignal): Promise<PermissionResult> {
    const decision = await this.#parts.host.reviewPlan(id, text(input, 'plan'), signal)
    if (!decision.allowed) return deny(decision.reason)
    this.#parts.onPlanApproved()
    return {
      behavior: 'allow',
      updatedInput: { ...input, plan: decision.plan },
      updatedPermissions: [{ type: 'setMode', mode: 'default', destination: 'session' }],
    }
  }
}
