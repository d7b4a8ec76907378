import { spawn } from 'node:child_process'
import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir, userInfo } from 'node:os'
import { basename, join } from 'node:path'
import { codeOf } from '../../../shared/errors.ts'
import { OutputTail } from './output-tail.ts'
import type { Environment } from './own-variables.ts'

export interface ShellReport {
  /** Null where the shell never got as far as listing its variables. */
  env: Environment | null
  problem: string | null
}

/** Runs the person's shell as a terminal would, and collects its variables. */
export async function readLoginShell(env: Environment, limitMs: number): Promise<ShellReport> {
  const shell = env.SHELL || userInfo().shell || '/bin/sh'
  // The list goes to a private file, where nothing that a profile prints can get mixed in.
  const folder = await mkdtemp(join(tmpdir(), 'belay-shell-'))
  try {
    const file = join(folder, 'env')
    const failure = await run(shell, shellArguments(shell, file), env, limitMs)
    const listed = await readList(file)
    const cause = failure ?? (listed ? null : 'exited before it listed its variables')
    const problem =
      cause && `Your shell (${shell}) ${cause}. Its variables and PATH may be missing.`
    return { env: listed, problem }
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

function shellArguments(shell: string, file: string): string[] {
  // One plain command, so that it means the same to fish, csh and Nushell.
  const list = `/bin/sh -c '/usr/bin/env -0 >"$0.part" && /bin/mv "$0.part" "$0"' ${quote(file)}`
  const name = basename(shell)
  if (name === 'csh' || name === 'tcsh') return ['-i', '-c', list]
  // A login bash skips .bashrc, which is where nvm puts itself.
  const thenBashrc = name === 'bash' ? `; exec ${quote(shell)} -i -c ${quote(list)}` : ''
  return ['-i', '-l', '-c', list + thenBashrc]
}

const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

/** Gives what went wrong, or null. */
function run(
  shell: string,
  args: string[],
  env: Environment,
  limitMs: number,
): Promise<string | null> {
  return new Promise((resolve) => {
    // In its own session, an interactive shell can't take over the terminal that started the app.
    const child = spawn(shell, args, { env, detached: true, stdio: ['ignore', 'ignore', 'pipe'] })
    const tail = new OutputTail()
    child.stderr.setEncoding('utf8').on('data', (text: string) => tail.add(text))
    const finish = (failure: string | null): void => {
      clearTimeout(limit)
      child.stderr.destroy()
      resolve(failure)
    }
    let late = false
    const limit = setTimeout(() => {
      late = true
      if (child.pid !== undefined) killGroup(child.pid)
    }, limitMs)
    child.on('error', (error) => finish(`could not be started: ${error.message}`))
    child.on('exit', (code, signal) => {
      if (late) return finish(`took more than ${limitMs / 1000} s to load its profile`)
      const lastLine = tail.text().split('\n').at(-1)
      finish(code === 0 ? null : `failed with ${signal ?? code}${lastLine ? `: ${lastLine}` : ''}`)
    })
  })
}

function killGroup(leader: number): void {
  try {
    process.kill(-leader, 'SIGKILL')
  } catch (error) {
    // It has just exited; macOS says EPERM for that.
    if (codeOf(error) !== 'ESRCH' && codeOf(error) !== 'EPERM') throw error
  }
}

async function readList(file: string): Promise<Environment | null> {
  try {
    const entries = (await readFile(file, 'utf8')).split('\0').filter((text) => text.includes('='))
    return Object.fromEntries(
      entries.map((text) => [text.slice(0, text.indexOf('=')), text.slice(text.indexOf('=') + 1)]),
    )
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null
    throw error
  }
}
