import { readdirSync, readFileSync } from 'node:fs'

export async function timed<T>(run: () => T | Promise<T>): Promise<{ ms: number; value: T }> {
  const start = performance.now()
  const value = await run()
  return { ms: performance.now() - start, value }
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2
}

/** The memory of this process's children, now (`VmRSS`) or at their peak (`VmHWM`). Linux only. */
export function childrenBytes(field: 'VmRSS' | 'VmHWM'): number {
  const read = (pid: string): string => {
    try {
      return readFileSync(`/proc/${pid}/status`, 'utf8')
    } catch {
      return '' // It ended since /proc was listed.
    }
  }
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map(read)
    .filter((status) => status.includes(`\nPPid:\t${process.pid}\n`))
    .map((status) => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1] ?? 0) * 1024)
    .reduce((sum, bytes) => sum + bytes, 0)
}

export function table(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0))
  return rows
    .map((row) => row.map((cell, at) => (at ? cell.padStart(width(at)) : cell.padEnd(width(at)))))
    .map((row) => `  ${row.join('   ')}`.trimEnd())
    .join('\n')
}
