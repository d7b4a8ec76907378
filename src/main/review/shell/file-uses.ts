import { isAbsolute, resolve } from 'node:path'
import { forEachChild, type Command, type SyntaxNode, type Word, type WordPart } from 'unbash'
import { programName } from '../../approvals/shell/prefix.ts'
import { treeOf } from '../../approvals/shell/tree.ts'
import { PROGRAMS, type Argument, type Operation } from './programs.ts'

/** An absolute path, or a pattern of them. */
export interface Named {
  path: string
  glob: boolean
}

export type FileUse = Operation<Named>

/** Where a shell is. Null once a `cd` has led somewhere that can't be told. */
interface Shell {
  cwd: string | null
  home: string
  uses: FileUse[]
}

const WRITING_REDIRECTS = new Set(['>', '>>', '>|', '&>', '&>>', '<>', '>&'])
const WRAPPERS = new Set(['sudo', 'env', 'command', 'nohup', 'exec', 'nice'])
const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'pwsh', 'powershell'])
const CHANGE_FOLDER = new Set(['cd', 'pushd', 'set-location'])
const LONGEST_PATH = 4096
const UNKNOWN: Argument = { value: null, glob: false }

function argumentOf(word: Word, { home }: Shell): Argument {
  const parts = (word.parts ?? []).flatMap<WordPart>((part) =>
    part.type === 'DoubleQuoted' ? part.parts : [part],
  )
  const isHome = /^(~|"?\$HOME"?|"?\$\{HOME\}"?)(\/|$)/.test(word.text)
  const unknown = parts.filter(
    ({ type }) => !/^(Literal|Glob|SingleQuoted|AnsiCQuoted)$/.test(type),
  )
  if (unknown.length > Number(isHome && !word.text.startsWith('~'))) return UNKNOWN
  const value = isHome ? word.value.replace(/^[^/]*/, () => home) : word.value
  return { value, glob: parts.some(({ type }) => type === 'Glob') }
}

/** In PowerShell a backslash divides a path, where Bash takes it for an escape. */
function cmdletArgument(word: Word, shell: Shell): Argument {
  const argument = argumentOf(word, shell)
  if (argument.value === null || !word.text.includes('\\')) return argument
  return { ...argument, value: word.text.replace(/^['"]|['"]$/g, '').replaceAll('\\', '/') }
}

function place({ value, glob }: Argument, { cwd }: Shell): Named | null {
  if (!value || value === '-' || (cwd === null && !isAbsolute(value))) return null
  const path = resolve(cwd ?? '', value)
  return path.length > LONGEST_PATH ? null : { path, glob }
}

function note(operation: Operation<Argument>, shell: Shell): void {
  if (operation.type !== 'copy') {
    const name = place(operation.name, shell)
    if (name) shell.uses.push({ type: operation.type, name })
    return
  }
  const [from, to] = [place(operation.from, shell), place(operation.to, shell)]
  const intoFolder = operation.intoFolder || operation.to.value?.endsWith('/') === true
  if (from && to) shell.uses.push({ type: 'copy', from, to, intoFolder: intoFolder || from.glob })
}

function run({ name, args: given }: Command, shell: Shell): void {
  const words = [name, ...given].filter((word) => word?.type === 'Word')
  while (WRAPPERS.has(words[0]?.value ?? '')) {
    do words.shift()
    while (/^(-|\w+=)/.test(words[0]?.value ?? ''))
  }
  const program = programName(words.shift()?.value ?? '')
  const args = words.map((word) =>
    (program.includes('-') ? cmdletArgument : argumentOf)(word, shell),
  )
  if (CHANGE_FOLDER.has(program)) {
    const target = args.find(({ value }) => !/^-./.test(value ?? ''))
    shell.cwd = target ? (place(target, shell)?.path ?? null) : shell.home
  } else if (program === 'popd') shell.cwd = null
  else if (SHELLS.has(program)) {
    const flag = args.findIndex(({ value }) => /^-(\w*c|command)$/i.test(value ?? ''))
    if (flag >= 0) visitLine(words[flag + 1]?.value ?? '', { ...shell })
  } else for (const operation of PROGRAMS.get(program)?.(args) ?? []) note(operation, shell)
}

function visit(node: SyntaxNode, shell: Shell): void {
  // A function's body may never run.
  if (node.type === 'Function') return
  if (node.type === 'Redirect' && node.target && WRITING_REDIRECTS.has(node.operator)) {
    const name = argumentOf(node.target, shell)
    const isDescriptor = node.operator === '>&' && /^\d*-?$/.test(name.value ?? '')
    if (!isDescriptor) note({ type: 'write', name }, shell)
  }
  // A `cd` in a subshell, a substitution or a pipe's stage ends with it.
  const own = node.type === 'Subshell' || node.type === 'Script' ? { ...shell } : shell
  const isPipe = node.type === 'Pipeline' && node.commands.length > 1
  if (node.type === 'Redirected') {
    for (const child of [...node.redirects, node.command]) visit(child, own)
  } else forEachChild(node, (child) => visit(child, isPipe ? { ...own } : own))
  if (node.type === 'Command') run(node, shell)
}

function visitLine(line: string, shell: Shell): void {
  const tree = treeOf(line)
  if (tree) visit(tree.script, shell)
}

/** The files that a command line names to read, write or delete, in order. It runs nothing. */
export function fileUses(command: string, cwd: string, home: string): FileUse[] {
  const uses: FileUse[] = []
  visitLine(command, { cwd, home, uses })
  return uses
}

/** The paths that are written or deleted, as they are spelled. */
export const pathsWritten = (uses: FileUse[]): string[] =>
  uses.flatMap((use) => (use.type === 'read' ? [] : ('to' in use ? use.to : use.name).path))
