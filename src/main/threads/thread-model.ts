import type { Payload } from '../../shared/contract/index.ts'
import type { Notice } from '../../shared/items.ts'
import type { ThreadState } from '../../shared/thread-state.ts'
import type { Choices, ThreadSummary } from '../../shared/workspace.ts'
import { agentById } from '../agents/index.ts'
import type { Agent } from '../agents/types.ts'
import { Transcript } from '../conversation/transcript.ts'
import { requireFolder } from '../projects/presence.ts'
import type { ThreadMemory } from '../store/threads.ts'
import type { ThreadServices } from './services.ts'

/** What is true of a thread only while this engine runs. */
type Live = Pick<ThreadState, 'turn' | 'queuePaused' | 'requests' | 'trustQuestion' | 'background'>

/** One thread's state. It stores each change, and announces them together. */
export class ThreadModel {
  readonly id: string
  readonly projectId: string
  readonly folder: string
  readonly services: ThreadServices
  readonly transcript: Transcript
  /** Set once it is being deleted, or the engine is closing. Nothing may start after that. */
  closing = false
  /** While another program has the agent's session: why the agent can't be started. */
  heldBecause: string | null = null
  #memory: ThreadMemory
  #live: Live
  #announcement: NodeJS.Immediate | undefined
  #lastSummary = ''
  #retired = false

  constructor(services: ThreadServices, id: string) {
    const { threads, projects } = services.store
    const stored = threads.get(id)
    this.id = id
    this.projectId = stored.projectId
    this.folder = projects.get(stored.projectId).folder
    this.services = services
    this.transcript = new Transcript(services, id)
    this.#memory = threads.memory(id)
    const queuePaused = this.#memory.queue.length > 0
    this.#live = { turn: null, queuePaused, requests: [], trustQuestion: null, background: [] }
  }

  get agent(): Agent {
    const { threads, settings } = this.services.store
    return agentById(threads.get(this.id).agentId, settings.read())
  }

  get memory(): Readonly<ThreadMemory> {
    return this.#memory
  }

  get live(): Readonly<Live> {
    return this.#live
  }

  get busy(): boolean {
    return this.#live.turn !== null || this.#live.background.length > 0
  }

  checkOpen(): void {
    if (this.closing) throw new Error('This thread is closing.')
    if (this.heldBecause) throw new Error(this.heldBecause)
    this.services.store.health.check()
    requireFolder(this.services, this.projectId)
  }

  remember(patch: Partial<ThreadMemory>): void {
    const memory = { ...this.#memory, ...patch }
    this.services.store.threads.saveMemory(this.id, memory)
    this.#memory = memory
    this.changed()
  }

  set(patch: Partial<Live>): void {
    this.#live = { ...this.#live, ...patch }
    this.changed()
  }

  /** If `work` throws, what is in memory goes back together with what is stored. */
  transaction<Value>(work: () => Value): Value {
    const [memory, live] = [this.#memory, this.#live]
    try {
      return this.services.store.db.transaction(work)
    } catch (error) {
      this.#memory = memory
      this.#live = live
      throw error
    }
  }

  updateTurn(patch: Partial<NonNullable<Live['turn']>>): void {
    const { turn } = this.#live
    if (turn && turn.phase !== 'stopping') this.set({ turn: { ...turn, ...patch } })
  }

  choose(patch: Partial<Choices>): void {
    this.remember({ choices: { ...this.#memory.choices, ...patch } })
  }

  addNotice(notice: Notice): void {
    const { id } = this.transcript.add({
      type: 'notice',
      turnId: this.#live.turn?.id ?? null,
      ...notice,
    })
    if (notice.remedies.length > 0) this.remember({ remedyItemId: id })
  }

  callForAttention(attention: Omit<Payload<'thread.attention'>, 'threadId'>): void {
    const { store, events, isOnScreen } = this.services
    if (!isOnScreen(this.id)) store.threads.mark(this.id, { unread: true })
    this.changed()
    events.emit('thread.attention', { threadId: this.id, ...attention })
  }

  state(): ThreadState {
    const { choices, queue, grants, context, limits, latestTodosId, remedyItemId } = this.#memory
    const remembered = { choices, queue, grants, context, limits, latestTodosId, remedyItemId }
    return { threadId: this.id, ...remembered, ...this.#live }
  }

  summary(): ThreadSummary {
    const stored = this.services.store.threads.get(this.id)
    const { requests, turn, background, trustQuestion } = this.#live
    const waiting = requests.map(({ id, type, title, since }) => ({
      requestId: id,
      type,
      title,
      since,
    }))
    const working = turn !== null || background.some(({ kind }) => kind === 'subtask')
    const heldByTrust = trustQuestion !== null && (working || this.#memory.queue.length > 0)
    const status =
      waiting.length > 0 || heldByTrust ? 'waiting' : working ? 'working' : stored.status
    return { ...stored, waiting, status }
  }

  changed(): void {
    this.#announcement ??= setImmediate(() => {
      try {
        this.announce()
      } catch (error) {
        this.services.events.report('The conversation could not be saved', error)
      }
    })
  }

  /** The thread or the engine is about to go, so work that ends late must announce nothing. */
  retire(): void {
    this.#retired = true
    this.transcript.retire()
  }

  /** Sends at once what would be sent shortly. */
  announce(): void {
    clearImmediate(this.#announcement)
    this.#announcement = undefined
    if (this.#retired) return
    const { events } = this.services
    const summary = this.summary()
    try {
      // Items go first, because the state refers to them.
      this.transcript.flush()
    } finally {
      events.emit('thread.state', this.state())
      if (JSON.stringify(summary) !== this.#lastSummary) events.emit('thread.changed', summary)
      this.#lastSummary = JSON.stringify(summary)
    }
  }
}
