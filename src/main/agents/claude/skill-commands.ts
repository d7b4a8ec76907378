import type { PreSkillShellCommandHookInput } from '@anthropic-ai/claude-agent-sdk'
import type { AgentHost, Decision, ToolOutcome } from '../types.ts'
import type { ToolCalls } from './tool-calls.ts'

const RESULTS = {
  done: 'The skill or slash command loaded. Claude Code does not report what came of this line.',
  error: 'The skill or slash command that holds this line could not be loaded.',
  stopped: 'It was stopped before it finished.',
}

/**
 * The shell lines in a skill or a slash command, which run as it loads. They are no tool calls, so
 * no result comes: what Claude Code does next tells how the loading went.
 */
export class SkillCommands {
  readonly #host: AgentHost
  readonly #calls: ToolCalls
  readonly #running: string[] = []

  constructor(host: AgentHost, calls: ToolCalls) {
    this.#host = host
    this.#calls = calls
  }

  async decide(input: PreSkillShellCommandHookInput, signal: AbortSignal): Promise<Decision> {
    const { tool_use_id: id, tool_name: tool, tool_input, cwd, agent_id } = input
    const call = this.#calls.describe(id, tool, tool_input, cwd)
    const parentCallId = this.#calls.callOfTask(agent_id)
    this.#host.emit({ type: 'action-started', call, parentCallId, model: null })
    const decision = await this.#host.authorize(call, signal)
    if (decision.allowed) this.#running.push(id)
    else this.#end(id, { status: 'denied', result: decision.reason })
    return decision
  }

  async loaded(status: keyof typeof RESULTS): Promise<void> {
    for (const id of this.#running.splice(0)) {
      await this.#host.settle(id)
      this.#end(id, { status, result: RESULTS[status] })
    }
  }

  #end(callId: string, outcome: ToolOutcome): void {
    this.#host.emit({ type: 'action-ended', callId, outcome })
  }
}
