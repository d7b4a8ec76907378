/** What a program does to one of its arguments. A copy's `from` is only named, not read by the agent. */
export type Operation<Name> =
  | { type: 'read' | 'write' | 'delete'; name: Name }
  | { type: 'copy'; from: Name; to: Name; intoFolder: boolean }

export interface Argument {
  /** Null if it is known only when the line runs. */
  value: string | null
  glob: boolean
}

type Program = (args: Argument[]) => Operation<Argument>[]

/** Sorts arguments into operands and options. Those in `valued` take the next argument. */
function split(args: Argument[], valued = /^$/): { operands: Argument[]; options: Options } {
  const operands: Argument[] = []
  const options: Options = new Map()
  const rest = args.values()
  for (const arg of rest) {
    const text = arg.value ?? ''
    if (text === '--') rest.forEach((operand) => operands.push(operand))
    else if (!/^-./.test(text)) operands.push(arg)
    else if (/^--[\w-]+=/.test(text)) {
      const at = text.indexOf('=')
      options.set(text.slice(0, at), { ...arg, value: text.slice(at + 1) })
    } else options.set(text, valued.test(text) ? rest.next().value : undefined)
  }
  return { operands, options }
}

type Options = Map<string, Argument | undefined>

const option = (options: Options, name: RegExp): [string, Argument | undefined] | undefined =>
  [...options].find(([key]) => name.test(key))

const all = (type: 'read' | 'write' | 'delete', names: Argument[]): Operation<Argument>[] =>
  names.map((name) => ({ type, name }))

const each =
  (type: 'read' | 'write' | 'delete', valued?: RegExp): Program =>
  (args) =>
    all(type, split(args, valued).operands)

const TARGET_FOLDER = /^(-t|--target-directory)$/

const copy =
  (moves: boolean): Program =>
  (args) => {
    const { operands, options } = split(args, /^(-[tSmog]|--target-directory)$/)
    const folder = option(options, TARGET_FOLDER)?.[1]
    const to = folder ?? operands.pop()
    if (!to) return []
    const intoFolder = folder !== undefined || operands.length > 1
    const copies = operands.map((from) => ({ type: 'copy', from, to, intoFolder }) as const)
    return [...copies, ...all('delete', moves ? operands : [])]
  }

/** sed and perl: the first operand is the script, unless an option gave one. */
const streamEditor =
  (script: RegExp, inPlace: RegExp, otherwise?: 'read'): Program =>
  (args) => {
    // BSD sed wants an empty suffix after -i.
    const { operands, options } = split(
      args.filter(({ value }) => value !== ''),
      script,
    )
    const files = option(options, script) ? operands : operands.slice(1)
    const type = option(options, inPlace) ? 'write' : otherwise
    return type ? all(type, files) : []
  }

const CMDLET_SWITCH = /^-(force|recurse|append|nonewline|noclobber|passthru|raw|verbose)$/i
const CMDLET_VALUED = new RegExp(`(?!${CMDLET_SWITCH.source})^-\\w+$`, 'i')

function cmdletPaths(args: Argument[]): (Argument | undefined)[] {
  const { operands, options } = split(args, CMDLET_VALUED)
  const path = option(options, /^-(literal|file)?path$/i)?.[1] ?? operands.shift()
  return [path, option(options, /^-(destination|newname)$/i)?.[1] ?? operands.shift()]
}

const cmdlet =
  (type: 'read' | 'write' | 'delete'): Program =>
  (args) => {
    const [name] = cmdletPaths(args)
    const makesFolder = args.some(({ value }) => /^directory$/i.test(value ?? ''))
    return name && !makesFolder ? [{ type, name }] : []
  }

const copyCmdlet =
  (moves: boolean): Program =>
  (args) => {
    const [from, to] = cmdletPaths(args)
    return from && to ? copy(moves)([from, to]) : []
  }

const git: Program = ([subcommand, ...args]) => {
  if (subcommand?.value === 'mv') return copy(true)(args)
  const keepsFiles = args.some(({ value }) => value === '--cached')
  return subcommand?.value === 'rm' && !keepsFiles ? each('delete')(args) : []
}

const dd: Program = (args) =>
  args.flatMap(({ value }) =>
    value?.startsWith('of=') ? all('write', [{ value: value.slice(3), glob: false }]) : [],
  )

/** By name, in lower case. */
export const PROGRAMS = new Map<string, Program>(
  Object.entries({
    cat: each('read'),
    nl: each('read', /^-[bnsvw]$/),
    head: each('read', /^-[nc]$/),
    tail: each('read', /^-[nc]$/),
    tee: each('write'),
    touch: each('write', /^-[drt]$/),
    truncate: each('write', /^-[sr]$/),
    rm: each('delete'),
    unlink: each('delete'),
    cp: copy(false),
    install: copy(false),
    ln: copy(false),
    mv: copy(true),
    sed: streamEditor(/^(-[nErsz]*[ef]|--expression|--file)$/, /^(-[nErsz]*i|--in-place)/, 'read'),
    perl: streamEditor(/^-[0-9lnpw]*[eE]$/, /^-[0-9lnpw]*i/),
    dd,
    git,
    'get-content': cmdlet('read'),
    'set-content': cmdlet('write'),
    'add-content': cmdlet('write'),
    'clear-content': cmdlet('write'),
    'out-file': cmdlet('write'),
    'tee-object': cmdlet('write'),
    'new-item': cmdlet('write'),
    'remove-item': cmdlet('delete'),
    'copy-item': copyCmdlet(false),
    'move-item': copyCmdlet(true),
    'rename-item': copyCmdlet(true),
  }),
)
