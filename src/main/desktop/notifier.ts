import { app, Notification, type BrowserWindow } from 'electron'
import type { AppEvent, Payload } from '../../shared/contract/index.ts'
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
  /** One for each thread. Held here, or the garbage collector would take its click handler. */
  readonly #shown = new Map<string, { notification: Notification; requestId: string | null }>()
  readonly #waiting = new Map<string, number>()

  constructor(engine: Engine, window: BrowserWindow, onScreen: () => string | null) {
    this.#engine = engine
    this.#window = window
    this.#onScreen = onScreen
  }

  take({ name, payload }: AppEvent): void {
    if (name === 'thread.attention') this.#notify(payload)
    if (name === 'thread.changed') this.#follow(payload.id, payload.waiting)
    if (name === 'thread.deleted') {
      this.#follow(payload.threadId, [])
      this.#close(payload.threadId)
    }
  }

  #notify({ threadId, cause, requestId, text }: Attention): void {
    const { store, events } = this.#engine
    if (this.#window.isFocused() && this.#onScreen() === threadId) return
    if (!store.settings.read().notifications || !Notification.isSupported()) return
    this.#close(threadId)
    const { title } = store.threads.get(threadId)
    const notification = new Notification({ title, body: asPlainText(`${LEADS[cause]}: ${text}`) })
    notification.on('click', () => {
      bringToFront(this.#window)
      events.emit('navigate', { threadId, requestId })
    })
    this.#shown.set(threadId, { notification, requestId })
    notification.show()
  }

  #follow(threadId: string, waiting: ThreadSummary['waiting']): void {
    const requestId = this.#shown.get(threadId)?.requestId
    if (requestId && !waiting.some((request) => request.requestId === requestId)) {
      this.#close(threadId)
    }
    if (waiting.length === (this.#waiting.get(threadId) ?? 0)) return
    this.#waiting.set(threadId, waiting.length)
    const total = [...this.#waiting.values()].reduce((sum, count) => sum + count, 0)
    // Not every desktop draws badges, but each shows the title.
    app.setBadgeCount(total)
    this.#window.setTitle(total > 0 ? `(${total}) Belay` : 'Belay')
  }

  #close(threadId: string): void {
    this.#shown.get(threadId)?.notification.close()
    this.#shown.delete(threadId)
  }
}
