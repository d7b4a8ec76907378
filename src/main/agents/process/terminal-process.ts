import { EventEmitter } from 'node:events'
import { constants } from 'node:os'
import type { Readable, Writable } from 'node:stream'
import type { IPty } from 'node-pty'
import { spawnInTerminal } from './pty.ts'
import { codeOf } from '../../../shared/errors.ts'
import { Fifos } from './fifos.ts'
import { escapeLineSeparators } from './lines.ts'
import { OutputTail } from './output-tail.ts'
import type { AgentProcess, AgentProcessEvents, LaunchOptions } from './types.ts'
import { type ProcessSource, Watchdog } from './watchdog.ts'

/**
 * Takes the watchdog's mark and the FIFOs, says so with a control character, and becomes the agent.
 * It sets no variable, as that would overwrite one of the person's with the same name.
 */
const BECOME_AGENT = String.raw`
  [ -z "$1" ] || ulimit -S -m "$1" 2>/dev/null
  exec <"$2" >"$3"
  printf '\006' >&2
  shift 3
  exec "$@"`

/** An agent on macOS or Linux: stderr on a terminal of its own, and the protocol on FIFOs. */
export class TerminalProcess extends EventEmitter<AgentProcessEvents> implements AgentProcess {
  readonly pid: number
  readonly stdin: Writable
  readonly stdout: Readable
  killed = false
  exitCode: number | null = null
  signalCode: NodeJS.Signals | null = null
  readonly #tail = new OutputTail()
  readonly #watchdog: Watchdog
  readonly #exited = Promise.withResolvers<undefined>()

  constructor({ command, args, cwd, env }: LaunchOptions, source?: ProcessSource) {
    super()
    const fifos = new Fifos()
    this.#watchdog = new Watchdog(fifos.folder, source)
    const setUp = [this.#watchdog.mark, fifos.inPath, fifos.outPath]
    let terminal: IPty
    try {
      const words = ['-c', BECOME_AGENT, 'sh', ...setUp, command, ...args]
      terminal = spawnInTerminal('/bin/sh', words, { cwd, env, cols: 200, rows: 50 })
    } catch (error) {
      fifos.close()
      void this.#watchdog.endFamily()
      throw error
    }
    this.pid = terminal.pid
    this.#watchdog.watch(terminal.pid)
    this.stdout = escapeLineSeparators(fifos.stdout)
    this.stdin = fifos.stdin.on('error', (error) => {
      // The agent has stopped reading. Its exit tells why.
      if (codeOf(error) !== 'EPIPE') this.emit('error', error)
    })
    terminal.onData((text) => {
      fifos.connected()
      this.#tail.add(text)
    })
    terminal.onExit(({ exitCode, signal }) => {
      fifos.close()
      this.#onExit(exitCode, signal)
    })
  }

  kill(signal: NodeJS.Signals = 'SIGTERM'): boolean {
    if (this.exitCode !== null || this.signalCode !== null) return false
    try {
      process.kill(this.pid, signal)
    } catch (error) {
      if (codeOf(error) === 'ESRCH') return false
      throw error
    }
    this.killed = true
    return true
  }

  stderrTail(): string {
    return this.#tail.text()
  }

  async end(): Promise<void> {
    const problem = await this.#watchdog.endFamily()
    if (problem) {
      this.kill('SIGKILL')
      throw new Error(problem)
    }
    await this.#exited.promise
  }

  #onExit(code: number, signal: number | undefined): void {
    const names = Object.keys(constants.signals) as NodeJS.Signals[]
    this.signalCode = names.find((name) => constants.signals[name] === signal) ?? null
    if (this.signalCode === null) this.exitCode = signal ? 128 + signal : code
    // `end()` reports how this went.
    void this.#watchdog.endFamily()
    this.#exited.resolve(undefined)
    this.emit('exit', this.exitCode, this.signalCode)
  }
}
