import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Readable, Writable } from 'node:stream'
import type { CallName, Input, Output } from '../../src/shared/contract/index.ts'
import { DevTools } from './devtools.ts'

const PROBES = readFileSync(join(import.meta.dirname, 'probes.js'), 'utf8')
const FLAGS = ['--remote-debugging-pipe', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])]
const START_PATIENCE_MS = 30_000
const DOCUMENT_REPLACED =
  /Promise was collected|context was destroyed|Cannot find (default execution )?context/
export const CONTROL = 2

interface Evaluated<Value> {
  result: { value: Value }
  exceptionDetails?: { exception: { description: string } }
}

/** An Electron app and its page. Belay and the empty window both start and are watched this way. */
export class Window {
  readonly startedAt = performance.now()
  readonly pid: number
  readonly #child: ChildProcess
  readonly #devTools: DevTools
  readonly #exited: Promise<Error>
  #sessionId = ''

  constructor(entry: string, env: Record<string, string>) {
    const { DISPLAY = '', XAUTHORITY = '' } = process.env
    const child = (this.#child = spawn(process.execPath, [entry, ...FLAGS], {
      env: { ...env, DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS: 'disabled:' },
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    }))
    let log = ''
    child.stderr
      ?.setEncoding('utf8')
      .on('data', (text: string) => (log = (log + text).slice(-4000)))
    this.pid = child.pid ?? 0
    this.#devTools = new DevTools(child.stdio[3] as Writable, child.stdio[4] as Readable)
    this.#exited = once(child, 'exit').then(([status, signal]) => {
      const reason = new Error(`The window has ended (${String(signal ?? status)}).\n${log}`)
      this.#devTools.end(reason)
      return reason
    })
  }

  /** Resolves once its page has begun to load. */
  async attach(): Promise<void> {
    // A start that fails waits in a dialog. Ending it brings its log into the error.
    const timer = setTimeout(() => this.#child.kill('SIGKILL'), START_PATIENCE_MS)
    await this.#attach().finally(() => clearTimeout(timer))
  }

  async #attach(): Promise<void> {
    const target = Promise.withResolvers<string>()
    type Info = { targetInfo: { targetId: string; type: string; url: string } }
    const notice = ({ targetInfo: { targetId, type, url } }: Info): void => {
      if (type === 'page' && /^(belay|data):/.test(url)) target.resolve(targetId)
    }
    this.#devTools.on('Target.targetCreated', notice).on('Target.targetInfoChanged', notice)
    void this.#exited.then(target.reject)
    await this.#devTools.send('Target.setDiscoverTargets', { discover: true })
    const params = { targetId: await target.promise, flatten: true }
    type Attached = { sessionId: string }
    this.#sessionId = (
      await this.#devTools.send<Attached>('Target.attachToTarget', params)
    ).sessionId
    // The address is announced a moment before its document replaces the blank one.
    const install = (): Promise<boolean> =>
      this.#evaluate<boolean>(`${PROBES}; location.protocol !== 'about:'`).catch((error: Error) => {
        if (DOCUMENT_REPLACED.test(error.message)) return false
        throw error
      })
    while (!(await install()));
  }

  send<Result = unknown>(method: string, params: object = {}): Promise<Result> {
    return this.#devTools.send<Result>(method, params, this.#sessionId)
  }

  /** Calls a function of `probes.js`. */
  probe<Value = unknown>(name: string, ...args: unknown[]): Promise<Value> {
    return this.#evaluate(`hold(probes.${name}(...${JSON.stringify(args)}))`)
  }

  call<Name extends CallName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    return this.probe('call', name, input)
  }

  async press(key: string, modifiers = 0): Promise<void> {
    const isLetter = key.length === 1
    const code = isLetter ? `Key${key.toUpperCase()}` : key
    const event = { key, code, modifiers, text: isLetter && !modifiers ? key : undefined }
    await Promise.all(
      ['keyDown', 'keyUp'].map((type) => this.send('Input.dispatchKeyEvent', { type, ...event })),
    )
  }

  async close(): Promise<void> {
    this.#child.kill('SIGTERM')
    const reason = await this.#exited
    if (this.#child.exitCode !== 0) throw reason
  }

  async #evaluate<Value>(expression: string): Promise<Value> {
    const params = { expression, awaitPromise: true, returnByValue: true }
    const { result, exceptionDetails } = await this.send<Evaluated<Value>>(
      'Runtime.evaluate',
      params,
    )
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description)
    return result.value
  }
}
