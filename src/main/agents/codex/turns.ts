import type { Choices } from '../../../shared/workspace.ts'
import { STOPPED } from '../tools/outcome.ts'
import type { Prompt, TurnEnd } from '../types.ts'
import type { Action } from './actions.ts'
import { Refusal } from './app-server.ts'
import { internalCall } from './calls.ts'
import { requestFailure, turnFailure } from './failures.ts'
import { inputOf, isCompact } from './offers.ts'
import type { Thread } from './open-thread.ts'
import type { Parts } from './parts.ts'
import type { Point } from './point.ts'
import type { ItemOf, Turn } from './protocol.ts'
import { ASKS_BELAY } from './thread-config.ts'
import { TokenCounter } from './usage.ts'

const approval = (proposed: string, plan: string): string =>
  plan === proposed
    ? 'The user approved the plan. Carry it out now.'
    : `The user edited the plan and approved it. Carry out this version now:\n\n${plan}`

/** The main thread's turns. One of Belay's spans several of Codex's when a plan is answered. */
export class Turns {
  choices: Choices
  thread: Thread | undefined
  /** The latest plan of the turn in progress. */
  plan: ItemOf<'plan'> | undefined
  readonly tokens = new TokenCounter()
  readonly point: Point
  readonly #parts: Parts
  readonly #open: () => Promise<Thread>
  #running = false
  #stopping = false
  #reviewing: Action | undefined
  /** Resolves when the turn that was asked for has started, or has failed to. */
  #underWay = Promise.withResolvers<undefined>()
  #closing = Promise.resolve()

  constructor(parts: Parts, choices: Choices, point: Point, open: () => Promise<Thread>) {
    this.#parts = parts
    this.choices = choices
    this.point = point
    this.#open = open
  }

  send(prompt: Prompt): void {
    this.#running = true
    this.#stopping = false
    this.#begin(prompt)
  }

  async steer(prompt: Prompt): Promise<boolean> {
    const { server, work, actions } = this.#parts
    await this.#underWay.promise
    if (this.#stopping || !this.thread || isCompact(prompt)) return false
    const review = this.#reviewing
    if (review) {
      // Codex is idle while its plan waits, and the message takes the place of an answer.
      this.#reviewing = undefined
      actions.end(review, STOPPED)
      this.#begin(prompt)
      return true
    }
    const threadId = this.thread.id
    const expectedTurnId = work.turnOf(threadId)
    if (!expectedTurnId) return false
    const clientUserMessageId = this.point.hold(prompt)
    try {
      const input = await inputOf(this.#parts, prompt, [])
      await server.request('turn/steer', { threadId, expectedTurnId, input, clientUserMessageId })
      return true
    } catch (error) {
      this.point.release(clientUserMessageId)
      // It is then sent as a turn, which says what is wrong with it, if anything is.
      if (error instanceof Refusal) return false
      throw error
    }
  }

  async interrupt(): Promise<void> {
    this.#stopping = true
    if (this.#reviewing) this.#parts.actions.end(this.#reviewing, STOPPED)
    else if (this.thread) await this.#parts.work.interrupt(this.thread.id)
  }

  /** Resolves once Belay is ready for what the turn does. */
  async started(threadId: string, turn: Turn): Promise<void> {
    const { host, work } = this.#parts
    this.#underWay.resolve(undefined)
    await this.#closing
    work.turnStarted(threadId, turn.id)
    if (!this.#running) {
      this.#running = true
      this.#stopping = !(await host.wake('Codex tried to go on with its goal, and was stopped.'))
    }
    // Not sooner: Codex saves a thread only when it has a turn.
    this.point.moveTo(threadId, turn.id)
    if (this.#stopping) work.interrupt(threadId).catch((error: unknown) => this.#fail(error))
  }

  ended(threadId: string, { status, error }: Turn): void {
    const { plan } = this
    this.plan = undefined
    const close = async (): Promise<void> => {
      await this.#parts.work.turnEnded(threadId, status === 'interrupted' || this.#stopping)
      if (status === 'failed') this.#finish({ outcome: 'failed', failure: turnFailure(error) })
      else if (status === 'interrupted' || this.#stopping) this.#finish({ outcome: 'stopped' })
      else if (plan) void this.#review(threadId, plan)
      else this.#finish({ outcome: 'done' })
    }
    this.#closing = close().catch((cause: unknown) => this.#fail(cause))
  }

  #begin(prompt: Prompt): void {
    this.#underWay = Promise.withResolvers()
    this.#start(prompt).catch((error: unknown) => this.#fail(error))
  }

  async #start(prompt: Prompt): Promise<void> {
    const { server, host, actions, place } = this.#parts
    const { id: threadId, ...usual } = (this.thread ??= await this.#open())
    if (this.#stopping) return this.#finish({ outcome: 'stopped' })
    if (isCompact(prompt)) return void (await server.request('thread/compact/start', { threadId }))
    const { planning, model, effort, extraFolders } = this.choices
    const settings = {
      model: model ?? usual.model,
      reasoning_effort: effort ?? usual.effort,
      developer_instructions: null,
    }
    actions.model = settings.model
    const notes = [...this.point.takeUnheard(), ...host.takeNotes()]
    await server.request('turn/start', {
      threadId,
      input: await inputOf(this.#parts, prompt, notes),
      approvalPolicy: ASKS_BELAY.approvalPolicy,
      collaborationMode: { mode: planning ? 'plan' : 'default', settings },
      runtimeWorkspaceRoots: [place.folder, ...extraFolders],
    })
  }

  async #review(threadId: string, { id, text: plan }: ItemOf<'plan'>): Promise<void> {
    const { actions, host, place } = this.#parts
    const action = actions.start(internalCall(id, 'proposed_plan', { plan }, place), threadId)
    this.#reviewing = action
    try {
      const answer = await host.reviewPlan(id, plan, action.life.signal)
      if (this.#reviewing !== action) return
      this.#reviewing = undefined
      const text = answer.allowed ? approval(plan, answer.plan) : answer.reason
      actions.end(action, { status: answer.allowed ? 'done' : 'denied', result: text })
      if (answer.allowed) this.choices = { ...this.choices, planning: false }
      this.#begin({ text, images: [] })
    } catch (error) {
      this.#fail(error)
    }
  }

  #fail(error: unknown): void {
    this.#finish({ outcome: 'failed', failure: requestFailure(error) })
  }

  #finish(end: Pick<TurnEnd, 'outcome' | 'failure'>): void {
    this.#running = false
    this.#underWay.resolve(undefined)
    const tokens = this.tokens.take()
    this.#parts.host.emit({ type: 'turn-ended', end: { ...end, costUsd: null, tokens } })
  }
}
