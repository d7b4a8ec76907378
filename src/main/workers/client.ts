import { Worker, type ResourceLimits } from 'node:worker_threads'
import { buffersIn, type WorkerApi, type WorkerCall, type WorkerReply } from './protocol.ts'

/** Calls the functions that a worker `serve`s. The worker starts on first use, and again after a crash. */
export class WorkerClient<Api extends WorkerApi> {
  readonly #path: string
  readonly #workerData: unknown
  readonly #resourceLimits: ResourceLimits | undefined
  readonly #pending = new Map<number, PromiseWithResolvers<unknown>>()
  #worker: Worker | undefined
  #booted: Promise<unknown> | undefined
  #nextId = 0

  constructor(path: string, workerData?: unknown, resourceLimits?: ResourceLimits) {
    this.#resourceLimits = resourceLimits
    this.#path = path
    this.#workerData = workerData
  }

  call<Method extends keyof Api & string>(
    method: Method,
    ...args: Parameters<Api[Method]>
  ): Promise<Awaited<ReturnType<Api[Method]>>> {
    const worker = (this.#worker ??= this.#start())
    const call: WorkerCall = { id: this.#nextId++, method, args }
    const reply = Promise.withResolvers<unknown>()
    worker.postMessage(call, buffersIn(args))
    this.#pending.set(call.id, reply)
    worker.ref()
    return reply.promise as Promise<Awaited<ReturnType<Api[Method]>>>
  }

  async close(): Promise<void> {
    const worker = this.#worker
    // Electron writes an error to stderr for a worker that is ended while it boots.
    await this.#booted
    await worker?.terminate()
  }

  #start(): Worker {
    const worker = new Worker(this.#path, {
      workerData: this.#workerData,
      resourceLimits: this.#resourceLimits,
    })
    this.#booted = new Promise((resolve) => worker.once('online', resolve).once('exit', resolve))
    let crash: unknown
    worker.on('message', (reply: WorkerReply) => {
      const pending = this.#pending.get(reply.id)
      this.#pending.delete(reply.id)
      // An idle worker must not keep a one-shot command alive.
      if (this.#pending.size === 0) worker.unref()
      if ('value' in reply) pending?.resolve(reply.value)
      else pending?.reject(Object.assign(new Error(reply.error.message), reply.error))
    })
    worker.on('error', (error: unknown) => (crash = error))
    worker.on('exit', () => {
      this.#worker = undefined
      const reason = crash ?? new Error('The work was stopped before it finished.')
      for (const pending of this.#pending.values()) pending.reject(reason)
      this.#pending.clear()
    })
    return worker
  }
}
