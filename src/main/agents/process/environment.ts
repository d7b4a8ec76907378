import { messageOf } from '../../../shared/errors.ts'
import { readLoginShell } from './login-shell.ts'
import { profileVariables, withoutOwnVariables } from './own-variables.ts'

const SHELL_LIMIT_MS = 10_000

const SYSTEM_FOLDER = /^(\/usr(\/local)?)?\/s?bin\/?$/

/**
 * The environment that the person's terminal would give an agent: the app's own, which wins, over
 * the login shell's. Never fails; `problem` says why the shell's part may be missing.
 */
export async function personEnvironment(
  base: NodeJS.ProcessEnv,
  limitMs: number = SHELL_LIMIT_MS,
): Promise<{ env: Record<string, string>; problem: string | null }> {
  const own = withoutOwnVariables(base)
  // Windows gives every program the person's whole environment.
  if (process.platform === 'win32') return { env: own, problem: null }
  try {
    const { env: shell, problem } = await readLoginShell(own, limitMs)
    if (!shell) return { env: own, problem }
    const PATH = unitePaths(own.PATH ?? '', shell.PATH ?? '')
    return { env: { ...profileVariables(shell), ...own, PATH }, problem }
  } catch (error) {
    return { env: own, problem: `Your shell's variables could not be read: ${messageOf(error)}` }
  }
}

/**
 * What either list puts ahead of the system's folders stays ahead of them, the app's first. So
 * nvm's `node` beats an old /usr/bin/node, and a version picked in the terminal beats nvm's default.
 */
function unitePaths(own: string, shell: string): string {
  const [ownFront, ownRest] = splitAtSystem(own)
  const [shellFront, shellRest] = splitAtSystem(shell)
  return [...new Set([...ownFront, ...shellFront, ...ownRest, ...shellRest])].join(':')
}

function splitAtSystem(path: string): [string[], string[]] {
  const folders = path.split(':').filter(Boolean)
  const first = folders.findIndex((folder) => SYSTEM_FOLDER.test(folder))
  return first < 0 ? [folders, []] : [folders.slice(0, first), folders.slice(first)]
}
