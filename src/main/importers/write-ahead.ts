import type { Db } from '../store/database.ts'
import { PassingWorker } from '../workers/passing.ts'
import type { WriteAheadApi } from './write-ahead.worker.ts'
import workerPath from './write-ahead.worker.ts?modulePath'

/** SQLite's own default. */
const USUAL_PAGES = 1000
const COPY_EVERY = 8 * 1024 ** 2
const EMPTY_EVERY = 96 * 1024 ** 2
const WORKER_IDLE_MS = 2000

/**
 * SQLite copies its write-ahead log into the database inside a commit, and waits for the disk.
 * While imports write, a worker does that in place of the main thread.
 */
export class WriteAhead {
  readonly #db: Db
  readonly #worker: PassingWorker<WriteAheadApi>
  readonly #report: (error: unknown) => void
  #writers = 0
  #sinceCopy = 0
  #sinceEmpty = 0
  #copying: Promise<void> | undefined

  constructor(db: Db, report: (error: unknown) => void) {
    this.#db = db
    this.#worker = new PassingWorker(workerPath, db.file, WORKER_IDLE_MS)
    this.#report = report
  }

  async during<Value>(work: () => Promise<Value>): Promise<Value> {
    if (this.#writers++ === 0) this.#setFor('bulk')
    try {
      return await work()
    } finally {
      if (this.#sinceEmpty > COPY_EVERY / 4) await this.#empty()
      if (--this.#writers === 0) this.#setFor('usual')
    }
  }

  /** The writer must wait for this: the log starts afresh only after a copy that nothing overtook. */
  async wrote(bytes: number): Promise<void> {
    this.#sinceCopy += bytes
    this.#sinceEmpty += bytes
    if (this.#sinceEmpty > EMPTY_EVERY) await this.#empty()
    else if (this.#sinceCopy > COPY_EVERY) void this.#copy()
  }

  async close(): Promise<void> {
    await this.#copying
    await this.#worker.end()
  }

  #setFor(use: 'bulk' | 'usual'): void {
    this.#db.get(`PRAGMA wal_autocheckpoint = ${use === 'bulk' ? 0 : USUAL_PAGES}`)
    this.#db.sizeCacheFor(use)
  }

  async #empty(): Promise<void> {
    this.#sinceEmpty = 0
    await this.#copying
    await this.#copy()
  }

  #copy(): Promise<void> {
    this.#sinceCopy = 0
    return (this.#copying ??= this.#worker
      .call('checkpoint')
      .catch(this.#report)
      .finally(() => (this.#copying = undefined)))
  }
}
