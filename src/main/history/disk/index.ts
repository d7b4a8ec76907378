import { join, resolve } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { hasCode, messageOf } from '../../../shared/errors.ts'
import { fs, lstatOrNull } from './fs.ts'
import { KnownChanges } from './known-changes.ts'
import { StoreDir } from './objects/store-dir.ts'
import type { Calls } from './protocol.ts'
import workerPath from './scan/scan.worker.ts?modulePath'
import { ProcessLost, StoreProcess } from './store-process.ts'
import type { CallOptions, RequestOf, ResultOf } from './store-process.ts'
import processPath from './store.process.ts?modulePath'
import type { Coverage, FolderStore, FolderStoreOptions } from './types.ts'
import { cancelled } from './work.ts'

const IDLE_MS = 5 * 60_000
/** After the one call of opening a project, where the person may only be reading. */
const FIRST_IDLE_MS = 30_000

async function bytesUnder(path: string): Promise<number> {
  try {
    const stat = await fs.promises.lstat(path)
    if (!stat.isDirectory()) return stat.size
    const names = await fs.promises.readdir(path)
    const sizes = await Promise.all(names.map((name) => bytesUnder(join(path, name))))
    return sizes.reduce((sum, size) => sum + size, 0)
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return 0
    throw error
  }
}

/** Nothing is read or started until the first call, and a store left idle lets its process go. */
export function openFolderStore(options: FolderStoreOptions): FolderStore {
  const dir = new StoreDir(resolve(options.storeDir))
  const engine = { ...options, env: { ...options.env }, storeDir: dir.root, workerPath }
  const knownChanges = new KnownChanges()
  let running: StoreProcess | undefined
  let coverage: Coverage | undefined
  let queue: Promise<unknown> = Promise.resolve()
  let idle: NodeJS.Timeout | undefined
  let isClosed = false
  let asked = 0

  function stop(): Promise<void> | undefined {
    const stopping = running
    running = undefined
    knownChanges.forget()
    return stopping?.close()
  }

  function inTurn<T>(run: () => T | Promise<T>, signal?: AbortSignal): Promise<T> {
    if (isClosed) return Promise.reject(new Error("This folder's checkpoints have been closed."))
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(cancelled())
      signal?.addEventListener('abort', giveUp)
      queue = queue
        .then(() => {
          signal?.removeEventListener('abort', giveUp)
          if (signal?.aborted) throw cancelled()
          clearTimeout(idle)
          return run()
        })
        .then(resolve, reject)
        .then(restWhenIdle)
    })
  }

  function restWhenIdle(): void {
    clearTimeout(idle)
    const warn = (error: unknown): void =>
      console.warn(`The stat cache was not written: ${messageOf(error)}`)
    const ms = options.idleMs ?? (asked > 1 ? IDLE_MS : FIRST_IDLE_MS)
    if (running) idle = setTimeout(() => void inTurn(stop).catch(warn), ms).unref()
  }

  function ask<M extends keyof Calls>(
    method: M,
    request: RequestOf<M>,
    work?: CallOptions,
  ): Promise<ResultOf<M>> {
    if (!running || running.hasEnded) running = new StoreProcess(processPath, engine)
    asked++
    return running.call(method, request, coverage, work)
  }

  /** For any call but `apply`: cut short, it leaves nothing that keeps it from being made again. */
  async function askTwice<M extends keyof Calls>(
    method: M,
    request: RequestOf<M>,
    work?: CallOptions,
  ): Promise<ResultOf<M>> {
    try {
      return await ask(method, request, work)
    } catch (error) {
      if (!(error instanceof ProcessLost)) throw error
      if (work?.signal?.aborted) throw cancelled()
      console.warn(`${error.message} It is started again.`)
      return ask(method, request, work)
    }
  }

  const call = <M extends keyof Calls>(
    method: M,
    request: RequestOf<M>,
    work?: CallOptions,
  ): Promise<ResultOf<M>> => inTurn(() => askTwice(method, request, work), work?.signal)

  const recover = (): ReturnType<FolderStore['recover']> | null =>
    lstatOrNull(dir.journal) && askTwice('recover', null)

  const apply: FolderStore['apply'] = (changes, work) =>
    inTurn(async () => {
      try {
        return await ask('apply', { changes, label: work.label }, work)
      } catch (cause) {
        const recovery = cause instanceof ProcessLost && (await recover())
        if (!recovery) throw cause
        const end = {
          finished: 'Every file had been written by then.',
          'rolled-back': 'The files are as they were before.',
          failed: 'Going back failed too.',
        }[recovery.outcome]
        throw new Error(`${messageOf(cause)} ${end} ${recovery.detail ?? ''}`.trim(), { cause })
      }
    }, work.signal)

  return {
    setCoverage: (next) => void (coverage = next),
    save: (work = {}) => call('save', { include: work.include, quick: work.quick }, work),
    changes: (span) => knownChanges.of(span, () => call('changes', span)),
    holdings: (request) => call('holdings', request),
    countLines: (changes) => call('countLines', changes),
    diff: (change) => call('diff', change),
    planRestore: (target, work) =>
      call('planRestore', { target, firstCovered: work?.firstCovered }, work),
    planRevert: (spans, work) => call('planRevert', spans, work),
    apply,
    recover: () => inTurn(recover),
    compact: (keep) =>
      inTurn(async () => {
        // Lets whoever awaited an earlier save record it first.
        await setImmediate()
        const kept = keep()
        knownChanges.forget()
        if (lstatOrNull(dir.objects)) await askTwice('compact', kept)
      }),
    sizeInBytes: () => inTurn(() => bytesUnder(dir.root)),
    close: async () => {
      const closing = isClosed ? queue : inTurn(stop)
      isClosed = true
      await closing
    },
  }
}
