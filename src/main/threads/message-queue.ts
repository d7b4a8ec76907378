import { randomUUID } from 'node:crypto'
import type { Message, QueuedMessage } from '../../shared/thread-state.ts'
import type { ThreadModel } from './thread-model.ts'

/** The messages that a thread has accepted and not yet sent. All of them are stored. */
export class MessageQueue {
  readonly #thread: ThreadModel
  /** The message that goes next even though the queue is paused. */
  #urgentId: string | undefined

  constructor(thread: ThreadModel) {
    this.#thread = thread
  }

  add(message: Message): string {
    const id = randomUUID()
    this.#store([...this.#messages, { id, ...message }])
    return id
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

  putFirst(id: string): void {
    const urgent = this.#find(id)
    this.#store([urgent, ...this.#messages.filter((message) => message !== urgent)])
    this.#urgentId = id
  }

  pause(): void {
    this.#urgentId = undefined
    this.#thread.set({ queuePaused: this.#messages.length > 0 })
  }

  resume(): void {
    this.#thread.set({ queuePaused: false })
  }

  /** The message to send now, if any. It stays queued until it is removed. */
  next(): QueuedMessage | undefined {
    const [first] = this.#messages
    return !this.#thread.live.queuePaused || first?.id === this.#urgentId ? first : undefined
  }

  get #messages(): QueuedMessage[] {
    return this.#thread.memory.queue
  }

  #find(id: string): QueuedMessage {
    const message = this.#messages.find((queued) => queued.id === id)
    if (!message) throw new Error('That message has already been sent.')
    return message
  }

  #store(queue: QueuedMessage[]): void {
    this.#thread.remember({ queue })
    if (queue.length === 0) this.resume()
  }
}
