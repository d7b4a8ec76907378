import * as forms from './dangerous-forms.ts'
import { isPlainProgram, programName, SCRIPT_RUNNERS } from './prefix.ts'

/** Why only this exact command may be granted, as a sentence; null for an ordinary one. */
export function dangerOf([program = '', ...args]: string[]): string | null {
  const name = programName(program)
  const unversioned = name.replace(/(?<![\d.])[\d.]+$|\..+/, '')
  const found =
    lookUp(forms.PROGRAMS, (each) => each === name || each === unversioned) ??
    byArgument(name, args) ??
    (name === 'git' ? byGitSubcommand(args) : bySubcommand(name, args))
  if (!found) return null
  const form =
    forms.PROGRAMS[found.danger]?.split(' ').includes(found.word) && name.startsWith(found.word)
  return `“${form ? name : `${name} ${found.word}`}” ${forms.DANGERS[found.danger]}.`
}

interface Found {
  danger: forms.Danger
  word: string
}

function lookUp(table: forms.Forms, matches: (word: string) => boolean): Found | null {
  for (const [danger, words] of Object.entries(table) as [forms.Danger, string][]) {
    const word = words.split(' ').find(matches)
    if (word !== undefined) return { danger, word }
  }
  return null
}

function byArgument(key: string, args: string[]): Found | null {
  // `make SHELL=x` and `make CC=x` choose what runs.
  const setting = key === 'make' ? args.find((arg) => /^[^-].*=/s.test(arg)) : undefined
  if (setting) return { danger: 'runs', word: setting }
  // After `--`, a script runner's arguments belong to the script.
  const own =
    SCRIPT_RUNNERS.has(key) && args.includes('--') ? args.slice(0, args.indexOf('--')) : args
  return lookUp(forms.ARGUMENTS.get(key) ?? {}, (form) => own.some((arg) => spells(arg, form)))
}

/** Long flags can be shortened, and single letters can be run together. */
function spells(arg: string, form: string): boolean {
  const [name = ''] = arg.split('=')
  if (form.startsWith('--')) return name.length > 2 && form.startsWith(name.replace('config.', ''))
  if (/^-.$/.test(form)) return /^-\w+/.exec(arg)?.[0].includes(form.charAt(1)) ?? false
  return name === form
}

function byGitSubcommand(args: string[]): Found | null {
  const words = args.values()
  for (const word of words) {
    if (word === '-C') words.next()
    else if (forms.ORDINARY_GIT.split(' ').includes(word))
      return byArgument(`git ${word}`, [...words])
    else if (!['--no-pager', '--version'].includes(word)) {
      return lookUp(forms.GIT_SUBCOMMANDS, (each) => each === word) ?? { danger: 'runs', word }
    }
  }
  return null
}

function bySubcommand(name: string, args: string[]): Found | null {
  if (isPlainProgram(name)) return null
  const operands = args.filter((arg) => !arg.startsWith('-'))
  const [first = ''] = operands
  // What follows `test` or `run` here is a filter or a script's name, not a subcommand.
  if (first === 'test' || (first === 'run' && ['npm', 'cargo'].includes(name))) return null
  if (first === 'run' && SCRIPT_RUNNERS.has(name)) return runsProgram(operands[1])
  const leading = operands.slice(0, 3)
  if (leading.includes('run') && /^(docker|podman|kubectl|uv|poetry|pipenv|conda|go)/.test(name)) {
    return { danger: 'runs', word: 'run' }
  }
  const found = lookUp(forms.SUBCOMMANDS, (each) => leading.includes(each))
  return found ?? (SCRIPT_RUNNERS.has(name) ? runsProgram(first) : null)
}

/** pnpm, Yarn and Bun run a program or a file where no script has that name. */
function runsProgram(word = ''): Found | null {
  const dangerous = /[./]/.test(word) || lookUp(forms.PROGRAMS, (each) => each === word)
  return dangerous ? { danger: 'runs', word } : null
}
