import { statSync } from 'node:fs'
import { basename } from 'node:path'
import { describeExit, logInfo } from '../../log/log.ts'
import { PipedProcess } from './piped-process.ts'
import { TerminalProcess } from './terminal-process.ts'
import type { AgentProcess, LaunchOptions } from './types.ts'

export type { AgentProcess, LaunchOptions } from './types.ts'

/** Starts an agent that speaks JSON lines on stdin and stdout, and that dies with the app. */
export function launch({ command, args, cwd = process.cwd(), env }: LaunchOptions): AgentProcess {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`The agent can't start in ${cwd}: there is no such folder.`)
  }
  // node-pty would cut the text short there, and run something else than was asked for.
  if ([command, ...args].some((word) => word.includes('\0'))) {
    throw new Error("The agent can't start: its command line holds a NUL character.")
  }
  // node-pty would pass an unset variable on as the text "undefined".
  const setVariables = Object.entries(env).filter(([, value]) => value !== undefined)
  const options = { command, args, cwd, env: Object.fromEntries(setVariables) }
  const agent: AgentProcess =
    process.platform === 'win32' ? new PipedProcess(options) : new TerminalProcess(options)
  return agent.once('exit', (code, signal) =>
    logInfo(`Agent ${agent.pid} (${basename(command)}) ${describeExit(code, signal)}`),
  )
}
