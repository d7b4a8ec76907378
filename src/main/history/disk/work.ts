import { setImmediate } from 'node:timers/promises'
import type { LongWork, Progress } from './types.ts'

const BREATH_MS = 40

export const cancelled = (): Error =>
  Object.assign(new Error('The work was cancelled.'), { name: 'AbortError', code: 'ABORT_ERR' })

/** Lets a long synchronous loop report progress and be cancelled. */
export class Work {
  readonly signal: AbortSignal | undefined
  readonly #onProgress: LongWork['onProgress']
  #phase: Progress['phase'] | undefined
  #lastBreath = performance.now()

  constructor({ signal, onProgress }: LongWork = {}) {
    this.signal = signal
    this.#onProgress = onProgress
  }

  throwIfCancelled(): void {
    if (this.signal?.aborted) throw cancelled()
  }

  /** Call often: it reports at a new phase, and then only now and again. */
  async step(phase: Progress['phase'], done: number, total: number | null): Promise<void> {
    if (phase !== this.#phase || performance.now() - this.#lastBreath > BREATH_MS) {
      this.#phase = phase
      this.#onProgress?.({ phase, done, total })
      await setImmediate()
      this.#lastBreath = performance.now()
    }
    this.throwIfCancelled()
  }

  /** For the part that must not stop half-way. */
  uncancellable(): Work {
    return new Work({ onProgress: this.#onProgress })
  }
}
