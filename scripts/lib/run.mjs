import { spawn, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))

/** A failure whose message is all that the reader needs, so no stack is printed. */
export class StepError extends Error {}

/** @param {...string} parts */
export const inModules = (...parts) => join(root, 'node_modules', ...parts)

/**
 * @param {string[]} words
 * @param {{ status: number | null, signal: string | null }} end
 */
const failure = (words, { status, signal }) =>
  new StepError(`${words.join(' ')} failed (${signal ?? `exit code ${status}`})`)

/**
 * Runs a program in the project folder, showing its output, and throws unless it succeeds.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(command, args, options = {}) {
  const result = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options })
  if (result.error) throw new StepError(`Could not run ${command}: ${result.error.message}`)
  if (result.status !== 0) throw failure([command, ...args], result)
  return result
}

/**
 * Like `run`, but other work can go on meanwhile.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<void>}
 */
export function start(command, args, options = {}) {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, { cwd: root, stdio: 'inherit', ...options })
    child.on('error', (error) =>
      reject(new StepError(`Could not run ${command}: ${error.message}`)),
    )
    child.on('exit', (status, signal) =>
      status === 0 ? resolve() : reject(failure([command, ...args], { status, signal })),
    )
  })
}

/**
 * Waits for all of them, so that nothing outlives a failure, and names each that failed.
 * @param {...(Promise<unknown> | false)} steps
 */
export async function together(...steps) {
  const started = steps.filter((step) => step !== false)
  const errors = (await Promise.allSettled(started)).flatMap((step) =>
    step.status === 'rejected' ? [step.reason] : [],
  )
  const unexpected = errors.find((error) => !(error instanceof StepError))
  if (errors.length > 0)
    throw unexpected ?? new StepError(errors.map(({ message }) => message).join('\n'))
}

/** npm is a .cmd file on Windows, which only a shell can start. */
export const NPM_OPTIONS = { shell: process.platform === 'win32' }

/** @param {string[]} args */
export function npm(args) {
  return run('npm', args, NPM_OPTIONS)
}

/** @param {string} command */
export function canRun(command) {
  return spawnSync(command, ['--version'], { stdio: 'ignore' }).error === undefined
}

/** @param {() => void | Promise<void>} steps */
export async function main(steps) {
  try {
    await steps()
  } catch (error) {
    if (!(error instanceof StepError)) throw error
    console.error(error.message)
    process.exit(1)
  }
}
