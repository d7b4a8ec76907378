import { randomUUID } from 'node:crypto'
import type { WorkProgress } from '../../shared/history.ts'
import type { Events } from '../engine/events.ts'

/** Quick work shows no progress, so that nothing flashes. */
const QUIET_MS = 1000

type Step = Pick<WorkProgress, 'phase' | 'done' | 'total'>

export interface Work {
  signal: AbortSignal
  onProgress: (step: Step) => void
}

interface WorkOptions {
  label: string
  workId?: string
  /** Given where the caller has its own way to cancel, as a turn has Stop. */
  signal?: AbortSignal
}

/** The long work in progress: reports it, cancels it, and knows when there is none. */
export class Works {
  readonly #events: Events
  readonly #running = new Map<Promise<unknown>, { workId: string; stop: AbortController }>()

  constructor(events: Events) {
    this.#events = events
  }

  get idle(): boolean {
    return this.#running.size === 0
  }

  async run<Value>(options: WorkOptions, task: (work: Work) => Promise<Value>): Promise<Value> {
    const { label, workId = randomUUID(), signal } = options
    const stop = new AbortController()
    let step: Step = { phase: 'scanning', done: 0, total: null }
    let shown = false
    const show = (): void => {
      shown = true
      this.#events.emit('history.progress', { workId, label, cancellable: !signal, ...step })
    }
    const timer = setTimeout(show, QUIET_MS)
    const running = task({
      signal: signal ? AbortSignal.any([signal, stop.signal]) : stop.signal,
      onProgress: (next) => {
        step = next
        if (shown) show()
      },
    })
    this.#running.set(running, { workId, stop })
    try {
      return await running
    } finally {
      clearTimeout(timer)
      this.#running.delete(running)
      if (shown) this.#events.emit('history.workEnded', { workId })
    }
  }

  cancel(workId: string): void {
    for (const work of this.#running.values()) if (work.workId === workId) work.stop.abort()
  }

  /** Cancels everything and waits for it. Each failure goes to the work's own caller. */
  async close(): Promise<void> {
    for (const { stop } of this.#running.values()) stop.abort()
    await Promise.allSettled(this.#running.keys())
  }
}
