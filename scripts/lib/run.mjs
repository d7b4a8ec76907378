import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))

/** A failure whose message is all that the reader needs, so no stack is printed. */
export class StepError extends Error {}

/** @param {...string} parts */
export const inModules = (...parts) => join(root, 'node_modules', ...parts)

/**
 * Runs a program in the project folder, showing its output, and throws unless it succeeds.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(command, args, options = {}) {
  const result = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options })
  if (result.error) throw new StepError(`Could not run ${command}: ${result.error.message}`)
  if (result.status !== 0) {
    const outcome = result.signal ?? `exit code ${result.status}`
    throw new StepError(`${[command, ...args].join(' ')} failed (${outcome})`)
  }
  return result
}

/** @param {string[]} args */
export function npm(args) {
  // npm is a .cmd file on Windows, which only a shell can start.
  return run('npm', args, { shell: process.platform === 'win32' })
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
