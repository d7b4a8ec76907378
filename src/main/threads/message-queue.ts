import { randomUUID } from 'node:crypto'
import type { Message, QueuedMessage } from '../../shared/thread-state.ts'
import type { ThreadModel } from './thread-model.ts'

/** The messages that a thread has accepted and not yet sent. All of them are stored. */
export class MessageQueue {
  readonly #thread: ThreadModel
  /** The messages that go even though the queue is paused. */
  readonly #urgent = new Set<string>()
  readonly #offered = new Set<string>()

  constructor(thread: ThreadModel) {
    this.#thread = thread
  }

  /** What is typed after a stop goes ahead of the messages that the stop held back. */
  add(message: Message): void {
    const id = randomUUID()
    const { queuePaused } = this.#thread.live
    const place = this.#messages.filter((each) => !queuePaused || this.#urgent.has(each.id)).length
    this.#store(this.#messages.toSpliced(place, 0, { id, ...message }))
    if (queuePaused) this.#urgent.add(id)
  }

  edit(id: string, text: string): void {
    const edited = { ...this.#find(id), text }
    if (!text.trim() && edited.images.length === 0) throw new Error('The message is empty.')
    this.#store(this.#messages.map((message) => (message.id === id ? edited : message)))
  }

  remove(id: string): void {
    const removed = this.#find(id)
    this.#store(this.#messages.filter((message) => message !== removed))
  }

  /**
   * Offers a message to an agent at work. Until it has answered, no message goes and this one is
   * fixed. One that it takes leaves the queue in the transaction in which `record` gives it its row.
   */
  async offer(
    id: string,
    take: (message: Message) => Promise<boolean>,
    record: (message: Message) => void,
  ): Promise<boolean> {
    const { text, images } = this.#find(id)
    this.#offered.add(id)
    const isTaken = await take({ text, images }).finally(() => this.#offered.delete(id))
    if (!isTaken) return false
    this.#thread.transaction(() => {
      this.remove(id)
      record({ text, images })
    })
    return true
  }

  resumeWith(id: string): void {
    const first = this.#find(id)
    this.#store([first, ...this.#messages.filter((message) => message !== first)])
    this.#resume()
  }

  pause(): void {
    this.#urgent.clear()
    this.#thread.set({ queuePaused: this.#messages.length > 0 })
  }

  pauseFor(what: string, error: unknown): void {
    this.pause()
    this.#thread.services.events.report(what, error)
  }

  /** The message to send now, if any. It stays queued until it is removed. */
  next(): QueuedMessage | undefined {
    if (this.#offered.size > 0) return undefined
    const [first] = this.#messages
    return !this.#thread.live.queuePaused || this.#urgent.has(first?.id ?? '') ? first : undefined
  }

  get #messages(): QueuedMessage[] {
    return this.#thread.memory.queue
  }

  #find(id: string): QueuedMessage {
    const message = this.#messages.find((queued) => queued.id === id)
    if (!message || this.#offered.has(id)) throw new Error('That message has already been sent.')
    return message
  }

  #store(queue: QueuedMessage[]): void {
    this.#thread.remember({ queue })
    if (queue.length === 0) this.#resume()
  }

  #resume(): void {
    this.#thread.set({ queuePaused: false })
  }
}
