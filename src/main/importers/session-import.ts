import { setImmediate } from 'node:timers/promises'
import type { EngineContext } from '../engine/context.ts'
import { homeOf } from '../projects/home.ts'
import type { Threads } from '../threads/threads.ts'
import type { Entry, Ledger } from './ledger.ts'
import type { Batch, Progress } from './progress.ts'
import { RowStore } from './row-store.ts'
import type { SessionLog } from './types.ts'
import type { ImportWorker } from './workers.ts'
import type { WriteAhead } from './write-ahead.ts'

const TRANSACTION_BYTES = 1.5 * 1024 ** 2
/** A buffer that a very long line has stretched is not used again. */
const MOST_REUSED = 4 * 1024 ** 2
/** How many batches the worker may be ahead, so that it works on while the disk is waited for. */
const AHEAD = 12
/** Often enough to show that a long import is growing, and seldom enough to read meanwhile. */
const ANNOUNCE_MS = 3000

export interface Parts {
  context: EngineContext
  threads: Threads
  ledger: Ledger
  reader: ImportWorker
  writeAhead: WriteAhead
}

/** Brings one session's log into its thread, as often as the log grows. One pass runs at a time. */
export class SessionImport {
  readonly #parts: Parts
  readonly #entry: Entry
  #release: (() => void) | undefined
  #progress: Progress | null

  constructor(parts: Parts, entry: Entry) {
    this.#parts = parts
    this.#entry = entry
    this.#progress = entry.progress
  }

  get entry(): Entry {
    return { ...this.#entry, progress: this.#progress }
  }

  /** Stores all that is new. If `signal` aborts, it ends early and what is stored stays. */
  async catchUp(signal: AbortSignal, onStored: () => void, log?: SessionLog): Promise<void> {
    const { context, ledger, reader, writeAhead } = this.#parts
    const { threadId, prefix } = this.#entry
    const rows = new RowStore(context, threadId)
    const own = { spans: ledger.ownSpans(this.#entry), cut: ledger.cutTurns(this.#entry) }
    const coming: Promise<Batch>[] = []
    let spare: ArrayBuffer | undefined
    let [announcedAt, complete] = [-Infinity, false]
    try {
      if (!this.#release) await this.#begin(log)
      // A batch is never left unstored at the end of a pass, since the worker has moved past it.
      for (let isLong = false; !signal.aborted; isLong = true) {
        while (coming.length < (isLong ? AHEAD : 1) && !complete) {
          const next = reader.call('next', prefix, own, spare)
          spare = undefined
          // Its failure is seen when its turn comes.
          next.catch(() => undefined)
          coming.push(next)
        }
        const batch = await coming.shift()
        if (!batch) break
        await this.#store(rows, batch, signal)
        await writeAhead.wrote(batch.rowBytes)
        if (batch.space.byteLength <= MOST_REUSED) spare = batch.space
        if (signal.aborted) break
        complete = batch.progress.complete
        if (batch.rowBytes > 0 && performance.now() - announcedAt > ANNOUNCE_MS) {
          rows.announce()
          announcedAt = performance.now()
        }
        onStored()
      }
    } finally {
      if (!complete || signal.aborted || coming.length > 0) this.rest()
      if (context.store.threads.find(threadId)) rows.announce()
    }
  }

  /** Lets the worker forget the log. The next pass reads it from its start. */
  rest(): void {
    if (!this.#release) return
    // This fails only if the worker has gone, and the reading with it.
    this.#parts.reader.call('end', this.#entry.prefix).catch(() => undefined)
    this.#release()
    this.#release = undefined
  }

  async #begin(given: SessionLog | undefined): Promise<void> {
    const { context, ledger, reader } = this.#parts
    const { path, prefix, sessionId } = this.#entry
    const found = given?.path === path ? given : await reader.call('describeLog', path)
    // Another session's log may have been saved under the same name.
    const log = typeof found === 'object' && found.sessionId === sessionId ? found : given
    if (!log) throw new Error(`${path} no longer holds this session.`)
    if (log.path !== path) ledger.setPath(log, log.path)
    const home = homeOf(await context.environment())
    this.#release = reader.hold()
    await reader.call('begin', prefix, { log, home, prefix, stored: this.#progress })
  }

  async #store(rows: RowStore, batch: Batch, signal: AbortSignal): Promise<void> {
    const steps = rows.steps(batch)
    for (let done = false; !done;) {
      await setImmediate()
      if (signal.aborted) break
      done = this.#parts.threads.runner(this.#entry.threadId).thread.transaction(() => {
        let [bytes, step] = [0, steps.next()]
        while (!step.done && (bytes += step.value) < TRANSACTION_BYTES) step = steps.next()
        rows.commit()
        if (step.done) this.#finish(batch)
        return step.done === true
      })
      if (done) this.#progress = batch.progress
    }
  }

  /** What must be counted once goes with the cursors, in the batch's last transaction. */
  #finish({ rowBytes, tokens, latestTodosId, resume, progress }: Batch): void {
    const { context, threads, ledger } = this.#parts
    const { store } = context
    const { threadId, sessionId } = this.#entry
    const { thread, connection } = threads.runner(threadId)
    const summary = store.threads.get(threadId)
    ledger.setProgress(this.#entry, progress)
    if (tokens.input + tokens.output > 0) {
      const { input = 0, output = 0 } = summary.tokens ?? {}
      const sum = { input: input + tokens.input, output: output + tokens.output }
      store.threads.mark(threadId, { tokens: sum })
    }
    // The person's own name for the thread stays.
    const isLogsTitle =
      summary.imported && summary.title === (this.#progress?.title ?? summary.title)
    if (isLogsTitle) store.threads.rename(threadId, progress.title)
    if (latestTodosId) thread.remember({ latestTodosId })
    const current = thread.memory.resume as { sessionId?: string } | null
    if (resume && progress.complete && current?.sessionId === sessionId) {
      thread.remember({ resume: { ...current, ...resume } })
    }
    if (rowBytes === 0) return
    const sql = 'UPDATE threads SET updated_at = max(updated_at, ?) WHERE id = ?'
    store.db.run(sql, Math.min(progress.lastAt, Date.now()), threadId)
    // An idle agent has not seen these turns, and reads them when it starts again.
    if (connection.session && !thread.busy) void connection.close()
  }
}
