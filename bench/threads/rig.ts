import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { median } from '../measure.ts'
import type { Seeded, SeededThread } from './seed.ts'
import { Window } from './window.ts'

export interface Figure {
  value: number
  baseline: number
  unit: 'ms' | 'MB'
  /** Other things that were seen on the way. */
  notes?: string[]
}

/** Takes samples of the two sides in turns, so that noise hits both. */
export async function inTurns(
  samples: number,
  own: () => Promise<number>,
  baseline: () => Promise<number>,
): Promise<Pick<Figure, 'value' | 'baseline'>> {
  const [values, baselines]: [number[], number[]] = [[], []]
  for (let sample = 0; sample < samples; sample++) {
    baselines.push(await baseline())
    values.push(await own())
  }
  return { value: median(values), baseline: median(baselines) }
}

export interface Opened {
  ms: number
  /** Until the timeline and the count of changed files are there too. */
  summariesMs: number
}

export const open = (window: Window, thread: SeededThread, withSummaries = true): Promise<Opened> =>
  window.probe('open', thread, { withSummaries })

/** A home and a data folder of its own, with a copy of the seeded threads. */
export class Rig implements Disposable {
  readonly #root = mkdtempSync(join(tmpdir(), 'belay-bench-'))

  constructor(seed?: Seeded) {
    mkdirSync(join(this.#root, 'home'))
    if (seed) cpSync(seed.data, join(this.#root, 'data'), { recursive: true })
  }

  belay<Value>(use: (window: Window) => Promise<Value>): Promise<Value> {
    const entry = resolve(process.env.BENCH_BUILD ?? 'out', 'main', 'index.js')
    return this.#with(entry, 'data', use)
  }

  empty<Value>(use: (window: Window) => Promise<Value>): Promise<Value> {
    return this.#with(join(import.meta.dirname, 'empty-window.mjs'), 'empty', use)
  }

  /** The next start then asks the engine, as after a crash. */
  forgetFirstScreen(): void {
    rmSync(join(this.#root, 'data', 'window', 'first-screen'))
  }

  [Symbol.dispose](): void {
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 5 })
  }

  async #with<Value>(
    entry: string,
    data: string,
    use: (window: Window) => Promise<Value>,
  ): Promise<Value> {
    const window = new Window(entry, {
      ...{ HOME: join(this.#root, 'home'), BELAY_HOME: join(this.#root, data) },
      ...{ PATH: '/usr/bin:/bin', SHELL: '/bin/bash', LANG: 'C.UTF-8' },
    })
    try {
      await window.attach()
      return await use(window)
    } finally {
      await window.close()
    }
  }
}
