import type { Notice } from '../../shared/items.ts'
import type { Message } from '../../shared/thread-state.ts'
import type { Connection } from './connection.ts'
import type { Gate } from './gate.ts'
import { MessageQueue } from './message-queue.ts'
import type { ThreadModel } from './thread-model.ts'
import { Trust } from './trust.ts'
import { TurnDriver } from './turn-driver.ts'

/** Decides when each of a thread's messages goes, and what a stop or a shutdown ends. */
export class Runner {
  readonly thread: ThreadModel
  readonly queue: MessageQueue
  readonly trust: Trust
  readonly gate: Gate
  readonly connection: Connection
  readonly #driver: TurnDriver
  #queueHolds = 0

  constructor(thread: ThreadModel) {
    const sendNext = (): void => this.#sendNext()
    this.thread = thread
    this.queue = new MessageQueue(thread)
    this.trust = new Trust(thread, sendNext)
    const { queue, trust } = this
    this.#driver = new TurnDriver({ thread, queue, trust, onTurnEnded: sendNext })
    this.gate = this.#driver.gate
    this.connection = this.#driver.connection
  }

  send(message: Message): void {
    this.thread.checkOpen()
    this.queue.add(message)
    this.#sendNext()
  }

  async sendNow(messageId: string): Promise<void> {
    this.thread.checkOpen()
    try {
      // A turn that holds the queue may run under a mode that the person didn't choose.
      const steering = this.#queueHolds === 0 ? this.#driver.steer(messageId) : null
      if (!steering) {
        this.queue.resumeWith(messageId)
        await this.#driver.stopTurn()
      } else if (!(await steering) && !this.#driver.stopped) {
        this.queue.resumeWith(messageId)
      }
    } finally {
      this.#sendNext()
    }
  }

  /** Messages stay in the queue until `work` ends, because it adds rows that come before them. */
  async holdingQueue<Value>(work: () => Promise<Value>): Promise<Value> {
    this.#queueHolds++
    try {
      return await work()
    } finally {
      this.#queueHolds--
      this.#sendNext()
    }
  }

  /** Stops the agent and its subagents. Background commands go on. */
  async stop(): Promise<void> {
    this.#driver.stopped = true
    this.queue.pause()
    const subtasks = this.thread.live.background.filter(({ kind }) => kind === 'subtask')
    await Promise.all([
      this.#driver.stopTurn(),
      ...subtasks.map((w) => this.stopBackground(w.actionId)),
    ])
  }

  stopBackground(actionId: string): Promise<void> {
    return this.#driver.stopBackground(actionId)
  }

  /** Ends the agent and everything that it started, and records that. */
  async shutDown(): Promise<void> {
    this.queue.pause()
    await this.#driver.endAgent()
    await this.#driver.settled()
    this.thread.announce()
  }

  /** Ends the agent at once, since its work can't be recorded. No action starts after this returns. */
  halt(failure: Notice): void {
    if (!this.thread.busy) return
    this.queue.pause()
    this.#driver.halt(failure)
  }

  /** Shuts down for good. */
  async close(): Promise<void> {
    this.thread.closing = true
    await this.shutDown().finally(() => this.thread.retire())
  }

  /** An agent reads the folder's settings when it starts, so a new answer ends one that is running. */
  async trustChanged(): Promise<void> {
    const { turn } = this.#driver
    if (turn?.underWay || turn?.woke) await this.shutDown()
    else await this.#driver.endIdleAgent()
    this.trust.endQuestion()
  }

  /** Starts a turn if a message is due. */
  #sendNext(): void {
    const { thread } = this
    const queued = this.queue.next()
    if (!queued || this.#driver.turn || thread.live.trustQuestion) return
    if (thread.closing || thread.heldBecause || this.#queueHolds > 0) return
    try {
      this.#driver.start(queued)
    } catch (error) {
      this.queue.pauseFor('The turn could not be started', error)
    }
  }
}
