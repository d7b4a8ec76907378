import type { ThreadState } from '../src/shared/thread-state.ts'
import { Refused } from './app.ts'
import type { Agent } from './cast.ts'
import { Dice } from './dice.ts'
import { Job } from './job.ts'
import { PageLost } from './page.ts'
import type { Project, Stage } from './stage.ts'

/** The thread may move on between a look and a click, and an agent be killed while it is steered. */
const TOO_LATE =
  /has already ended|has already been sent|There is no failed turn|^queue.sendNow failed: Codex crashed/

export interface Seat {
  index: number
  threadId: string
  title: string
  agent: Agent
  project: Project
}

/** Keeps one thread at work as a person would: sends, queues, answers, and carries on after a kill. */
export class Person {
  readonly seat: Seat
  /** One that is not accepted had its call cut off by a kill. */
  readonly sends: { text: string; isAccepted: boolean }[] = []
  /** Null while the page that knew it is gone. */
  state: ThreadState | null = null
  readonly #stage: Stage
  readonly #dice: Dice
  readonly #toSendNow = new Set<string>()
  #jobs = 0
  #next: Job
  /** The one that the model was last asked about. */
  #current: Job | undefined
  #noticeRead: string | null = null
  #isRushing = false
  #isFinishing = false

  constructor(stage: Stage, seat: Seat) {
    this.seat = seat
    this.#stage = stage
    this.#dice = new Dice(stage.seed, `thread ${seat.index}`)
    this.#next = this.#newJob()
    stage.app.on('pageLost', () => (this.state = null))
    stage.app.on('event', ({ name, payload }) => {
      if (name !== 'thread.state' || payload.threadId !== seat.threadId) return
      this.state = payload
      stage.patience.changed()
    })
  }

  get isIdle(): boolean {
    const { state } = this
    if (state?.remedyItemId && state.remedyItemId !== this.#noticeRead) return false
    return state?.turn === null && state.queue.length + state.background.length === 0
  }

  get lastSent(): string {
    return this.sends.at(-1)?.text ?? ''
  }

  describe(): string {
    const { title, threadId, agent } = this.seat
    const { turn, queue = [], requests = [], background = [] } = this.state ?? {}
    const phase = this.state ? (turn?.phase ?? 'idle') : 'not known'
    return `${title} (${agent.agentId}, ${threadId}) was ${phase}: ${queue.length} queued, ${requests.length} waiting, ${background.length} in the background.`
  }

  /** Lets the turn in progress go on to its end. */
  release(): void {
    this.#current?.release()
    this.#stage.patience.changed()
  }

  /** While it is on, no turn holds. */
  rush(isOn: boolean): void {
    this.#isRushing = isOn
    if (isOn) this.release()
  }

  /** Sees what was sent through to its end, and sends no more. */
  finish(): void {
    this.#isFinishing = true
    this.rush(true)
  }

  /** Ends only with the run. */
  async work(): Promise<never> {
    for (;;) {
      await this.#stage.patience.when(() => this.#nextMove())
      try {
        await this.#nextMove()?.()
        await this.look()
      } catch (error) {
        const isLate = error instanceof Refused && TOO_LATE.test(error.message)
        if (!isLate && !(error instanceof PageLost)) throw error
        this.state = null
      }
    }
  }

  async look(): Promise<void> {
    const known = this.state
    const { state } = await this.#stage.app.call('threads.open', {
      threadId: this.seat.threadId,
      peek: true,
    })
    // An event that came meanwhile is followed by another for every later change.
    if (this.state === known) this.state = state
    this.#stage.patience.changed()
  }

  async send(): Promise<Job> {
    const job = this.#next
    this.#next = this.#newJob()
    if (job.sent === 'now' && !this.#isFinishing) this.#toSendNow.add(job.text)
    const input = { threadId: this.seat.threadId, message: { text: job.text, images: [] } }
    await this.#noting(job.text, this.#stage.app.call('threads.send', input))
    return job
  }

  async #noting(text: string, sending: Promise<unknown>): Promise<void> {
    const send = { text, isAccepted: false }
    this.sends.push(send)
    await sending
    send.isAccepted = true
  }

  /** An agent that is killed in its first turn may not have saved its session yet. */
  async #startFreshIfOffered(noticeId: string): Promise<void> {
    const { app } = this.#stage
    const { threadId } = this.seat
    const { items } = await app.call('items.page', { threadId, limit: 10 })
    const notice = items.find(({ id }) => id === noticeId)
    const message = items.findLast((item) => item.type === 'user')
    if (message && notice?.type === 'notice' && notice.remedies.includes('fresh-start')) {
      await this.#noting(message.text, app.call('threads.retry', { threadId, fresh: true }))
    }
    this.#noticeRead = noticeId
  }

  #nextMove(): (() => Promise<unknown>) | undefined {
    if (!this.state) return () => Promise.resolve()
    if (this.seat.project.isRestoring) return undefined
    const { app } = this.#stage
    const { threadId, turn, queue, queuePaused, requests, background, remedyItemId } = this.state
    if (!turn && remedyItemId && remedyItemId !== this.#noticeRead) {
      return () => this.#startFreshIfOffered(remedyItemId)
    }
    const [[request], [queued], [oldest]] = [requests, queue, background]
    const isPondering = this.#current?.hold === 'approval' && !this.#current.isReleased
    if (request && !isPondering) {
      const answer = { type: 'allow', forSession: false } as const
      return () => app.call('requests.answer', { threadId, requestId: request.id, answer })
    }
    if (oldest && background.length > (this.#isFinishing && !turn ? 0 : 1)) {
      return () => app.call('background.stop', { threadId, actionId: oldest.actionId })
    }
    if (queued) {
      const isDue = turn
        ? turn.phase === 'working' && this.#toSendNow.has(queued.text)
        : queuePaused
      if (!isDue) return undefined
      return () => {
        this.#toSendNow.delete(queued.text)
        return app.call('queue.sendNow', { threadId, messageId: queued.id })
      }
    }
    const isDue = !this.#isFinishing && (!turn || this.#next.sent !== 'after')
    return isDue ? () => this.send() : undefined
  }

  #newJob(): Job {
    const { agent, project, index } = this.seat
    const place = { agent, folder: project.folder, gates: this.#stage.gates, thread: index }
    const job = new Job(place, ++this.#jobs, this.#dice)
    const steps = job.steps.map((step) => () => {
      if (this.#current !== job) this.release()
      this.#current = job
      if (this.#isRushing) this.release()
      return step()
    })
    this.#stage.model.on(job.text, ...steps)
    return job
  }
}
