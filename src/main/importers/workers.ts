import { WorkerClient } from '../workers/client.ts'
import type { ImportApi } from './import.worker.ts'
import workerPath from './import.worker.ts?modulePath'

const IDLE_MS = 20_000
/** Left to itself, V8 lets a hundred megabytes and more of parsed records pile up. */
const HEAP = { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 1024 }

/** A worker that is ended when it has had nothing to do for a while, to give its memory back. */
export class ImportWorker {
  #client: WorkerClient<ImportApi> | undefined
  #holds = 0
  #timer: NodeJS.Timeout | undefined
  #closed = false

  readonly call: WorkerClient<ImportApi>['call'] = (method, ...args) => {
    if (this.#closed) return Promise.reject(new Error('Belay is closing.'))
    const release = this.hold()
    this.#client ??= new WorkerClient<ImportApi>(workerPath, undefined, HEAP)
    return this.#client.call(method, ...args).finally(release)
  }

  /** Keeps it, and what it remembers, until the function that this returns is called. */
  hold(): () => void {
    this.#holds++
    clearTimeout(this.#timer)
    return () => {
      if (--this.#holds === 0) this.#timer = setTimeout(() => void this.#end(), IDLE_MS).unref()
    }
  }

  close(): Promise<void> {
    this.#closed = true
    return this.#end()
  }

  async #end(): Promise<void> {
    const client = this.#client
    this.#client = undefined
    await client?.close()
  }
}
