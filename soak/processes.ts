import { randomInt } from 'node:crypto'
import { readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { codeOf } from '../src/shared/errors.ts'

export interface Process {
  pid: number
  parent: number
  command: string
  /** What Belay's watchdog knows an agent's family by. */
  familyMark: string
}

/** It may have ended since it was listed, or be another user's. */
function unlessGone<Value>(read: () => Value): Value | undefined {
  try {
    return read()
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EACCES'].includes(codeOf(error) ?? '')) return undefined
    throw error
  }
}

const read = (pid: number, file: string): string =>
  unlessGone(() => readFileSync(`/proc/${pid}/${file}`, 'utf8')) ?? ''

export const folderOf = (pid: number): string | undefined =>
  unlessGone(() => readlinkSync(`/proc/${pid}/cwd`))

export const hasOpen = (pid: number, file: string): boolean =>
  (unlessGone(() => readdirSync(`/proc/${pid}/fd`)) ?? []).some(
    (fd) => unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) === file,
  )

/** False if it had ended already. */
export const kill = (pid: number): boolean =>
  unlessGone(() => process.kill(pid, 'SIGKILL')) ?? false

/**
 * One start of the app and all that descends from it. They are known by a unique limit on file
 * locks, which the kernel doesn't enforce but hands down, also to a process whose parents have died.
 */
export class Lineage {
  readonly #mark = 2 ** 40 + randomInt(2 ** 40)

  /** Arguments for bash that run a program as the first of this lineage. */
  founding(words: string[]): string[] {
    return ['-c', `ulimit -S -x ${this.#mark} && exec "$@"`, 'bash', ...words]
  }

  /** One who looks again and again can pass the same `strangers`, to have each read only once. */
  living(strangers = new Set<number>()): Process[] {
    const marked = new RegExp(`^Max file locks +${this.#mark} `, 'm')
    const pids = new Set(readdirSync('/proc').map(Number))
    // Their numbers may be given out again.
    for (const pid of strangers.difference(pids)) strangers.delete(pid)
    return [...pids]
      .filter((pid) => pid > 0 && !strangers.has(pid))
      .flatMap((pid) => {
        const limits = read(pid, 'limits')
        if (!marked.test(limits)) strangers.add(pid)
        if (strangers.has(pid)) return []
        const [state = '', parent] = read(pid, 'stat')
          .replace(/^.*\) /s, '')
          .split(' ')
        if (['', 'Z', 'X'].includes(state)) return []
        const command = read(pid, 'cmdline').replaceAll('\0', ' ').trim()
        const familyMark = /^Max resident set +(\S+)/m.exec(limits)?.[1] ?? ''
        return { pid, parent: Number(parent), command, familyMark }
      })
  }
}
