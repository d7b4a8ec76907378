import { createInterface } from 'node:readline'
import { codeOf } from '../../shared/errors.ts'
import { formatCount } from '../../shared/format.ts'
import type { WorkProgress } from '../../shared/history.ts'
import { oneLine } from './text.ts'

const { stdin, stdout, stderr } = process
const CLEAR_LINE = '\r\x1b[K'

const PHASES: Record<WorkProgress['phase'], string> = {
  scanning: 'looking at files',
  saving: 'saving files',
  writing: 'writing files',
  database: 'the database',
  importing: 'megabytes read',
}

/** Only results go to stdout. Progress, questions, warnings and errors go to stderr. */
export class Terminal {
  #hasStatus = false

  constructor() {
    // `print` reports its own failure, and there is nowhere to report one of stderr's.
    for (const stream of [stdout, stderr]) stream.on('error', () => undefined)
  }

  get canAsk(): boolean {
    return Boolean(stdin.isTTY && stderr.isTTY)
  }

  /** False if stdout goes to a file or another program. */
  get showsOutput(): boolean {
    return Boolean(stdout.isTTY)
  }

  /** Resolves once all of it is written. A reader that has had enough, like `head`, is no failure. */
  print(lines: string[]): Promise<void> {
    this.status(null)
    return new Promise((resolve, reject) => {
      stdout.write(lines.map((line) => `${line}\n`).join(''), (error) => {
        if (!error || codeOf(error) === 'EPIPE') resolve()
        else reject(new Error(`The output could not be written: ${error.message}`))
      })
    })
  }

  /** For lines that are already safe to show. */
  tell(lines: string[]): void {
    this.status(null)
    stderr.write(lines.map((line) => `${line}\n`).join(''))
  }

  warn(message: string): void {
    this.tell([`belay: ${oneLine(message)}`])
  }

  /** A line that the next output replaces. It shows only on a terminal. */
  status(text: string | null): void {
    if (!stderr.isTTY || process.env.TERM === 'dumb' || (!text && !this.#hasStatus)) return
    this.#hasStatus = text !== null
    stderr.write(CLEAR_LINE + oneLine(text ?? '').slice(0, (stderr.columns || 80) - 1))
  }

  progress({ label, phase, done, total }: WorkProgress): void {
    const counts = [done, total].flatMap((count) => (count ? formatCount(count) : []))
    const amount = done > 0 ? ` (${counts.join(' of ')})` : ''
    this.status(`${label}: ${PHASES[phase]}${amount}`)
  }

  /** Anything but a yes is a no, and so is the end of input. */
  confirm(question: string, signal: AbortSignal): Promise<boolean> {
    signal.throwIfAborted()
    this.status(null)
    stderr.write(`${question} [y/N] `)
    // The terminal does the line editing, so that Ctrl+C stays a signal.
    const input = createInterface({ input: stdin, terminal: false, signal })
    return new Promise((resolve) => {
      let answer: string | undefined
      input.once('line', (line) => {
        answer = line
        input.close()
      })
      input.once('close', () => {
        if (answer === undefined) stderr.write('\n')
        resolve(/^y(es)?$/i.test(answer?.trim() ?? ''))
      })
    })
  }
}
