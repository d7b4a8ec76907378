import { readdirSync, readFileSync } from 'node:fs'

/** The kernel reports CPU time in hundredths of a second. */
const TICK_MS = 10

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return '' // It ended since /proc was listed.
  }
}

/** The fields of `stat` that follow the name. */
const statOf = (pid: number): number[] =>
  read(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ')
    .map(Number)

/** A process and all its descendants. */
function familyOf(root: number): number[] {
  const pids = readdirSync('/proc').map(Number).filter(Boolean)
  const childrenOf = Map.groupBy(pids, (pid) => statOf(pid)[1])
  const walk = (pid: number): number[] => [pid, ...(childrenOf.get(pid) ?? []).flatMap(walk)]
  return walk(root)
}

const sum = (values: number[]): number => values.reduce((all, value) => all + value, 0)

const pssOf = (pid: number): number =>
  Number(/^Pss:\s*(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0) * 1024

export const pssBytes = (root: number): number => sum(familyOf(root).map(pssOf))

/** With that of the descendants which have ended. */
export const cpuMs = (root: number): number =>
  sum(familyOf(root).flatMap((pid) => statOf(pid).slice(11, 15))) * TICK_MS
