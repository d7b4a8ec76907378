import { watch, type FSWatcher } from 'node:fs'
import { stat } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { isMissing } from '../../shared/errors.ts'
import type { Importer } from './importer.ts'
import type { Entry } from './ledger.ts'
import { QUIET_MS } from './progress.ts'
import type { Parts } from './session-import.ts'
import type { ImportWorker } from './workers.ts'

/** A reply is several lines, written one after another. */
const GATHER_MS = 50
/** The agents whose logs Belay reads. */
const WITH_LOGS = ['claude', 'codex']

async function statIfThere(path: string): Promise<{ size: number; mtimeMs: number } | null> {
  try {
    return await stat(path)
  } catch (error) {
    if (isMissing(error)) return null
    throw error
  }
}

/** Keeps the thread on screen up to date with its log. While the log is still, it does nothing. */
export class Follower {
  readonly #parts: Parts
  readonly #importer: Importer
  readonly #finder: ImportWorker
  readonly #watchers = new Map<string, FSWatcher>()
  #gathering: NodeJS.Timeout | undefined
  #quiet: NodeJS.Timeout | undefined
  #isDue = false
  #reading: string | undefined
  #closed = false

  constructor(parts: Parts, importer: Importer, finder: ImportWorker) {
    this.#parts = parts
    this.#importer = importer
    this.#finder = finder
  }

  follow(threadId: string): void {
    const { context, ledger } = this.#parts
    const isImported = context.store.threads.get(threadId).imported
    this.unfollow(this.#importer.followed)
    if (!isImported) return this.#inBackground(this.#takeInTerminalTurns(threadId))
    this.#importer.followed = threadId
    const entry = ledger.ofThread(threadId)
    if (entry && !entry.cancelled) this.#inBackground(this.#read(entry))
  }

  unfollow(threadId: string | undefined): void {
    if (!threadId || threadId !== this.#importer.followed) return
    this.#importer.followed = undefined
    for (const watcher of this.#watchers.values()) watcher.close()
    this.#watchers.clear()
    clearTimeout(this.#gathering)
    clearTimeout(this.#quiet)
    this.#gathering = undefined
    if (!this.#closed) this.#inBackground(this.#importer.settle(threadId))
  }

  close(): void {
    this.#closed = true
    this.unfollow(this.#importer.followed)
  }

  #inBackground(work: Promise<void>): void {
    work.catch((error: unknown) => this.#report(error))
  }

  #report(error: unknown): void {
    if (this.#closed) return
    this.#parts.context.events.report("The session's log can't be followed", error)
  }

  async #read(entry: Entry): Promise<void> {
    const { threadId, path } = entry
    const isFollowed = (): boolean => this.#importer.followed === threadId
    // Agents clear old logs away, and the thread is whole without one.
    if (!this.#watch(entry, dirname(path)) && entry.progress?.complete) return
    if (entry.progress?.complete && !(await statIfThere(path))) return
    this.#isDue = this.#reading === threadId
    if (this.#isDue) return
    this.#reading = threadId
    // The bar under the thread's header shows a failure.
    await this.#importer.catchUp(entry).catch(() => undefined)
    if (this.#reading === threadId) this.#reading = undefined
    if (!isFollowed()) return
    const { cursors = {}, lastAt = 0 } = this.#parts.ledger.find(entry)?.progress ?? {}
    // A new subagent makes a folder, and then a file in that.
    const session = resolve(dirname(path), entry.sessionId)
    const folders = Object.values(cursors).map((cursor) => dirname(cursor.path))
    const watched = this.#watchers.size
    for (const folder of [session, resolve(session, 'subagents'), ...folders])
      this.#watch(entry, folder)
    if (this.#isDue || this.#watchers.size > watched) this.#gather(entry)
    clearTimeout(this.#quiet)
    const quietIn = lastAt + QUIET_MS - Date.now()
    if (quietIn <= 0 || quietIn > 2 * QUIET_MS) return
    const settle = (): void => this.#inBackground(this.#importer.settle(threadId))
    this.#quiet = setTimeout(settle, quietIn + GATHER_MS).unref()
  }

  /** False if there is no such folder. Files are watched through their folders, as they may be replaced. */
  #watch(entry: Entry, folder: string): boolean {
    if (this.#watchers.has(folder)) return true
    const isOurs = (name: string | null): boolean => {
      if (name === null || (folder + name).includes(entry.sessionId)) return true
      const { cursors = {} } = this.#parts.ledger.find(entry)?.progress ?? {}
      return [entry, ...Object.values(cursors)].some(({ path }) => path === resolve(folder, name))
    }
    try {
      const watcher = watch(folder, { persistent: false }, (_, name) => {
        if (!this.#gathering && isOurs(name)) this.#gather(entry)
      })
      watcher.on('error', (error) => this.#report(error))
      this.#watchers.set(folder, watcher)
      return true
    } catch (error) {
      if (isMissing(error)) return false
      this.#report(error)
      return true
    }
  }

  #gather(key: Entry): void {
    this.#gathering ??= setTimeout(() => {
      this.#gathering = undefined
      const entry = this.#parts.ledger.find(key)
      if (entry && !entry.cancelled) this.#inBackground(this.#read(entry))
    }, GATHER_MS).unref()
  }

  /** For a thread that Belay ran, whose session the person may have gone on with elsewhere. */
  async #takeInTerminalTurns(threadId: string): Promise<void> {
    const { context, ledger } = this.#parts
    const { store, environment } = context
    const { agentId } = store.threads.get(threadId)
    const { sessionId } = (store.threads.memory(threadId).resume ?? {}) as { sessionId?: string }
    const key = { agentId, sessionId: sessionId ?? '' }
    const isOwn = (): boolean => !this.#closed && ledger.threadThatRan(key) === threadId
    if (!WITH_LOGS.includes(agentId) || !isOwn()) return
    let entry = ledger.find(key)
    if (!entry) {
      const log = await this.#finder.call(
        'findSession',
        await environment(),
        agentId,
        key.sessionId,
      )
      if (!log || !isOwn()) return
      entry = ledger.find(key) ?? ledger.add(key, threadId, log.path)
    }
    const found = await statIfThere(entry.path)
    if (!found || !isOwn()) return
    const { path, progress } = entry
    const isRead = Object.values(progress?.cursors ?? {}).some(
      (cursor) => cursor.path === path && cursor.bytes === found.size,
    )
    const isLater = ledger.ownSpans(entry).every(([, to]) => found.mtimeMs > to)
    if (isLater && !isRead) await this.#importer.catchUp(entry)
  }
}
