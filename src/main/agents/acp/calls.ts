import { randomUUID } from 'node:crypto'
import { setTimeout } from 'node:timers/promises'
import type { ToolCallUpdate } from '@agentclientprotocol/sdk'
import { STOPPED } from '../tools/outcome.ts'
import type { Place } from '../tools/place.ts'
import type { AgentHost, Decision, ToolCall, ToolOutcome } from '../types.ts'
import type { Preset, Report } from './preset.ts'
import { callOf, readByKind, type Reading } from './reading.ts'
import { growthOf, outcomeOf, plainResult, textIn } from './result.ts'
import type { Texts } from './texts.ts'

/** After this, a call whose input never came is judged as an unknown tool. */
const INPUT_WAIT_MS = 5000

/** One tool call, from the first word of it until its end. */
export interface OpenCall {
  /** Its row's own, since agents reuse theirs. */
  id: string
  report: Report
  place: Place
  parent: OpenCall | undefined
  /** Set once it has a row. */
  call?: ToolCall
  /** A permission request for it has come. */
  asked?: boolean
  decision?: Promise<Decision>
  allowed?: boolean
  /** It stands for one file or terminal request, and covers no other. */
  served?: boolean
  /** Belay runs its command, and so has the output and the exit code at first hand. */
  terminal?: { exitCode?: number; stopped?: boolean }
  /** While this is set, the row outlives the agent's report of the call's end. */
  stopWork?: () => Promise<void>
  background?: boolean
  /** The agent has given it up for now, but its card still stands. */
  parked?: boolean
  output: string
  inputKnown: PromiseWithResolvers<undefined>
  life: AbortController
}

export const inputOf = ({ inputKnown }: OpenCall): Promise<unknown> =>
  Promise.race([inputKnown.promise, setTimeout(INPUT_WAIT_MS, null, { ref: false })])

const isOver = ({ status }: Pick<Report, 'status'>): boolean =>
  status === 'completed' || status === 'failed'

/** Keeps one row for each call, in whatever order its messages come. */
export class Calls {
  /** From a Stop until the next prompt, when a call that fails was most likely cut short. */
  stopping = false
  readonly #host: AgentHost
  readonly #preset: Preset
  readonly #place: Place
  readonly #texts: Texts
  readonly #byAgentId = new Map<string, OpenCall>()
  readonly #open = new Set<OpenCall>()
  readonly #endedIds = new Set<string>()
  /** By a subagent's session, the call that started it. */
  readonly subagents = new Map<string, OpenCall>()
  #settled: Promise<unknown> = Promise.resolve()

  constructor(host: AgentHost, preset: Preset, place: Place, texts: Texts) {
    this.#host = host
    this.#preset = preset
    this.#place = place
    this.#texts = texts
  }

  get open(): OpenCall[] {
    return [...this.#open]
  }

  get(agentId: string): OpenCall | undefined {
    return this.#byAgentId.get(agentId)
  }

  hasEnded(agentId: string): boolean {
    return this.#endedIds.has(agentId) && !this.get(agentId)
  }

  parentIn(sessionId: string): OpenCall | undefined {
    if (!this.#preset.inlinesSubagents) return this.subagents.get(sessionId)
    return this.open.findLast(({ call, allowed }) => allowed && call?.kind === 'subtask')
  }

  /** Takes `agentId` over from any call that had it. */
  add(agentId: string = randomUUID(), parent?: OpenCall): OpenCall {
    const open: OpenCall = {
      ...{ id: randomUUID(), report: { toolCallId: agentId }, output: '' },
      ...{ parent, place: parent?.place ?? this.#place },
      ...{ inputKnown: Promise.withResolvers(), life: new AbortController() },
    }
    this.#open.add(open)
    this.link(agentId, open)
    return open
  }

  /** From now on, what comes under `agentId` is about this call. */
  link(agentId: string, open: OpenCall): void {
    this.#byAgentId.set(agentId, open)
  }

  merge(open: OpenCall, update: Partial<Report>): void {
    const stated = Object.entries(update).filter(
      ([name, value]) => (value ?? null) !== null && !(name === 'status' && value === 'pending'),
    )
    const firstTitle = open.report.firstTitle ?? update.firstTitle
    open.report = { ...open.report, ...Object.fromEntries(stated), firstTitle }
  }

  /** `announces` is true for `tool_call`, and false for `tool_call_update`. */
  update(sessionId: string, update: ToolCallUpdate, announces: boolean): void {
    const { toolCallId } = update
    const known = this.get(toolCallId)
    const isNew = announces && !this.#preset.announcesLate
    if (!known && this.#endedIds.has(toolCallId) && !isNew) return
    const open = known ?? this.add(toolCallId, this.parentIn(sessionId))
    if (open.background) return
    this.merge(open, { ...update, firstTitle: announces ? (update.title ?? '') : undefined })
    // Such an agent announces a call while the model is still writing it.
    const isWhole = this.#preset.asksWithoutInput ? open.report.status : open.report.rawInput
    if (isWhole) open.inputKnown.resolve(undefined)
    if (!open.report.status) return
    const call = this.show(open)
    if (isOver(open.report)) this.#finish(open, call)
    else if (!announces && update.content) this.#showOutput(open, textIn(update))
  }

  reading({ report, place }: OpenCall): Reading {
    return this.#preset.read?.(report, place) ?? readByKind(report, place)
  }

  describe(open: OpenCall): ToolCall {
    const { rawInput, title, locations, content } = open.report
    const input = rawInput ?? { title, locations, content }
    return callOf(open.id, input, this.reading(open), open.place)
  }

  /** Gives it a row, if it has none. */
  show(open: OpenCall, described?: ToolCall): ToolCall {
    if (open.call) return open.call
    const parentCallId = open.parent?.id ?? null
    const call = (open.call = described ?? this.describe(open))
    this.#texts.end(parentCallId)
    if (!parentCallId) this.#texts.finalReply = ''
    this.#host.emit({ type: 'action-started', call, parentCallId, model: null })
    return call
  }

  /** A call that has no row yet ends without one. */
  end(open: OpenCall, outcome: ToolOutcome): void {
    if (!this.#open.delete(open)) return
    for (const [agentId, linked] of this.#byAgentId) {
      if (linked === open) this.forget(agentId)
    }
    if (open.call) {
      this.#texts.end(open.id)
      this.#settled = Promise.all([this.#settled, this.#host.settle(open.id)]).then(() => null)
      this.#host.emit({ type: 'action-ended', callId: open.id, outcome })
    }
    open.life.abort()
    for (const child of this.open) {
      if (child.parent === open && !child.background) this.end(child, STOPPED)
    }
  }

  /** Drops whatever else comes under this id. */
  forget(agentId: string): void {
    this.#byAgentId.delete(agentId)
    this.#endedIds.add(agentId)
  }

  moveToBackground(open: OpenCall): void {
    if (open.background) return
    open.background = true
    this.#host.emit({ type: 'action-backgrounded', callId: open.id })
  }

  /** Ends what a prompt left open. */
  endForeground(): void {
    for (const open of this.open) {
      if (open.parent || open.background || open.parked) continue
      this.show(open)
      this.end(open, STOPPED)
    }
  }

  /** Resolves once what the ended calls changed is recorded, so that it can't mix with the next. */
  async settled(): Promise<void> {
    await this.#settled
  }

  #finish(open: OpenCall, call: ToolCall): void {
    const { report, terminal } = open
    if (terminal?.stopped) return this.end(open, STOPPED)
    if (open.stopWork && (terminal || report.status === 'completed')) {
      return this.moveToBackground(open)
    }
    const stated = this.#preset.result?.(report) ?? plainResult(report)
    const result = { ...stated, exitCode: terminal?.exitCode ?? stated.exitCode }
    const outcome = outcomeOf(call, report, result)
    if (open.allowed !== false || outcome.status === 'done') this.#showOutput(open, result.text)
    // A command that was killed can be called "completed", with no exit code.
    const succeeded =
      outcome.status === 'done' && (call.kind !== 'terminal' || result.exitCode === 0)
    if (this.stopping && !succeeded) return this.end(open, STOPPED)
    const todos = call.kind === 'todos' && succeeded && !open.parent && this.#preset.tasks?.(report)
    if (todos) this.#host.emit({ type: 'todos', callId: open.id, todos })
    this.end(open, outcome)
  }

  #showOutput(open: OpenCall, snapshot: string): void {
    if (open.call?.kind !== 'terminal' || open.terminal || !snapshot) return
    const text = growthOf(open.output, snapshot)
    open.output = snapshot
    if (text) this.#host.emit({ type: 'action-output', callId: open.id, text })
  }
}
