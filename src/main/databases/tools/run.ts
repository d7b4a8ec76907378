import { spawn } from 'node:child_process'
import { open } from 'node:fs/promises'
import { basename } from 'node:path'
import { lockedMessage, tooLargeMessage, type Limits } from '../limits.ts'

export interface ToolRun {
  path: string
  args: string[]
  env: NodeJS.ProcessEnv
  /** Blanked out of error messages. */
  password: string
  limits: Limits
  signal: AbortSignal
  inputFile?: string
  /** Takes the output, up to the size limit. Without it, the output is returned. */
  outputFile?: string
  /** For a tool with no lock limit of its own: stop it when its output stalls for that long. */
  stallsOnLocks?: boolean
  /** Lets it finish even if Belay is killed. */
  detached?: boolean
  /** PostgreSQL's tools cancel their query on SIGINT. */
  stopWith?: NodeJS.Signals
}

/** The tool ran, and ended with an error of its own. */
export class ToolFailed extends Error {
  readonly #said: string

  constructor(message: string, said = '') {
    super(message)
    this.#said = said
  }

  /** Reads the tool's own words, since blanking a short password can garble the message. */
  static matches(error: unknown, pattern: RegExp): boolean {
    return error instanceof ToolFailed && pattern.test(error.#said)
  }
}

const WATCH_MS = 100
const KILL_AFTER_MS = 2000
const KEPT_STDERR = 64 * 1024

function failure(run: ToolRun, stderr: string, ending: string): ToolFailed {
  const lines = stderr.split('\n').filter((line) => line.trim() !== '')
  // Other lines can echo a whole statement, with its rows.
  const cause = lines.findLast((line) => /^\S*:? ?(Got )?(error|fatal)\b|Couldn't/i.test(line))
  const said = (cause ?? lines.at(-1))?.replace(/^(psql:.*?:\d+|\S*(dump|restore|sql)): /, '')
  const name = basename(run.path)
  if (!said) return new ToolFailed(`${name} stopped with ${ending}.`)
  const safe = run.password ? said.replaceAll(run.password, '***') : said
  return new ToolFailed(`${name} said: ${safe.replace(/\s+/g, ' ').trim().slice(0, 500)}`, said)
}

/** Calls `stop` when the output passes the size limit or stalls. Returns the way to stop watching. */
function watchOutput(
  run: ToolRun,
  sizeOf: () => Promise<number>,
  stop: (reason: unknown) => void,
): () => void {
  let last = { size: 0, at: performance.now() }
  const check = (size: number): void => {
    if (size > run.limits.bytes) stop(new Error(tooLargeMessage(run.limits)))
    else if (size !== last.size) last = { size, at: performance.now() }
    else if (run.stallsOnLocks && performance.now() - last.at > run.limits.lockMs) {
      stop(new Error(lockedMessage(run.limits)))
    }
  }
  const timer = setInterval(() => void sizeOf().then(check, stop), WATCH_MS)
  return () => clearInterval(timer)
}

function supervise(
  run: ToolRun,
  stdin: number | 'ignore',
  output: { fd: number; sizeOf: () => Promise<number> } | null,
): Promise<string> {
  run.signal.throwIfAborted()
  const { promise, resolve, reject } = Promise.withResolvers<string>()
  const child = spawn(run.path, run.args, {
    env: run.env,
    stdio: [stdin, output?.fd ?? 'pipe', 'pipe'],
    detached: run.detached,
    windowsHide: true,
  })
  let [stdout, stderr] = ['', '']
  child.stdout?.setEncoding('utf8').on('data', (text: string) => (stdout += text))
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-KEPT_STDERR)
  })
  let stoppedFor: unknown
  const stop = (reason: unknown): void => {
    if (stoppedFor) return
    stoppedFor = reason
    child.kill(run.stopWith)
    setTimeout(() => child.kill('SIGKILL'), KILL_AFTER_MS).unref()
  }
  const abort = (): void => stop(run.signal.reason)
  run.signal.addEventListener('abort', abort)
  const stopWatching = output && watchOutput(run, output.sizeOf, stop)
  child.on('error', (error) => (stoppedFor ??= error))
  child.on('close', (code, signal) => {
    stopWatching?.()
    run.signal.removeEventListener('abort', abort)
    // A load that finished just as it was cancelled has still happened.
    if (code === 0 && !(stoppedFor && output)) resolve(stdout)
    else reject(stoppedFor ?? failure(run, stderr, signal ?? `code ${code}`))
  })
  return promise
}

/** Runs a tool without a shell. Files are handed over as descriptors, so no data passes through here. */
export async function runTool(run: ToolRun): Promise<string> {
  const input = run.inputFile ? await open(run.inputFile) : null
  try {
    if (!run.outputFile) return await supervise(run, input?.fd ?? 'ignore', null)
    const output = await open(run.outputFile, 'w', 0o600)
    try {
      const sizeOf = async (): Promise<number> => (await output.stat()).size
      await supervise(run, input?.fd ?? 'ignore', { fd: output.fd, sizeOf })
      if ((await sizeOf()) > run.limits.bytes) throw new Error(tooLargeMessage(run.limits))
      return ''
    } finally {
      await output.close()
    }
  } finally {
    await input?.close()
  }
}
