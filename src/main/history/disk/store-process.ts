import { fork, type ChildProcess } from 'node:child_process'
import type { Socket } from 'node:net'
import type { EngineOptions } from './engine.ts'
import type { Calls, FromProcess, ToProcess } from './protocol.ts'
import type { ApplyOptions, Coverage, LongWork } from './types.ts'

export type CallOptions = LongWork & Partial<Pick<ApplyOptions, 'onSafetySaved'>>
export type RequestOf<Method extends keyof Calls> = Parameters<Calls[Method]>[0]
export type ResultOf<Method extends keyof Calls> = Awaited<ReturnType<Calls[Method]>>

export class ProcessLost extends Error {}

/**
 * A store's engine, in a process of its own. A thread wouldn't do: closing a file drops every
 * POSIX lock that the whole process has on it, which would unlock any database the app has open.
 */
export class StoreProcess {
  hasEnded = false
  readonly #child: ChildProcess
  readonly #ended: Promise<void>
  #current: (CallOptions & PromiseWithResolvers<unknown> & { failure?: unknown }) | undefined

  constructor(entry: string, options: EngineOptions) {
    const child = (this.#child = fork(entry, {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: undefined },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    }))
    let stderr = ''
    child.stderr
      ?.setEncoding('utf8')
      .on('data', (text: string) => (stderr = (stderr + text).slice(-2000)))
    child.on('message', (message: FromProcess) => void this.#receive(message))
    this.#ended = new Promise((resolve) => {
      const end = (cause: string): void => {
        this.hasEnded = true
        const message = `The checkpoint process stopped (${cause}). ${stderr}`.trim()
        this.#current?.reject(new ProcessLost(message))
        resolve()
      }
      child.on('exit', (status, signal) => end(signal ?? `exit code ${status}`))
      child.on('error', (error) => end(error.message))
    })
    this.#send({ type: 'open', options })
  }

  /** One at a time. */
  async call<Method extends keyof Calls>(
    method: Method,
    request: RequestOf<Method>,
    coverage: Coverage | undefined,
    options: CallOptions = {},
  ): Promise<ResultOf<Method>> {
    const cancel = (): void => this.#send({ type: 'cancel' })
    this.#current = { ...options, ...Promise.withResolvers() }
    this.#keepAlive('ref')
    options.signal?.addEventListener('abort', cancel)
    try {
      this.#send({ type: 'call', method, request, coverage })
      return (await this.#current.promise) as ResultOf<Method>
    } finally {
      options.signal?.removeEventListener('abort', cancel)
      this.#current = undefined
      // An idle store must not keep a one-shot command alive.
      this.#keepAlive('unref')
    }
  }

  async close(): Promise<void> {
    try {
      if (!this.hasEnded) await this.call('close', null, undefined)
    } finally {
      this.#keepAlive('ref')
      if (this.#child.connected) this.#child.disconnect()
      await this.#ended
    }
  }

  #keepAlive(how: 'ref' | 'unref'): void {
    for (const handle of [this.#child, this.#child.channel, this.#child.stderr as Socket | null]) {
      handle?.[how]()
    }
  }

  #send(message: ToProcess): void {
    if (this.#child.connected) this.#child.send(message)
  }

  async #receive(message: FromProcess): Promise<void> {
    const call = this.#current
    if (!call) return
    if (message.type === 'progress') call.onProgress?.(message.progress)
    else if (message.type === 'done') call.resolve(message.value)
    else if (message.type === 'failed') {
      const name = message.code === 'ABORT_ERR' ? 'AbortError' : 'Error'
      const error = Object.assign(new Error(message.message), { name, code: message.code })
      call.reject('failure' in call ? call.failure : error)
    } else {
      try {
        await call.onSafetySaved?.(message.safety)
      } catch (error) {
        call.failure = error
      }
      this.#send({ type: 'safety-recorded', isRecorded: !('failure' in call) })
    }
  }
}
