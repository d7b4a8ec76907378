import { READ_PROGRAMS } from './read-programs.ts'

const setOf = (words: string): Set<string> => new Set(words.split(' '))

export const SCRIPT_RUNNERS = setOf('npm pnpm yarn bun')

/** Programs that write the files they are given. */
export const FILE_WRITERS = setOf('touch mkdir cp mv tee uniq')

/** Programs whose first argument is not a subcommand. */
const PLAIN = setOf(
  'cd find fd tree diff cmp file jq which printf date sleep test basename dirname realpath ' +
    'pytest jest tsc eslint prettier mypy black rspec',
)

/** Programs that are never granted as a whole. */
const NEED_A_SUBCOMMAND = setOf(
  'git npm pnpm yarn bun cargo go make just docker podman kubectl helm gh glab pip pip3 uv poetry ' +
    'conda brew gem bundle composer dotnet mvn gradle gradlew terraform aws gcloud az',
)
/** Their subcommands come in groups, as in `gh pr view`. */
const TWO_LEVELS = setOf('gh glab aws gcloud az')
const GROUPS = setOf('run run-script workspace compose container image volume mod tool pip')

const SUBCOMMAND = /^[a-z][\w:-]*$/i

export function programName(program: string): string {
  // macOS and Windows find `RM` too.
  return program.toLowerCase().replace(/^.*[\\/]|\.(exe|cmd|bat)$/gs, '')
}

export function isPlainProgram(name: string): boolean {
  return PLAIN.has(name) || FILE_WRITERS.has(name) || READ_PROGRAMS.has(name)
}

/** The program with its subcommand; null where flags or files hide what the subcommand is. */
export function prefixOf(words: string[]): string[] | null {
  const [program = '', first = ''] = words
  if (!/^[\w./@+-]+$/.test(program)) return null
  const name = programName(program)
  if (isPlainProgram(name)) return [program]
  if (!NEED_A_SUBCOMMAND.has(name)) return SUBCOMMAND.test(first) ? [program, first] : [program]
  const grouped = TWO_LEVELS.has(name) || (GROUPS.has(first) && name !== 'cargo' && name !== 'make')
  const prefix = words.slice(0, grouped ? 3 : 2)
  const whole = prefix.length === (grouped ? 3 : 2)
  return whole && prefix.slice(1).every((word) => SUBCOMMAND.test(word)) ? prefix : null
}
