import { type ChildProcessByStdio, spawn } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { existsSync } from 'node:fs'
import type { Readable, Writable } from 'node:stream'
import { SYSTEM_PATH } from './system-path.ts'
import { WATCHDOG_SCRIPT } from './watchdog-script.ts'

/** Where the list of processes comes from. */
export type ProcessSource = 'proc' | 'ps'

const LOOK_EVERY_MS = 1000

/**
 * A small shell process that ends an agent's family when its line to the app closes, which also
 * happens when the app is killed.
 *
 * On Linux the family carries a mark: a huge, unique limit on resident memory. The kernel doesn't
 * enforce that limit, but hands it down through fork, exec, new sessions and the death of parents.
 * Elsewhere the watchdog looks once a second, and misses a process that leaves both its parent and
 * every known process group between two looks.
 */
export class Watchdog {
  /** The limit to give the agent, in kilobytes; empty where limits can't be read back. */
  readonly mark: string
  readonly #child: ChildProcessByStdio<Writable, Readable, null>
  /** Settles with what went wrong, or null. */
  readonly #outcome: Promise<string | null>
  #looks: NodeJS.Timeout | undefined

  constructor(folderToRemove: string, source: ProcessSource = defaultSource()) {
    const kilobytes = 2 ** 42 + randomInt(2 ** 42)
    this.mark = source === 'proc' ? String(kilobytes) : ''
    const args = [source, String(BigInt(kilobytes) * 1024n), folderToRemove]
    this.#child = spawn('/bin/sh', ['-c', WATCHDOG_SCRIPT, 'belay-watchdog', ...args], {
      cwd: '/',
      env: { PATH: SYSTEM_PATH, LC_ALL: 'C' },
      // Out of reach of a signal to the app's process group.
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore'],
    })
    this.#outcome = new Promise((resolve) => {
      let survivors = ''
      this.#child.stdout.setEncoding('utf8').on('data', (text: string) => (survivors += text))
      // A broken line means that the watchdog is gone, which 'close' reports.
      this.#child.stdin.on('error', () => clearInterval(this.#looks))
      this.#child.on('error', (error) => resolve(`The watchdog didn't start: ${error.message}`))
      this.#child.on('close', (code, signal) => {
        if (code === 0) resolve(null)
        else if (survivors) resolve(`These processes could not be ended: ${survivors.trim()}.`)
        else resolve(`The watchdog stopped early (${signal ?? code}), so processes may be left.`)
      })
    })
  }

  watch(pid: number): void {
    this.#child.stdin.write(`${pid}\n`)
    if (this.mark) return
    this.#looks = setInterval(() => this.#child.stdin.write('\n'), LOOK_EVERY_MS).unref()
  }

  /** Ends the family: SIGTERM, then SIGKILL after a second or two. Gives what went wrong, or null. */
  endFamily(): Promise<string | null> {
    clearInterval(this.#looks)
    this.#child.stdin.end()
    return this.#outcome
  }
}

function defaultSource(): ProcessSource {
  return existsSync('/proc/self/limits') ? 'proc' : 'ps'
}
