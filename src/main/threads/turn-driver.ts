import { once } from 'node:events'
import { firstLine } from '../../shared/format.ts'
import type { Notice } from '../../shared/items.ts'
import type { Message, QueuedMessage } from '../../shared/thread-state.ts'
import { noticeFor } from '../agents/failure.ts'
import type { AgentEvent, Prompt, TurnEnd } from '../agents/types.ts'
import { abortable } from './abortable.ts'
import { agentHost } from './agent-host.ts'
import { Connection } from './connection.ts'
import { Gate } from './gate.ts'
import type { MessageQueue } from './message-queue.ts'
import { OpenActions } from './open-actions.ts'
import { Recorder } from './recorder.ts'
import { patiently } from './stopping.ts'
import type { ThreadModel } from './thread-model.ts'
import type { Trust } from './trust.ts'
import { Turn } from './turn.ts'

/** A monitor can report all day to an agent that stays stopped. */
const MOST_NOTES = 50
const STOPPED: TurnEnd = { outcome: 'stopped', costUsd: null }
const WORK_ENDED = 'Its background work ended with it. Send a message to carry on.'

interface Parts {
  thread: ThreadModel
  queue: MessageQueue
  trust: Trust
  onTurnEnded: () => void
}

/** Takes a thread's agent through a turn, from the checkpoint before it to its closing line. */
export class TurnDriver {
  readonly gate: Gate
  readonly connection: Connection
  /** From a Stop until the next message, the agent starts no turn of its own. */
  stopped = false
  readonly #thread: ThreadModel
  readonly #queue: MessageQueue
  readonly #trust: Trust
  readonly #onTurnEnded: () => void
  readonly #actions: OpenActions
  readonly #recorder: Recorder
  #latestTurn: Turn | undefined

  constructor({ thread, queue, trust, onTurnEnded }: Parts) {
    this.#thread = thread
    this.#queue = queue
    this.#trust = trust
    this.#onTurnEnded = onTurnEnded
    this.#actions = new OpenActions(thread)
    this.#recorder = new Recorder(thread, this.#actions)
    this.gate = new Gate(
      thread,
      this.#actions,
      () => this.connection.agentGrants,
      async () => this.turn?.checkpointsSaved(),
    )
    const host = agentHost(thread, this.gate, this.#actions, {
      emit: (event) => this.#take(event),
      wake: (cause) => this.#wake(cause),
    })
    this.connection = new Connection(thread, trust, host)
  }

  get turn(): Turn | undefined {
    return this.#thread.live.turn ? this.#latestTurn : undefined
  }

  /** A message leaves the queue in the transaction that gives it its row, so no kill can lose it. */
  start({ id, ...message }: QueuedMessage): void {
    const turn = this.#thread.transaction(() => {
      this.#queue.remove(id)
      return this.#begin(message)
    })
    this.#deliver(turn, message).catch((error: unknown) => {
      if (turn.life.signal.aborted) return this.#end(turn, STOPPED)
      this.#fail(turn, noticeFor(error, this.#thread.agent.name))
    })
  }

  /** Offers a queued message to the agent at work, and tells whether it took it. Null if it can't be asked. */
  steer(messageId: string): Promise<boolean> | null {
    const { turn } = this
    const { session } = this.connection
    if (!turn?.underWay || turn.life.signal.aborted || !session?.steer) return null
    const steer = session.steer.bind(session)
    return this.#queue.offer(
      messageId,
      (message) => steer(this.#promptOf(message)),
      (message) => {
        this.#recorder.endStreaming()
        turn.addSteering(message)
      },
    )
  }

  async stopTurn(): Promise<void> {
    const turn = this.turn
    if (!turn) return
    this.#thread.updateTurn({ phase: 'stopping' })
    turn.life.abort()
    if ((turn.underWay || turn.woke) && !turn.ending) {
      const stopping = this.connection.session?.interrupt().then(() => turn.ended)
      await patiently(stopping, turn.ended)
      if (!turn.ending) await this.endAgent()
    }
    await turn.ended
  }

  async endAgent(): Promise<void> {
    const turn = this.turn
    turn?.life.abort()
    await this.connection.close()
    this.#actions.endAll()
    if (turn) this.#end(turn, STOPPED)
    await turn?.ended
  }

  /** Like `endAgent`, but nothing is waited for, and the turn fails. */
  halt(failure: Notice): void {
    const { turn } = this
    void this.connection.close()
    this.#actions.endAll()
    if (turn) this.#fail(turn, failure)
  }

  async stopBackground(actionId: string): Promise<void> {
    const action = this.#actions.ofItem(actionId)
    if (!action) return
    const { signal } = action.life
    const ended = once(signal, 'abort')
    const asking = this.connection.session?.stopBackground(action.call.id)
    await patiently(
      asking?.then(() => ended),
      ended,
    )
    if (!signal.aborted) await this.endAgent()
  }

  /** Ends an agent that has no turn, with its background work. */
  async endIdleAgent(): Promise<void> {
    await this.connection.close()
    this.#actions.endAll()
  }

  /** Resolves once the effect of every ended action is recorded. */
  settled(): Promise<void> {
    return this.#actions.settled()
  }

  #take(event: AgentEvent): void {
    const turn = this.turn
    if (event.type === 'turn-ended') {
      if (turn?.underWay) this.#end(turn, event.end)
    } else if (event.type === 'exited') {
      const hadWork = this.#thread.live.background.length > 0
      void this.connection.close()
      this.#actions.endAll()
      if (turn?.underWay && !turn.ending) this.#fail(turn, event.failure)
      else if (hadWork)
        this.#thread.addNotice({ ...event.failure, advice: WORK_ENDED, remedies: [] })
    } else {
      this.#recorder.record(event)
    }
  }

  #begin(message: Message | null): Turn {
    const turn = new Turn(this.#thread, message)
    this.#latestTurn = turn
    this.stopped = false
    this.#recorder.turnId = turn.id
    this.#recorder.lastReply = ''
    return turn
  }

  async #deliver(turn: Turn, message: Message): Promise<void> {
    const [thread, connection] = [this.#thread, this.connection]
    const { holds } = thread.services
    const wait = <Value>(work: Promise<Value>): Promise<Value> => abortable(work, turn.life.signal)
    await wait(holds.whenFree(thread.folder))
    // Before the agent starts, because its start-up hooks may write.
    await wait(turn.saveCheckpoint())
    thread.updateTurn({ phase: 'starting' })
    await wait(this.#trust.settled())
    const session = await wait(connection.open())
    await wait(session.configure(thread.memory.choices))
    session.send(this.#promptOf(message))
    turn.underWay = true
    thread.updateTurn({ phase: 'working' })
  }

  #promptOf({ text, images }: Message): Prompt {
    return { text, images: images.map(({ id }) => this.#thread.services.store.images.read(id)) }
  }

  async #wake(cause: string): Promise<boolean> {
    const [thread, connection] = [this.#thread, this.connection]
    const asker = connection.session
    if (this.turn?.ending) await this.turn.ended
    // A turn for an agent that has since been ended would never end.
    if (this.stopped || !asker || asker !== connection.session) {
      const { notes } = thread.memory
      if (notes.length < MOST_NOTES) thread.remember({ notes: [...notes, cause] })
      return false
    }
    // If a message's turn has just begun, what the agent does by itself becomes part of that.
    const turn = this.turn ?? Object.assign(this.#begin(null), { underWay: true })
    turn.woke = true
    await thread.services.holds.whenFree(thread.folder)
    if (turn.ending) return false
    await turn.saveCheckpoint()
    thread.updateTurn({ phase: 'working' })
    return true
  }

  #fail(turn: Turn, failure: Notice): void {
    this.#end(turn, { outcome: 'failed', costUsd: null, failure })
  }

  #end(turn: Turn, end: TurnEnd): void {
    if (turn.ending) return
    turn.ending = true
    turn.life.abort()
    this.#close(turn, end).catch((error: unknown) =>
      this.#queue.pauseFor('The end of the turn could not be saved', error),
    )
  }

  async #close(turn: Turn, end: TurnEnd): Promise<void> {
    const [thread, connection] = [this.#thread, this.connection]
    const finishing = Promise.try(() => {
      this.#recorder.endStreaming()
      this.#actions.endForeground()
      return this.#actions.settled()
    })
    if (end.failure) this.#queue.pause()
    // A new process sees a new login or path, so end one that failed or never got going.
    if ((end.failure || !turn.underWay) && thread.live.background.length === 0)
      void connection.close()
    else connection.closeWhenIdle()
    await turn.close(end, finishing)
    if (end.failure)
      thread.callForAttention({ cause: 'failed', requestId: null, text: end.failure.title })
    else if (end.outcome === 'done' && !this.#queue.next()) {
      const text = firstLine(this.#recorder.lastReply) || 'The turn is finished.'
      thread.callForAttention({ cause: 'finished', requestId: null, text })
    }
    this.#onTurnEnded()
  }
}
