import type { EventEmitter } from 'node:events'
import type { Readable, Writable } from 'node:stream'

export interface LaunchOptions {
  command: string
  args: string[]
  /** The app's own working folder, if left out. */
  cwd?: string
  /** The whole environment: nothing is inherited. */
  env: Record<string, string | undefined>
}

export interface AgentProcessEvents {
  /** By now `stderrTail()` is complete. */
  exit: [code: number | null, signal: NodeJS.Signals | null]
  error: [error: Error]
}

/** A running agent. When it exits, for whatever reason, everything it started is ended too. */
export interface AgentProcess extends EventEmitter<AgentProcessEvents> {
  readonly pid: number
  readonly stdin: Writable
  /** JSON lines, safe to read with `readline`. */
  readonly stdout: Readable
  readonly killed: boolean
  readonly exitCode: number | null
  readonly signalCode: NodeJS.Signals | null
  /** Signals the agent alone. False if it has exited. */
  kill(signal?: NodeJS.Signals): boolean
  /** The last few kilobytes it printed outside the protocol, as plain text. */
  stderrTail(): string
  /** Resolves once it and all its descendants are gone. Rejects, naming them, if any can't be ended. */
  end(): Promise<void>
}
