import { setTimeout as delay } from 'node:timers/promises'

/** Whatever takes longer counts as hung. It is generous, because the machine may be shared. */
const PATIENCE_MS = 150_000

/** Bounds every wait of a run, and ends them all at its first failure. */
export class Patience {
  readonly #limitMs: number
  readonly #failed = new AbortController()
  readonly #waiters = new Set<() => void>()

  constructor(limitMs: number = PATIENCE_MS) {
    this.#limitMs = limitMs
  }

  get signal(): AbortSignal {
    return this.#failed.signal
  }

  fail(reason: unknown): void {
    this.#failed.abort(reason)
    this.changed()
  }

  /** Has each condition that is waited for looked at again. */
  changed(): void {
    for (const look of this.#waiters) look()
  }

  /** With no limit, for one who has nothing to do until then. */
  when(holds: () => unknown): Promise<void> {
    return new Promise((resolve, reject) => {
      const look = (): void => {
        if (!this.signal.aborted && !holds()) return
        this.#waiters.delete(look)
        if (this.signal.aborted) reject(this.signal.reason as Error)
        else resolve()
      }
      this.#waiters.add(look)
      look()
    })
  }

  until(what: string, holds: () => unknown): Promise<void> {
    return this.within(what, this.when(holds))
  }

  /** For what sends no event, such as the state of a process that is not a child. */
  poll<Value>(what: string, read: () => Value | Promise<Value>, everyMs = 50): Promise<Value & {}> {
    const polling = async (): Promise<Value & {}> => {
      for (;;) {
        const value = await read()
        if (value) return value
        await delay(everyMs, undefined, { signal: this.signal })
      }
    }
    return this.within(what, polling())
  }

  async within<Value>(what: string, work: Promise<Value>): Promise<Value> {
    const hung = (): void =>
      this.fail(new Error(`Waited ${this.#limitMs / 1000} s in vain for ${what}.`))
    const timer = setTimeout(hung, this.#limitMs)
    let isOver = false
    try {
      return await Promise.race([this.when(() => isOver).then(() => work), work])
    } finally {
      isOver = true
      clearTimeout(timer)
    }
  }
}
