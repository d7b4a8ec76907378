import { availableParallelism, loadavg } from 'node:os'
import { parseArgs } from 'node:util'
import { table } from '../measure.ts'
import { measure, type Figures } from './run.ts'
import { linuxTree, tenthOf } from './trees.ts'

/** The most that each may take on the whole tree, as a multiple of git's time. */
const TARGETS = { edit: 0.1, scan: 0.7, restore: 1, first: 15 }
const FIGURES = ['edit', 'scan', 'restore', 'first'] as const

const ratio = ({ ms }: Figures, name: keyof Figures['ms']): number =>
  Number((ms[name] / ms.git).toFixed(3))

function report(title: string, figures: Figures, hasTargets: boolean): string {
  const { files, ms, bytes } = figures
  const time = (name: keyof typeof ms): string[] => [
    `${ms[name].toFixed(0)} ms`,
    String(ratio(figures, name)),
  ]
  const verdict = (name: keyof typeof TARGETS): string[] =>
    hasTargets
      ? [`at most ${TARGETS[name]}`, ratio(figures, name) <= TARGETS[name] ? 'met' : 'MISSED']
      : []
  const megabytes = (count: number): string => `${(count / 2 ** 20).toFixed(0)} MB`
  const kilobytes = (count: number): string => `${(count / 2 ** 10).toFixed(1)} KB`
  const rows = table([
    ['git add -A && git write-tree', ...time('git')],
    ...FIGURES.map((name) => [name, ...time(name), ...verdict(name)]),
    ['first scan after a restart', ...time('reopen')],
    ['memory while in use', megabytes(bytes.memory)],
    ['memory at the peak of the first', megabytes(bytes.peakMemory)],
    ['store after the first', megabytes(bytes.firstStore)],
    ['growth per checkpoint', kilobytes(bytes.growth)],
    ['the same, once packed', kilobytes(bytes.packedGrowth)],
  ])
  return `${title}: ${files.toLocaleString('en')} files, 3 changed, medians\n${rows}\n`
}

const { values } = parseArgs({ options: { json: { type: 'boolean' } } })
const load = loadavg()[0]?.toFixed(1)
const linux = linuxTree()
const whole = await measure(linux)
if (values.json) {
  console.log(JSON.stringify(Object.fromEntries(FIGURES.map((name) => [name, ratio(whole, name)]))))
} else {
  console.log(report('Linux 6.1', whole, true))
  console.log(report('Every tenth folder', await measure(tenthOf(linux)), false))
  console.log(`${availableParallelism()} cores; load average at the start: ${load}`)
}
