import { existsSync } from 'node:fs'
import { messageOf } from '../../shared/errors.ts'
import type { ImportStatus } from '../../shared/imports.ts'
import type { Entry } from './ledger.ts'
import { isRecent } from './progress.ts'
import { RowStore } from './row-store.ts'
import { SessionImport, type Parts } from './session-import.ts'
import type { SessionLog } from './types.ts'

/** How often progress is shown. Each time costs the window a frame. */
export const STATUS_MS = 250
/** An agent may log a little after its turn has ended. */
const LOGGING_MS = 1000

interface Options {
  log?: SessionLog
  signal?: AbortSignal
  /** Called after each batch. */
  onStored?: (share: number) => void
}

/** Runs imports, one at a time for each thread, and says how each stands. */
export class Importer {
  /** The thread whose log is being watched. */
  followed: string | undefined
  readonly #parts: Parts
  readonly #runs = new Map<string, { stop: AbortController; ended: Promise<unknown> }>()
  readonly #problems = new Map<string, string>()
  /** Only a live session's reading is worth its memory. */
  #live: SessionImport | undefined
  #closed = false

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** Stores what is new in the entry's log. A thread in the middle of a turn is left for later. */
  catchUp(entry: Entry, options: Options = {}): Promise<void> {
    const { threadId } = entry
    const earlier = this.#runs.get(threadId)
    const stop = earlier && !earlier.stop.signal.aborted ? earlier.stop : new AbortController()
    const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])])
    const working = Promise.resolve(earlier?.ended).then(() => this.#run(entry, signal, options))
    const end = (): void => {
      // Or the run that waits behind this one, for the thread on screen, would carry on.
      if (signal.aborted) stop.abort()
      if (this.#runs.get(threadId) === run) this.#runs.delete(threadId)
      this.announce(threadId)
    }
    const run = { stop, ended: working.then(end, end) }
    this.#runs.set(threadId, run)
    return working
  }

  async stop(threadId: string): Promise<void> {
    const run = this.#runs.get(threadId)
    run?.stop.abort()
    await run?.ended
  }

  /** The thread's session is no longer watched, or has gone quiet. */
  async settle(threadId: string): Promise<void> {
    await this.#runs.get(threadId)?.ended
    if (!this.#runs.has(threadId) && !this.#isLive(this.#parts.ledger.ofThread(threadId))) {
      this.#rest(threadId)
      this.announce(threadId)
    }
  }

  status(threadId: string): ImportStatus | null {
    const { context, ledger } = this.#parts
    const thread = context.store.threads.find(threadId)
    const entry = thread?.imported && ledger.ofThread(threadId)
    if (!entry) return null
    const { progress } = entry
    const live = this.#isLive(entry)
    const { damagedLines = 0, unknownRecords = 0, unfinishedLines = 0 } = progress ?? {}
    return {
      threadId,
      live,
      state: progress?.complete ? 'done' : this.#runs.has(threadId) ? 'reading' : 'partial',
      share: progress?.share ?? 0,
      skippedLines: damagedLines + unknownRecords + (live ? 0 : unfinishedLines),
      folderMissing: !existsSync(context.store.projects.get(thread.projectId).folder),
      problem: this.#problems.get(threadId) ?? null,
    }
  }

  announce(threadId: string): void {
    const status = this.#closed ? null : this.status(threadId)
    if (status) this.#parts.context.events.emit('imports.changed', status)
  }

  async close(): Promise<void> {
    this.#closed = true
    this.followed = undefined
    await Promise.all([...this.#runs.keys()].map((threadId) => this.stop(threadId)))
    if (this.#live) this.#rest(this.#live.entry.threadId)
  }

  #isLive(entry: Entry | undefined): boolean {
    if (!entry?.progress || entry.threadId !== this.followed || entry.cancelled) return false
    const { lastAt } = entry.progress
    if (!isRecent(lastAt)) return false
    // Once Belay has taken the session over, what is logged is its own doing.
    const { ledger } = this.#parts
    if (ledger.ownSpans(entry).some(([, to]) => lastAt <= to + LOGGING_MS)) return false
    return ledger.cutTurns(entry).every(({ closedAt }) => lastAt > closedAt)
  }

  #rest(threadId: string): void {
    if (this.#live?.entry.threadId === threadId) {
      this.#live.rest()
      this.#live = undefined
    }
    const rows = new RowStore(this.#parts.context, threadId)
    rows.stopUnfinished()
    rows.announce()
  }

  async #run(key: Entry, signal: AbortSignal, { log, onStored }: Options): Promise<void> {
    const { context, threads, ledger, writeAhead } = this.#parts
    const entry = ledger.find(key)
    if (!entry || signal.aborted || this.#closed) return
    const { threadId } = entry
    const runner = threads.runner(threadId)
    if (runner.thread.live.turn) return
    const kept = this.#live?.entry
    const isKept = kept?.prefix === entry.prefix && kept.path === entry.path
    if (!isKept && kept?.threadId === threadId) this.#rest(threadId)
    const session = (isKept && this.#live) || new SessionImport(this.#parts, entry)
    let shownAt = -Infinity
    const stored = (): void => {
      onStored?.(session.entry.progress?.share ?? 0)
      if (performance.now() - shownAt < STATUS_MS) return
      shownAt = performance.now()
      this.announce(threadId)
    }
    const finish = (): void => {
      const exists = context.store.threads.find(threadId)
      if (exists && this.#isLive(ledger.find(entry))) this.#live = session
      else {
        session.rest()
        this.#rest(threadId)
      }
      if (exists) runner.thread.announce()
    }
    this.#problems.delete(threadId)
    try {
      await writeAhead.during(() =>
        runner.holdingQueue(() => session.catchUp(signal, stored, log).finally(finish)),
      )
    } catch (error) {
      this.#problems.set(threadId, messageOf(error))
      throw error
    }
  }
}
