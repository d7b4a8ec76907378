import { spawn, type ChildProcess } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { closeSync, openSync } from 'node:fs'
import { join } from 'node:path'
import type { Readable, Writable } from 'node:stream'
import { DevTools } from '../bench/threads/devtools.ts'
import type { AppEvent, CallName, Input, Output, Reply } from '../src/shared/contract/index.ts'
import { messageOf } from '../src/shared/errors.ts'
import { Page, PageLost } from './page.ts'
import type { Patience } from './patience.ts'
import { kill, Lineage } from './processes.ts'

// With no GPU, eight spinners would take a good part of a core.
const FLAGS = [
  '--remote-debugging-pipe',
  '--force-prefers-reduced-motion',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
]

/** Belay answered a call with an error. */
export class Refused extends Error {}

interface Start {
  child: ChildProcess
  lineage: Lineage
  page: Page
  exited: Promise<unknown>
  isDoomed: boolean
}

interface AppOptions {
  build: string
  root: string
  env: Record<string, string>
  patience: Patience
}

/** The real app, start after start. Calls go through its window's own bridge. */
export class App extends EventEmitter<{ event: [AppEvent]; pageLost: [] }> {
  readonly lineages: Lineage[] = []
  readonly pageErrors: string[] = []
  /** The errors that the window has shown. */
  readonly alerts: string[] = []
  answeredCalls = 0
  slowestCall = { name: '', ms: 0 }
  readonly #options: AppOptions
  #start: Start | undefined
  #isReady = false

  constructor(options: AppOptions) {
    super()
    this.#options = options
    this.setMaxListeners(0)
  }

  get pid(): number {
    return this.#current.child.pid ?? 0
  }

  get lineage(): Lineage {
    return this.#current.lineage
  }

  get page(): Page {
    return this.#current.page
  }

  launch(): void {
    const { build, root, env, patience } = this.#options
    const lineage = new Lineage()
    const log = openSync(join(root, 'app.log'), 'a')
    const words = [process.execPath, join(build, 'main', 'index.js'), ...FLAGS]
    const child = spawn('/bin/bash', lineage.founding(words), {
      ...{ cwd: root, env },
      stdio: ['ignore', log, log, 'pipe', 'pipe'],
    })
    closeSync(log)
    const page = new Page(new DevTools(child.stdio[3] as Writable, child.stdio[4] as Readable), {
      onEvent: (event) => this.emit('event', event),
      onAlert: (text) => this.alerts.push(text),
      onError: (text) => this.pageErrors.push(text),
    })
    const start = { child, lineage, page, exited: once(child, 'exit'), isDoomed: false }
    child.on('exit', (status, signal) => {
      if (!start.isDoomed) patience.fail(new Error(`Belay ended by itself (${signal ?? status}).`))
    })
    this.lineages.push(lineage)
    this.#start = start
  }

  /** Waits for a new page to show the workspace, and lets calls through. */
  async ready(): Promise<void> {
    const { patience } = this.#options
    await patience
      .poll('the window to show the workspace', () => this.page.join())
      .catch((cause: unknown) => {
        throw new Error(`${messageOf(cause)} ${this.page.obstacle}`, { cause })
      })
    this.#isReady = true
    patience.changed()
  }

  async kill(): Promise<void> {
    await this.#end('SIGKILL')
  }

  async quit(): Promise<void> {
    await this.#end('SIGTERM')
    const { exitCode, signalCode } = this.#current.child
    if (exitCode !== 0) throw new Error(`Belay did not quit cleanly (${signalCode ?? exitCode}).`)
  }

  /** Calls wait from now until `ready`. */
  losePage(): void {
    this.#isReady = false
    this.page.lose(new PageLost())
    this.emit('pageLost')
  }

  /** Ends whatever a failed run has left. */
  abandon(): void {
    if (this.#start) this.#start.isDoomed = true
    // One may start another between the look and the kill.
    for (let round = 0; round < 5; round++) {
      for (const { pid } of this.lineages.flatMap((lineage) => lineage.living())) kill(pid)
    }
  }

  /** Rejects with `PageLost` if a kill leaves it unknown whether the call was taken. */
  async call<Name extends CallName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const { patience } = this.#options
    while (!this.#isReady) await patience.when(() => this.#isReady)
    const startedAt = performance.now()
    const expression = `belay.call(${JSON.stringify(name)}, ${JSON.stringify(input)})`
    const asking = this.page.evaluate<Reply>(expression)
    const reply = await patience.within(`an answer to ${name}`, asking)
    const ms = performance.now() - startedAt
    this.answeredCalls++
    if (ms > this.slowestCall.ms) this.slowestCall = { name, ms }
    if (!reply.ok) throw new Refused(`${name} failed: ${reply.message}`)
    return reply.value as Output<Name>
  }

  get #current(): Start {
    if (!this.#start) throw new Error('Belay has not been started.')
    return this.#start
  }

  async #end(signal: NodeJS.Signals): Promise<void> {
    const start = this.#current
    start.isDoomed = true
    start.child.kill(signal)
    this.losePage()
    await this.#options.patience.within('Belay to end', start.exited)
  }
}
