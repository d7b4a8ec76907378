import { spawn, type ChildProcess } from 'node:child_process'
import { stripVTControlCharacters } from 'node:util'
import type { CommandOutcome } from '../../../shared/changes.ts'
import { codeOf, messageOf } from '../../../shared/errors.ts'
import type { Program } from '../../agents/process/find-program.ts'
import type { Place } from './run.ts'

const KEPT_OUTPUT = 100_000
/** A hook may leave a process behind that holds the output open. */
const DRAIN_MS = 500
/** Time for git to remove its locks, before a hook that won't stop is killed. */
const GRACE_MS = 2000
const HAS_GROUPS = process.platform !== 'win32'

function endWithHooks(child: ChildProcess, signal: NodeJS.Signals): void {
  if (child.pid === undefined) return
  try {
    if (HAS_GROUPS) process.kill(-child.pid, signal)
    else spawn('taskkill', ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true })
  } catch (error) {
    if (codeOf(error) !== 'ESRCH') throw error
  }
}

function readable(output: string): string {
  const kept = output.length > KEPT_OUTPUT ? `…${output.slice(-KEPT_OUTPUT)}` : output
  return stripVTControlCharacters(kept)
    .replace(/(https?:\/\/)[^\s/]+@/g, '$1')
    .trim()
}

/** Runs a program for the person, in their environment, and gives what it said. */
export function runCommand(
  { root: cwd, env }: Place,
  { command, args }: Program,
  { input, signal }: { input?: string; signal: AbortSignal },
): Promise<CommandOutcome> {
  if (signal.aborted) return Promise.resolve({ outcome: 'cancelled', output: '' })
  return new Promise((resolve, reject) => {
    // A session of its own has no terminal for ssh to ask on, and can be ended as a whole.
    const options = { cwd, env, detached: HAS_GROUPS, windowsHide: true }
    const child = spawn(command, args, options)
    let output = ''
    let killing: NodeJS.Timeout | undefined
    const cancel = (): void => {
      endWithHooks(child, 'SIGTERM')
      killing = setTimeout(() => endWithHooks(child, 'SIGKILL'), GRACE_MS)
    }
    const finish = (): void => {
      const failure = signal.aborted ? 'cancelled' : 'failed'
      const ending = child.signalCode ?? `exit code ${child.exitCode}`
      resolve({
        outcome: child.exitCode === 0 ? 'done' : failure,
        output: readable(output) || `It ended with ${ending}, and gave no message.`,
      })
    }
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output = (output + text).slice(-2 * KEPT_OUTPUT)
      })
    }
    // A program that fails early closes its input, and says why itself.
    child.stdin.on('error', (error) => codeOf(error) === 'EPIPE' || reject(error)).end(input)
    signal.addEventListener('abort', cancel)
    child.on('error', (cause) => reject(new Error(`${command} can't run: ${messageOf(cause)}`)))
    child.on('close', finish).on('exit', () => {
      signal.removeEventListener('abort', cancel)
      clearTimeout(killing)
      if (signal.aborted) endWithHooks(child, 'SIGKILL')
      setTimeout(finish, DRAIN_MS).unref()
    })
  })
}
