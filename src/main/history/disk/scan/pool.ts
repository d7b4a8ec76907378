import { availableParallelism } from 'node:os'
import { WorkerClient } from '../../../workers/client.ts'
import { allDone } from '../fs.ts'
import type { ScanApi } from './scan.worker.ts'
import type { StampTable } from './stamps.ts'

const MAX_WORKERS = 4
/** Below this many paths, one thread is done before workers would have started. */
const SHARED_SWEEP_ROWS = 3000

export type ScanWorker = WorkerClient<ScanApi>

/** Threads for the bulk of a scan. They start on first use. */
export class Pool {
  readonly #folder: string
  readonly #workers: ScanWorker[]

  constructor(workerPath: string, folder: string, storeDir: string) {
    this.#folder = folder
    this.#workers = Array.from(
      { length: Math.min(availableParallelism(), MAX_WORKERS) },
      () => new WorkerClient<ScanApi>(workerPath, { folder, storeDir }),
    )
  }

  /** Has the workers load while this thread is busy. If one can't, its first job says why. */
  start(): void {
    void Promise.allSettled(this.#workers.map((worker) => worker.call('ready')))
  }

  /** The rows whose file or folder no longer matches its stamp. */
  async sweep(table: StampTable): Promise<number[]> {
    if (table.size < SHARED_SWEEP_ROWS) return table.sweepHere(this.#folder)
    const updates = table.takeUpdates()
    const next = new Int32Array(new SharedArrayBuffer(4))
    const sweeps = this.#workers.map((worker) => worker.call('sweep', updates, table.stamps, next))
    return (await allDone(sweeps)).flat()
  }

  /** Hands out jobs as workers come free, and stops at the first failure. */
  async share<Job>(
    jobs: Job[],
    run: (worker: ScanWorker, job: Job) => Promise<void>,
  ): Promise<void> {
    const queue = jobs.toReversed()
    const drain = async (worker: ScanWorker): Promise<void> => {
      try {
        for (let job; (job = queue.pop()) !== undefined;) await run(worker, job)
      } finally {
        queue.length = 0
      }
    }
    // Two in flight each, so that no worker waits for this thread between jobs.
    await allDone([...this.#workers, ...this.#workers].map(drain))
  }

  async close(): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.close()))
  }
}
