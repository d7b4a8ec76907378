import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Environment } from '../types.ts'
import { FileTail } from './file-tail.ts'

const LOOK_EVERY_MS = 40
/** For a file that is named but not there: a monitor's appears with its first line. */
const LOOK_LATER_EVERY_MS = 500
/** By then Claude Code has named the command's file itself. */
const LOOK_FOR_MS = 5000

interface Command {
  startedAt: number
  /** Files that were there before it started, and so are not its own. */
  earlier: Set<string>
  /** Its file's name, once Claude Code has said. */
  name?: string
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
  /** The names of the files whose commands are known. */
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
    this.#lookIn(LOOK_EVERY_MS)
  }

  followTask(callId: string, taskId: string): void {
    const command = this.#commands.get(callId)
    if (!command) return
    command.name = `${taskId}.output`
    this.#claimed.add(command.name)
    this.#look()
  }

  /** Of the files that a command is given, the first that opens is read. */
  follow(callId: string, path: string): void {
    const command = this.#commands.get(callId)
    if (!command) return
    this.#claimed.add(basename(path))
    const open = (): Promise<FileTail | null> =>
      FileTail.open(path, (text) => this.#onText(callId, text)).catch(() => null)
    command.tail = command.tail?.then((tail) => tail ?? open()) ?? open()
  }

  /** Reads to the end. False if the command's file was never followed. */
  async finish(callId: string): Promise<boolean> {
    this.#followNamed(callId)
    const opening = this.#commands.get(callId)?.tail
    this.#commands.delete(callId)
    const tail = await opening
    await tail?.close()
    return Boolean(tail)
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer)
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

  #followNamed(callId: string): void {
    const { name, tail } = this.#commands.get(callId) ?? {}
    if (!name || tail) return
    const path = [...this.#folders].map((folder) => join(folder, name)).find(existsSync)
    if (path) this.follow(callId, path)
  }

  #lookIn(ms: number): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.#look(), ms)
  }

  #look(): void {
    for (const callId of this.#commands.keys()) this.#followNamed(callId)
    const unpaired = [...this.#commands].filter(([, { tail }]) => !tail)
    const young = unpaired.some(([, { startedAt }]) => Date.now() - startedAt < LOOK_FOR_MS)
    if (unpaired.length > 0) this.#lookIn(young ? LOOK_EVERY_MS : LOOK_LATER_EVERY_MS)

    // Only timing ties any other file to a call, so pair them only where there is one of each.
    const unnamed = unpaired.filter(([, { name }]) => !name)
    if (!young || !unnamed[0] || unnamed.length > 1) return
    const [callId, { earlier }] = unnamed[0]
    const fresh = this.#files().filter(
      (file) => !earlier.has(file) && !this.#claimed.has(basename(file)),
    )
    if (fresh[0] && fresh.length === 1) this.follow(callId, fresh[0])
  }
}
