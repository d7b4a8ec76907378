import { randomUUID } from 'node:crypto'
import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import {
  RequestError,
  type CreateTerminalRequest,
  type TerminalOutputResponse,
} from '@agentclientprotocol/sdk'
import { messageOf } from '../../../shared/errors.ts'
import { STOPPED } from '../tools/outcome.ts'
import type { Environment, StartOptions } from '../types.ts'
import type { OpenCall } from './calls.ts'
import { commandLineOf } from './command-line.ts'
import type { Conversation } from './conversation.ts'
import type { Preset } from './preset.ts'
import { failedRequest, permit } from './served-call.ts'
import { TerminalCommand, type Exit } from './terminal-command.ts'

/** The most that the agent is given. The row has all of it. */
const MOST_BYTES = 1024 * 1024

interface Terminal {
  open: OpenCall
  command: TerminalCommand
  /** Resolves once its exit, and what it changed, are recorded. */
  done: Promise<Exit>
  kept: { bytes: Buffer; truncated: boolean }
}

/** The last bytes of a text, from the start of a character. */
function tail(bytes: Buffer, limit: number): Buffer {
  let start = Math.max(0, bytes.length - limit)
  while (((bytes[start] ?? 0) & 0xc0) === 0x80) start++
  return bytes.subarray(start)
}

/** The commands that Belay runs for the agent. */
export class Terminals {
  readonly #conversation: Conversation
  readonly #folder: string
  readonly #env: Environment
  readonly #ownVariables: boolean
  readonly #terminals = new Map<string, Terminal>()
  #closed = false

  constructor(conversation: Conversation, preset: Preset, { folder, env }: StartOptions) {
    this.#ownVariables = preset.setsOwnVariables ?? false
    this.#conversation = conversation
    this.#folder = folder
    this.#env = env
  }

  async create(request: CreateTerminalRequest): Promise<{ terminalId: string }> {
    const { sessionId, command, args, env: variables = [] } = request
    const { words, line, lineWithVariables } = commandLineOf(request, this.#env)
    const cwd = resolve(this.#folder, request.cwd ?? '')
    if (!line.trim() || cwd !== cwd.trim() || [...words, cwd].some((word) => word.includes('\0'))) {
      throw new RequestError(-32602, 'The command is empty, or it or its folder is malformed.')
    }
    const { open, own } = await permit(this.#conversation, {
      ...{ sessionId, kind: 'execute', input: { command, args, cwd } },
      reading: { tool: 'shell', does: 'command', command: lineWithVariables, cwd },
      concerns: ({ intent }, { terminal }) =>
        !terminal && intent.type === 'command' && intent.command === line && intent.cwd === cwd,
      coveredBy: () => this.#ownVariables || lineWithVariables === line,
    })
    const env = { ...this.#env, ...Object.fromEntries(variables.map((v) => [v.name, v.value])) }
    try {
      if (this.#closed) throw new Error('The session has ended.')
      if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
        throw new Error(`There is no folder ${cwd}.`)
      }
      const limit = Math.min(request.outputByteLimit ?? MOST_BYTES, MOST_BYTES)
      const terminalId = randomUUID()
      this.#terminals.set(terminalId, this.#start(open, own, { words, cwd, env, limit }))
      return { terminalId }
    } catch (error) {
      this.#conversation.calls.end(open, { status: 'error', result: messageOf(error) })
      throw failedRequest(messageOf(error))
    }
  }

  output(terminalId: string): TerminalOutputResponse {
    const { kept, command } = this.#get(terminalId)
    return { output: kept.bytes.toString(), truncated: kept.truncated, exitStatus: command.exit }
  }

  waitForExit(terminalId: string): Promise<Exit> {
    return this.#get(terminalId).done
  }

  async kill(terminalId: string): Promise<void> {
    const { open, command } = this.#get(terminalId)
    await (open.stopWork?.() ?? command.end())
  }

  async release(terminalId: string): Promise<void> {
    await this.kill(terminalId)
    this.#terminals.delete(terminalId)
  }

  /** Ends the commands that the turn was waiting for. */
  async stopForeground(): Promise<void> {
    const waitedFor = [...this.#terminals].filter(([, { open }]) => !open.background)
    await Promise.all(waitedFor.map(([terminalId]) => this.kill(terminalId)))
  }

  /** A command that nobody waits for any more stays listed, with its own Stop. */
  leaveRunning(): void {
    for (const { open, command } of this.#terminals.values()) {
      if (!command.exit && !open.terminal?.stopped) this.#conversation.calls.moveToBackground(open)
    }
  }

  async close(): Promise<void> {
    this.#closed = true
    await Promise.all([...this.#terminals.values()].map(({ command }) => command.end()))
  }

  #get(terminalId: string): Terminal {
    const terminal = this.#terminals.get(terminalId)
    if (!terminal) throw new RequestError(-32002, `There is no terminal ${terminalId}.`)
    return terminal
  }

  #start(
    open: OpenCall,
    own: boolean,
    { words, cwd, env, limit }: { words: string[]; cwd: string; env: Environment; limit: number },
  ): Terminal {
    const { calls, host } = this.#conversation
    const kept: Terminal['kept'] = { bytes: Buffer.alloc(0), truncated: false }
    const command = new TerminalCommand(words, cwd, env, (text) => {
      host.emit({ type: 'action-output', callId: open.id, text })
      const bytes = Buffer.concat([kept.bytes, Buffer.from(text)])
      kept.truncated ||= bytes.length > limit
      kept.bytes = tail(bytes, limit)
    })
    const state: NonNullable<OpenCall['terminal']> = (open.terminal = {})
    open.stopWork = () => {
      state.stopped = true
      return command.end()
    }
    const done = command.exited.then(async (exit) => {
      open.stopWork = undefined
      state.exitCode = exit.exitCode ?? undefined
      const status = exit.exitCode === 0 ? 'done' : 'error'
      const outcome = { status, result: kept.bytes.toString(), exitCode: state.exitCode } as const
      if (state.stopped) calls.end(open, STOPPED)
      else if (own || open.background || exit.signal) calls.end(open, outcome)
      else await host.settle(open.id)
      await calls.settled()
      return exit
    })
    return { open, command, done, kept }
  }
}
