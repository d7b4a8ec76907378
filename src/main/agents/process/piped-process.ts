import { type ChildProcessWithoutNullStreams, execFile, spawn } from 'node:child_process'
import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import type { Readable, Writable } from 'node:stream'
import { setTimeout as delay } from 'node:timers/promises'
import { promisify } from 'node:util'
import { messageOf } from '../../../shared/errors.ts'
import { escapeLineSeparators } from './lines.ts'
import { OutputTail } from './output-tail.ts'
import type { AgentProcess, AgentProcessEvents, LaunchOptions } from './types.ts'

/** How long stderr may stay open after the exit. A descendant can hold it for ever. */
const STDERR_GRACE_MS = 200

/**
 * An agent on Windows, on ordinary pipes. Windows finds a process tree only through living parents,
 * so what the agent leaves behind when it exits by itself stays.
 */
export class PipedProcess extends EventEmitter<AgentProcessEvents> implements AgentProcess {
  readonly pid: number
  readonly stdin: Writable
  readonly stdout: Readable
  killed = false
  exitCode: number | null = null
  signalCode: NodeJS.Signals | null = null
  readonly #child: ChildProcessWithoutNullStreams
  readonly #tail = new OutputTail()
  readonly #exited = Promise.withResolvers<undefined>()

  constructor({ command, args, cwd, env }: LaunchOptions) {
    super()
    const child = spawn(command, args, { cwd, env, windowsHide: true })
    this.#child = child
    this.pid = child.pid ?? 0
    // The agent has stopped reading. Its exit tells why.
    this.stdin = child.stdin.on('error', () => child.stdin.destroy())
    this.stdout = escapeLineSeparators(child.stdout)
    child.stderr.setEncoding('utf8').on('data', (text: string) => this.#tail.add(text))
    const stderrClosed = new Promise((resolve) => child.stderr.on('close', resolve))
    child.on('exit', (code, signal) => {
      const complete = Promise.race([stderrClosed, delay(STDERR_GRACE_MS)])
      void complete.then(() => this.#onExit(code, signal))
    })
    // Reported as a shell would, so that callers see one kind of failure on every platform.
    child.on('error', (error) => {
      this.#tail.add(error.message)
      if (child.pid === undefined) this.#onExit(127, null)
    })
  }

  /** Windows has no gentle signal, and ending the agent alone would hide its descendants. */
  kill(): boolean {
    if (!this.#running()) return false
    this.killed = true
    this.end().catch((error: unknown) => this.emit('error', new Error(messageOf(error))))
    return true
  }

  stderrTail(): string {
    return this.#tail.text()
  }

  async end(): Promise<void> {
    if (this.#running()) {
      const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe')
      const args = ['/PID', String(this.pid), '/T', '/F']
      try {
        await promisify(execFile)(taskkill, args, { windowsHide: true })
      } catch (cause) {
        // It also fails where the agent exited in the meantime.
        if (this.#child.kill('SIGKILL')) {
          throw new Error(`The agent's commands could not be ended: ${messageOf(cause)}`, { cause })
        }
      }
    }
    await this.#exited.promise
  }

  #running(): boolean {
    const { pid, exitCode, signalCode } = this.#child
    return pid !== undefined && exitCode === null && signalCode === null
  }

  #onExit(code: number | null, signal: NodeJS.Signals | null): void {
    this.exitCode = code
    this.signalCode = signal
    this.#exited.resolve(undefined)
    this.emit('exit', code, signal)
  }
}
