import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Environment } from '../types.ts'
import { FileTail } from './file-tail.ts'

const LOOK_EVERY_MS = 40
/** By then Claude Code has named the command's file itself. */
const LOOK_FOR_MS = 5000

interface Command {
  startedAt: number
  /** Files that were there before it started, and so are not its own. */
  earlier: Set<string>
  /** Null where the file was gone before it could be opened. */
  tail?: Promise<FileTail | null>
}

/**
 * No message carries a running command's output, so this follows the file that Claude Code keeps
 * it in. If that file can't be found, the output still arrives with the result.
 */
export class LiveOutput {
  readonly #env: Environment
  readonly #onText: (callId: string, text: string) => void
  readonly #folders = new Set<string>()
  readonly #commands = new Map<string, Command>()
  readonly #claimed = new Set<string>()
  #timer: NodeJS.Timeout | undefined

  constructor(env: Environment, onText: (callId: string, text: string) => void) {
    this.#env = env
    this.#onText = onText
  }

  /** The task folder mirrors the transcript's place: `<project>/<session>.jsonl`. */
  learnFolder(transcriptPath: string): void {
    const { CLAUDE_CODE_TMPDIR, TMPDIR, TEMP } = this.#env
    const user = process.getuid ? `claude-${process.getuid()}` : 'claude'
    const session = join(basename(dirname(transcriptPath)), basename(transcriptPath, '.jsonl'))
    for (const temp of CLAUDE_CODE_TMPDIR ? [CLAUDE_CODE_TMPDIR] : ['/tmp', TMPDIR, TEMP]) {
      if (temp) this.#folders.add(join(temp, user, session, 'tasks'))
    }
  }

  /** Call just before the command starts. */
  expect(callId: string): void {
    this.#commands.set(callId, { startedAt: Date.now(), earlier: new Set(this.#files()) })
    this.#timer ??= setInterval(() => this.#look(), LOOK_EVERY_MS)
  }

  followTask(callId: string, taskId: string): void {
    const path = this.#files().find((file) => basename(file) === `${taskId}.output`)
    if (path) this.follow(callId, path)
  }

  follow(callId: string, path: string): void {
    const command = this.#commands.get(callId)
    if (!command || command.tail) return
    this.#claimed.add(path)
    command.tail = FileTail.open(path, (text) => this.#onText(callId, text)).catch(() => null)
  }

  /** Reads to the end. False if the command's file was never followed. */
  async finish(callId: string): Promise<boolean> {
    const opening = this.#commands.get(callId)?.tail
    this.#commands.delete(callId)
    const tail = await opening
    await tail?.close()
    return Boolean(tail)
  }

  async close(): Promise<void> {
    await Promise.all([...this.#commands.keys()].map((callId) => this.finish(callId)))
  }

  #files(): string[] {
    return [...this.#folders].flatMap((folder) => {
      if (!existsSync(folder)) return []
      try {
        // The links in there are subagents' logs.
        const entries = readdirSync(folder, { withFileTypes: true })
        return entries.filter((entry) => entry.isFile()).map(({ name }) => join(folder, name))
      } catch {
        return []
      }
    })
  }

  /** Only timing ties a new file to a call, so pair them only where there is one of each. */
  #look(): void {
    const unpaired = [...this.#commands].filter(([, command]) => !command.tail)
    if (unpaired.every(([, { startedAt }]) => Date.now() - startedAt > LOOK_FOR_MS)) {
      clearInterval(this.#timer)
      this.#timer = undefined
    }
    if (!unpaired[0] || unpaired.length > 1) return
    const [callId, { earlier }] = unpaired[0]
    const fresh = this.#files().filter((file) => !earlier.has(file) && !this.#claimed.has(file))
    if (fresh[0] && fresh.length === 1) this.follow(callId, fresh[0])
  }
}
