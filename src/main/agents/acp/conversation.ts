import { once } from 'node:events'
import type { Question } from '../../../shared/requests.ts'
import type { Choices } from '../../../shared/workspace.ts'
import { homeOf } from '../../projects/home.ts'
import { describeTool } from '../tools/describe.ts'
import { STOPPED } from '../tools/outcome.ts'
import type { AgentHost, Decision, StartOptions, ToolCall } from '../types.ts'
import { Calls, type OpenCall } from './calls.ts'
import { withContents } from './changed-files.ts'
import type { Preset } from './preset.ts'
import { Texts } from './texts.ts'

const NO_TURN = 'The user has stopped this turn, or it is over. Do nothing more.'

/** What the session must do for the conversation. */
export interface Line {
  /** Ends the prompt that is under way, but not Belay's turn. */
  cut(): void
  request(method: string, params: object): Promise<unknown>
}

const mayWrite = ({ intent }: ToolCall): boolean =>
  ['edit', 'command', 'other'].includes(intent.type)

/** What a decision is about. */
export const substanceOf = ({ intent, edit }: ToolCall): string => JSON.stringify([intent, edit])

/** What passes between the agent and the person: the state that every handler of a session shares. */
export class Conversation {
  readonly host: AgentHost
  readonly line: Line
  readonly texts: Texts
  readonly calls: Calls
  choices: Choices
  /** Aborted whenever no turn is under way. */
  turn = AbortSignal.abort()
  /** What the protocol gave no way to say. It goes in a further prompt of the same turn. */
  readonly untold: (string | Promise<string>)[] = []
  readonly #preset: Preset
  #writing: Promise<unknown> = Promise.resolve()

  constructor(preset: Preset, { folder, env, choices }: StartOptions, host: AgentHost, line: Line) {
    this.#preset = preset
    this.host = host
    this.line = line
    this.choices = choices
    this.texts = new Texts(host)
    this.calls = new Calls(host, preset, { folder, cwd: folder, home: homeOf(env) }, this.texts)
  }

  /** Puts a call to the policy. Asking again about the same thing gives the same answer. */
  authorize(open: OpenCall, call = this.calls.describe(open)): Promise<Decision> {
    if (open.decision && open.call && substanceOf(open.call) === substanceOf(call)) {
      return open.decision
    }
    this.calls.show(open, call)
    open.call = call
    open.allowed = undefined
    return (open.decision = this.#decide(open, call).then((decision) => {
      open.allowed = decision.allowed
      return decision
    }))
  }

  /** Ends a call's row as refused. What the agent goes on to say of it is dropped. */
  refuse(open: OpenCall, reason: string): void {
    this.calls.end(open, {
      status: this.#signal(open).aborted ? 'stopped' : 'denied',
      result: reason,
    })
  }

  /** The row of something that only concerns the conversation. `agentId` may name an open call. */
  row(agentId: string | undefined, tool: string, input: unknown): OpenCall {
    const open = this.calls.get(agentId ?? '') ?? this.calls.add(agentId)
    const call = describeTool(open.id, tool, input, open.place)
    this.calls.show(open, { ...call, intent: { type: 'internal' } })
    return open
  }

  async ask(open: OpenCall, questions: Question[]): Promise<Decision<{ answers: string[][] }>> {
    const decision = await this.host.ask(open.id, questions, this.#signal(open))
    if (decision.allowed) {
      const result = decision.answers.map((answer) => answer.join(', ')).join('\n')
      this.calls.end(open, { status: 'done', result })
    } else this.refuse(open, decision.reason)
    return decision
  }

  async reviewPlan(open: OpenCall, plan: string): Promise<Decision<{ plan: string }>> {
    const decision = await this.host.reviewPlan(open.id, plan, this.#signal(open))
    if (decision.allowed) {
      // An approval also leaves Full mode. The exact mode comes with the next message.
      this.choices = { ...this.choices, planning: false, mode: 'auto' }
      this.calls.end(open, { status: 'done', result: 'The user approved the plan.' })
    } else this.refuse(open, decision.reason)
    return decision
  }

  /** For what the model must hear before it does any more. */
  tell(text: string | Promise<string>): void {
    if (!this.turn.aborted) this.untold.push(text)
  }

  /** Drops a new call, and ends the prompt, if the model is going on without having been told. */
  holdsBack(open: OpenCall): boolean {
    if (this.untold.length === 0 || open.call || open.parent) return false
    this.calls.end(open, STOPPED)
    this.line.cut()
    return true
  }

  beginPlanning(): void {
    this.choices = { ...this.choices, planning: true }
    this.host.emit({ type: 'began-planning' })
  }

  /** A subagent in the background outlives the turn. */
  #signal(open: OpenCall): AbortSignal {
    for (let above = open.parent; above; above = above.parent) {
      if (above.stopWork) return open.life.signal
    }
    return AbortSignal.any([open.life.signal, this.turn])
  }

  async #decide(open: OpenCall, call: ToolCall): Promise<Decision> {
    const signal = this.#signal(open)
    const reading = this.calls.reading(open)
    const forbidden = this.#preset.forbids?.(reading, this.choices)
    if (forbidden) return { allowed: false, reason: forbidden }
    if (this.#preset.runsEachAtOnce && mayWrite(call) && !open.decision && !signal.aborted) {
      const earlier = this.#writing
      // An unknown tool may ask again, behind the call that waits for it.
      if (call.intent.type !== 'other') {
        this.#writing = Promise.all([earlier, once(open.life.signal, 'abort')]).then(() => null)
      }
      await Promise.race([earlier, once(signal, 'abort')])
    }
    await this.calls.settled()
    const shown = await withContents(call, reading, open.place)
    return signal.aborted ? { allowed: false, reason: NO_TURN } : this.host.authorize(shown, signal)
  }
}

export const editedPlan = (plan: string): string =>
  `The user edited the plan and then approved it. Carry out this version:\n\n${plan}`
export const PLAN_APPROVED = 'The user approved your plan. Carry it out.'
