import type { Assignment } from './env-files.ts'

const MAX_LENGTH = 8192

/** `\$`, `$(command)`, `$NAME`, or `${NAME}` with an operator and text that may nest once more. */
const REFERENCE =
  /\\\$|\$\([^)]*\)|\$([A-Za-z_]\w*)|\$\{(\w+)(?:(:?[-+?])((?:[^{}]|\{[^{}]*\})*))?\}/g

/**
 * The `.env` files' values, with references filled in on demand. No command is ever run, and
 * errors name variables only, since a value may be a password.
 */
export class Variables {
  readonly #assignments: Map<string, Assignment>
  readonly #shell: NodeJS.ProcessEnv
  readonly #expanded = new Map<string, string>()
  readonly #expanding = new Set<string>()

  constructor(assignments: Map<string, Assignment>, shell: NodeJS.ProcessEnv) {
    this.#assignments = assignments
    this.#shell = shell
  }

  get names(): string[] {
    return [...this.#assignments.keys()]
  }

  /** The first of these that the files give a value, or ''. */
  get(...names: string[]): string {
    for (const name of names) {
      const value = this.#fromFiles(name)
      if (value) return value
    }
    return ''
  }

  #fromFiles(name: string): string | undefined {
    const assignment = this.#assignments.get(name)
    // In `A=${A:-x}`, the inner A is the shell's.
    if (!assignment || this.#expanding.has(name)) return undefined
    if (assignment.value.length > MAX_LENGTH) throw new Error(`${name} is too long.`)
    const known = this.#expanded.get(name)
    if (known !== undefined) return known
    this.#expanding.add(name)
    try {
      const value = this.#expand(name, assignment)
      if (value.length > MAX_LENGTH) throw new Error(`${name} is too long.`)
      this.#expanded.set(name, value)
      return value
    } finally {
      this.#expanding.delete(name)
    }
  }

  #expand(owner: string, { value, singleQuoted }: Assignment): string {
    const replace = (
      text: string,
      bare?: string,
      braced?: string,
      operator = '',
      other = '',
    ): string => {
      // Loaders disagree about single quotes. `${NAME}` of a name in the files is surely meant.
      if (singleQuoted && !(braced && this.#assignments.has(braced))) return text
      if (text === '\\$') return '$'
      const name = bare ?? braced
      if (!name) throw new Error(`${owner} takes its value from a command, which Belay never runs.`)
      const shell = Object.hasOwn(this.#shell, name) ? this.#shell[name] : undefined
      const found = this.#fromFiles(name) ?? shell
      // An unknown `$word` is most likely part of a password.
      if (bare) return found ?? text
      const isSet = operator.startsWith(':') ? Boolean(found) : found !== undefined
      const expandOther = (): string => this.#expand(owner, { value: other, singleQuoted })
      if (operator.endsWith('+')) return isSet ? expandOther() : ''
      if (isSet) return found ?? ''
      if (operator.endsWith('-')) return expandOther()
      throw new Error(`${owner} uses ${name}, which is not set.`)
    }
    return value.replace(REFERENCE, replace)
  }
}
