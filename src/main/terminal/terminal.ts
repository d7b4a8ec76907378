import { randomUUID } from 'node:crypto'
import { statSync } from 'node:fs'
import { constants } from 'node:os'
import type { IPty } from 'node-pty'
import { spawnInTerminal } from '../agents/process/pty.ts'
import type { TerminalInfo, TerminalOutput } from '../../shared/contract/terminal.ts'
import type { Program } from '../agents/process/find-program.ts'
import type { Environment } from '../agents/types.ts'
import { startReaper } from './reaper.ts'
import { Scrollback } from './scrollback.ts'

const KEPT_CHARACTERS = 256 * 1024
/** The program is paused once it is this far ahead of the window. */
const BURST_CHARACTERS = 32 * 1024
/** No window may be reading. And node-pty drops what is unread 200 ms after an exit. */
const LONGEST_PAUSE_MS = 100

/** These describe the terminal that Belay was started from, not this one. */
const OF_ANOTHER_TERMINAL =
  /^(TERM_PROGRAM.*|TERM_SESSION_ID|TMUX(_PANE)?|STY|WINDOWID|TERMCAP|COLUMNS|LINES|VTE_VERSION|WT_SESSION|(ITERM|KITTY|WEZTERM|GHOSTTY)_.*)$/

export interface TerminalOptions extends Pick<TerminalInfo, 'kind' | 'title'> {
  program: Program
  folder: string
  env: Environment
  onReadable: (terminalId: string) => void
}

function endingOf(title: string, exitCode: number, signal: number | undefined): string {
  const [name] = Object.entries(constants.signals).find(([, number]) => number === signal) ?? []
  if (name) return `${title} was ended by ${name}.`
  return exitCode === 0 ? `${title} has ended.` : `${title} ended with exit code ${exitCode}.`
}

/** A program on a terminal of its own. Windows pull its output, so none can be flooded. */
export class Terminal {
  readonly id = randomUUID()
  /** Settles once the program, and all that is left in its session, has gone. */
  readonly gone: Promise<void>
  readonly #options: TerminalOptions
  readonly #pty: IPty
  readonly #reap: (() => Promise<void>) | undefined
  readonly #scrollback = new Scrollback(KEPT_CHARACTERS)
  #ended: string | null = null
  #shownUpTo = 0
  #awaited = false
  #burst = 0
  #pause: NodeJS.Timeout | undefined

  constructor(options: TerminalOptions) {
    const { program, folder, title } = options
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
      throw new Error(`The terminal can't start in ${folder}: there is no such folder.`)
    }
    const own = Object.entries(options.env).filter(([name]) => !OF_ANOTHER_TERMINAL.test(name))
    this.#options = options
    this.#pty = spawnInTerminal(program.command, program.args, {
      name: 'xterm-256color',
      cwd: folder,
      env: { ...Object.fromEntries(own), COLORTERM: 'truecolor' },
    })
    // On Windows, closing the console ends what is attached to it.
    this.#reap = process.platform === 'win32' ? undefined : startReaper(this.#pty.pid)
    this.#pty.onData((text) => this.#take(text))
    this.gone = new Promise<void>((resolve) => {
      this.#pty.onExit(({ exitCode, signal }) => {
        clearTimeout(this.#pause)
        this.#ended = endingOf(title, exitCode, signal)
        resolve(this.#reap?.())
      })
    })
  }

  get info(): TerminalInfo {
    const { kind, title } = this.#options
    return { id: this.id, kind, title, ended: this.#ended }
  }

  read(from: number): TerminalOutput {
    const replayed = from < this.#shownUpTo
    const output = this.#scrollback.read(from, replayed ? this.#shownUpTo : Infinity)
    this.#shownUpTo = Math.max(this.#shownUpTo, output.next)
    this.#awaited = output.text === ''
    if (!replayed) this.#flow()
    return { ...output, replayed, cols: this.#pty.cols, rows: this.#pty.rows }
  }

  /** Like `resize`, it does nothing after the end, which the window may not have heard of yet. */
  write(input: string | Buffer): void {
    if (!this.#ended) this.#pty.write(input)
  }

  resize(cols: number, rows: number): void {
    if (!this.#ended) this.#pty.resize(cols, rows)
  }

  async end(): Promise<void> {
    if (this.#reap) await this.#reap()
    else if (!this.#ended) this.#pty.kill()
    await this.gone
  }

  #take(text: string): void {
    this.#scrollback.add(text)
    this.#burst += text.length
    if (this.#burst > BURST_CHARACTERS && !this.#pause) {
      this.#pty.pause()
      this.#pause = setTimeout(() => this.#flow(), LONGEST_PAUSE_MS)
    }
    if (!this.#awaited) return
    this.#awaited = false
    this.#options.onReadable(this.id)
  }

  #flow(): void {
    clearTimeout(this.#pause)
    if (this.#pause) this.#pty.resume()
    this.#pause = undefined
    this.#burst = 0
  }
}
