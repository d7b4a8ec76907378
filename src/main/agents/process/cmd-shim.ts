import { dirname, join } from 'node:path'

/** What a `.cmd` shim runs. */
export interface ShimTarget {
  /** A program's name or path, such as `node`; null where the target runs by itself. */
  interpreter: string | null
  flags: string[]
  target: string
}

const SHIM_FOLDER = /^%(?:~dp0|dp0%)\\?/i

/** Reads the shims that npm, pnpm and Yarn write. Null for any other batch file. */
export function readCmdShim(shimPath: string, text: string): ShimTarget | null {
  // The last line that passes the arguments on; older shims have one for each place node can be.
  const line = text.split(/\r?\n/).findLast((each) => /%\*\s*$/.test(each))
  const tokens: string[] = line?.match(/"[^"]*"|[^\s"]+/g) ?? []
  const command = tokens.slice(tokens.findLastIndex((token) => /^(&|&&|\|\|)$/.test(token)) + 1, -1)
  const words = command
    .filter((token) => token !== '@')
    .map((token) => token.replace(/^@|"/g, ''))
    .map((word) => (word === '%_prog%' ? lastProgram(text) : word))
    .map((word) => (SHIM_FOLDER.test(word) ? besideShim(shimPath, word) : word))
  const target = words.pop()
  if (!target || [...command.slice(1, -1), target].some((word) => /%\w+%/.test(word))) return null
  const [interpreter = null, ...flags] = words
  return interpreter === '' ? null : { interpreter, flags, target }
}

function lastProgram(text: string): string {
  return [...text.matchAll(/SET "_prog=([^"]*)"/gi)].at(-1)?.[1] ?? ''
}

function besideShim(shimPath: string, word: string): string {
  return join(dirname(shimPath), ...word.replace(SHIM_FOLDER, '').split('\\'))
}
