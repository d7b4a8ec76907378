import { app, Notification, type BrowserWindow } from 'electron'
import type { AppEvent, Payload } from '../../shared/contract/index.ts'
import type { Confirmation } from '../../shared/contract/outside.ts'
import type { ThreadSummary } from '../../shared/workspace.ts'
import type { Engine } from '../engine/engine.ts'
import { bringToFront } from './window.ts'

type Attention = Payload<'thread.attention'>

const LEADS: Record<Attention['cause'], string> = {
  request: 'Waiting for you',
  finished: 'Finished',
  failed: 'Failed',
}

/** Notification servers on Linux read the body as markup. */
const asPlainText = (text: string): string =>
  process.platform === 'linux'
    ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
    : text

/** Tells the person, through the system, what needs them while they look elsewhere. */
export class Notifier {
  readonly #engine: Engine
  readonly #window: BrowserWindow
  readonly #onScreen: () => string | null
  /** One for each thread or confirmation. Held here, or the garbage collector would take its click handler. */
  readonly #shown = new Map<string, { notification: Notification; requestId: string | null }>()
  readonly #waiting = new Map<string, number>()
  #confirmations: string[] = []

  constructor(engine: Engine, window: BrowserWindow, onScreen: () => string | null) {
    this.#engine = engine
    this.#window = window
    this.#onScreen = onScreen
  }

  take({ name, payload }: AppEvent): void {
    if (name === 'thread.attention') this.#notify(payload)
    if (name === 'thread.changed') this.#follow(payload.id, payload.waiting, payload.status)
    if (name === 'confirmations.changed') this.#followConfirmations(payload)
    if (name === 'thread.deleted') {
      this.#follow(payload.threadId, [])
      this.#close(payload.threadId)
    }
  }

  #notify({ threadId, cause, requestId, text }: Attention): void {
    const { store, events } = this.#engine
    if (this.#window.isFocused() && this.#onScreen() === threadId) return
    const { title } = store.threads.get(threadId)
    this.#show(threadId, requestId, { title, body: `${LEADS[cause]}: ${text}` }, () =>
      events.emit('navigate', { threadId, requestId }),
    )
  }

  #show(
    id: string,
    requestId: string | null,
    { title, body }: { title: string; body: string },
    open: () => void,
  ): void {
    if (!this.#engine.store.settings.read().notifications || !Notification.isSupported()) return
    this.#close(id)
    const notification = new Notification({ title, body: asPlainText(body) })
    notification.on('click', () => {
      bringToFront(this.#window)
      open()
    })
    this.#shown.set(id, { notification, requestId })
    notification.show()
  }

  #followConfirmations(waiting: Confirmation[]): void {
    const earlier = this.#confirmations
    this.#confirmations = waiting.map(({ id }) => id)
    for (const id of earlier) if (!this.#confirmations.includes(id)) this.#close(id)
    for (const { id, keyName, title } of waiting.filter((one) => !earlier.includes(one.id))) {
      this.#show(id, null, { title: keyName, body: `${LEADS.request}: ${title}` }, () =>
        this.#engine.events.emit('confirmations.open', { confirmationId: id }),
      )
    }
    this.#count()
  }

  #follow(
    threadId: string,
    waiting: ThreadSummary['waiting'],
    status?: ThreadSummary['status'],
  ): void {
    const requestId = this.#shown.get(threadId)?.requestId
    if (requestId && !waiting.some((request) => request.requestId === requestId)) {
      this.#close(threadId)
    }
    // The question of trust holds a thread up with no request.
    const count = Math.max(waiting.length, status === 'waiting' ? 1 : 0)
    if (count === (this.#waiting.get(threadId) ?? 0)) return
    this.#waiting.set(threadId, count)
    this.#count()
  }

  #count(): void {
    const counts = [...this.#waiting.values(), this.#confirmations.length]
    const total = counts.reduce((sum, count) => sum + count, 0)
    // Not every desktop draws badges, but each shows the title.
    app.setBadgeCount(total)
    this.#window.setTitle(total > 0 ? `(${total}) Belay` : 'Belay')
  }

  #close(threadId: string): void {
    this.#shown.get(threadId)?.notification.close()
    this.#shown.delete(threadId)
  }
}
