import { setTimeout } from 'node:timers/promises'
import { firstLine } from '../../shared/format.ts'
import type { Notice } from '../../shared/items.ts'
import type { Message } from '../../shared/thread-state.ts'
import { noticeFor } from '../agents/failure.ts'
import type { AgentEvent, AgentHost, TurnEnd } from '../agents/types.ts'
import { abortable } from './abortable.ts'
import { Connection } from './connection.ts'
import { Gate } from './gate.ts'
import { MessageQueue } from './message-queue.ts'
import { OpenActions } from './open-actions.ts'
import { Recorder } from './recorder.ts'
import type { ThreadModel } from './thread-model.ts'
import { Trust } from './trust.ts'
import { Turn } from './turn.ts'

/** An agent that hasn't stopped by then is ended, so that Stop always works. */
const STOP_WAIT_MS = 8000
const STOPPED: TurnEnd = { outcome: 'stopped', costUsd: null }
const WORK_ENDED = 'Its background work ended with it. Send a message to carry on.'

/** Runs one thread's turns, one at a time. */
export class Runner {
  readonly thread: ThreadModel
  readonly queue: MessageQueue
  readonly trust: Trust
  readonly gate: Gate
  readonly connection: Connection
  readonly #actions: OpenActions
  readonly #recorder: Recorder
  #latestTurn: Turn | undefined
  /** From a Stop until the next message, the agent starts no turn of its own. */
  #stopped = false

  constructor(thread: ThreadModel) {
    this.thread = thread
    this.queue = new MessageQueue(thread)
    this.trust = new Trust(thread)
    this.#actions = new OpenActions(thread)
    this.#recorder = new Recorder(thread, this.#actions)
    this.gate = new Gate(thread, this.#actions, () => this.connection.agentGrants)
    this.connection = new Connection(thread, this.trust, this.#host())
  }

  send(message: Message): void {
    const id = this.queue.add(message)
    // What is typed after a stop goes ahead of the messages that the stop held back.
    if (this.thread.live.queuePaused) this.queue.putFirst(id)
    this.sendNext()
  }

  async sendNow(messageId: string): Promise<void> {
    this.queue.putFirst(messageId)
    this.queue.resume()
    await this.#stopTurn()
    this.sendNext()
  }

  /** Starts a turn if a message is due. */
  sendNext(): void {
    const queued = this.queue.next()
    if (!queued || this.#turn || this.thread.live.trustQuestion) return
    const { id, ...message } = queued
    const turn = this.thread.services.store.db.transaction(() => {
      const begun = this.#begin(message)
      this.queue.remove(id)
      return begun
    })
    this.#deliver(turn, message).catch((error: unknown) => {
      if (turn.life.signal.aborted) return this.#end(turn, STOPPED)
      this.#fail(turn, noticeFor(error, this.thread.agent.name))
    })
  }

  /** Stops the agent and its subagents. Background commands go on. */
  async stop(): Promise<void> {
    this.#stopped = true
    this.queue.pause()
    const subtasks = this.thread.live.background.filter(({ kind }) => kind === 'subtask')
    await Promise.all([this.#stopTurn(), ...subtasks.map((w) => this.stopBackground(w.actionId))])
  }

  async stopBackground(actionId: string): Promise<void> {
    const callId = this.#actions.callIdOf(actionId)
    if (callId) await this.connection.session?.stopBackground(callId)
  }

  /** Ends the agent and everything that it started, and records that. */
  async shutDown(): Promise<void> {
    this.queue.pause()
    await this.#endAgent()
    await this.#actions.settled()
    this.thread.announce()
  }

  /** An agent reads the folder's settings when it starts, so a new answer ends one that is running. */
  async trustChanged(): Promise<void> {
    const atWork = this.#turn?.underWay || this.thread.live.background.length > 0
    await (atWork ? this.shutDown() : this.connection.close())
    this.trust.answered()
    this.sendNext()
  }

  get #turn(): Turn | undefined {
    return this.thread.live.turn ? this.#latestTurn : undefined
  }

  #host(): AgentHost {
    const { thread, gate } = this
    return {
      emit: (event) => {
        try {
          this.#take(event)
        } catch (error) {
          thread.services.events.report('The conversation could not be saved', error)
        }
      },
      wake: (cause) => this.#wake(cause),
      takeNotes() {
        const { notes } = thread.memory
        if (notes.length > 0) thread.remember({ notes: [] })
        return notes
      },
      authorize: (call, signal) => gate.authorize(call, signal),
      ask: (...request) => gate.ask(...request),
      reviewPlan: (...request) => gate.reviewPlan(...request),
      settle: async (callId) => this.#actions.get(callId)?.settle?.(),
    }
  }

  #take(event: AgentEvent): void {
    const turn = this.#turn
    if (event.type === 'turn-ended') {
      if (turn?.underWay) this.#end(turn, event.end)
    } else if (event.type === 'exited') {
      const hadWork = this.thread.live.background.length > 0
      void this.connection.close()
      this.#actions.endAll()
      if (turn?.underWay && !turn.ending) this.#fail(turn, event.failure)
      else if (hadWork)
        this.thread.addNotice({ ...event.failure, advice: WORK_ENDED, remedies: [] })
    } else {
      this.#recorder.record(event)
    }
  }

  #begin(message: Message | null): Turn {
    const turn = new Turn(this.thread, message)
    this.#latestTurn = turn
    this.#stopped = false
    this.#recorder.turnId = turn.id
    this.#recorder.lastReply = ''
    return turn
  }

  async #deliver(turn: Turn, { text, images }: Message): Promise<void> {
    const { thread, connection } = this
    const { store, holds } = thread.services
    const wait = <Value>(work: Promise<Value>): Promise<Value> => abortable(work, turn.life.signal)
    await wait(holds.whenFree(thread.folder))
    // Before the agent starts, because its start-up hooks may write.
    await wait(turn.saveCheckpoint())
    thread.updateTurn({ phase: 'starting' })
    if (!connection.session || thread.live.trustQuestion) await wait(this.trust.settled())
    const session = await wait(connection.open())
    await wait(session.configure(thread.memory.choices))
    session.send({ text, images: images.map(({ id }) => store.images.read(id)) })
    turn.underWay = true
    thread.updateTurn({ phase: 'working' })
  }

  async #wake(cause: string): Promise<boolean> {
    const { thread } = this
    if (this.#turn?.ending) await this.#turn.ended
    if (this.#stopped) {
      thread.remember({ notes: [...thread.memory.notes, cause] })
      return false
    }
    // If a message's turn has just begun, what the agent does by itself becomes part of that.
    const turn = this.#turn ?? Object.assign(this.#begin(null), { underWay: true })
    turn.woke = true
    await thread.services.holds.whenFree(thread.folder)
    if (turn.ending) return false
    await turn.saveCheckpoint()
    thread.updateTurn({ phase: 'working' })
    return true
  }

  async #stopTurn(): Promise<void> {
    const turn = this.#turn
    if (!turn) return
    this.thread.updateTurn({ phase: 'stopping' })
    turn.life.abort()
    if ((turn.underWay || turn.woke) && !turn.ending) {
      const stopping = this.connection.session?.interrupt().then(() => turn.ended)
      // Whatever keeps the agent from stopping politely, the answer is the same.
      const polite = stopping?.catch(() => undefined)
      await Promise.race([polite, turn.ended, setTimeout(STOP_WAIT_MS, undefined, { ref: false })])
      if (!turn.ending) await this.#endAgent()
    }
    await turn.ended
  }

  async #endAgent(): Promise<void> {
    const turn = this.#turn
    turn?.life.abort()
    await this.connection.close()
    this.#actions.endAll()
    if (turn) this.#end(turn, STOPPED)
    await turn?.ended
  }

  #fail(turn: Turn, failure: Notice): void {
    this.#end(turn, { outcome: 'failed', costUsd: null, failure })
  }

  #end(turn: Turn, end: TurnEnd): void {
    if (turn.ending) return
    turn.ending = true
    turn.life.abort()
    const closing = this.#close(turn, end)
    this.thread.services.events.inBackground('The end of the turn could not be saved', closing)
  }

  async #close(turn: Turn, end: TurnEnd): Promise<void> {
    const { thread, connection } = this
    const finishing = Promise.try(() => {
      this.#recorder.endStreaming()
      this.#actions.endForeground()
      return this.#actions.settled()
    })
    if (end.failure) this.queue.pause()
    // A new process sees a new login or path, so end a failed one if nothing depends on it.
    if (end.failure && thread.live.background.length === 0) void connection.close()
    else connection.closeWhenIdle()
    await turn.close(end, finishing)
    if (end.failure)
      thread.callForAttention({ cause: 'failed', requestId: null, text: end.failure.title })
    else if (end.outcome === 'done' && !this.queue.next()) {
      const text = firstLine(this.#recorder.lastReply) || 'The turn is finished.'
      thread.callForAttention({ cause: 'finished', requestId: null, text })
    }
    this.sendNext()
  }
}
