// Usage: bench.mjs threads [FIGURE...] [--json]. docs/performance.md has the method.
import { availableParallelism, loadavg } from 'node:os'
import { parseArgs } from 'node:util'
import { table } from '../measure.ts'
import { find, idleCpu, importing, memory, opening, start } from './figures.ts'
import { importPeakMemory } from './import.ts'
import type { Figure } from './rig.ts'
import { seeded } from './seed.ts'
import { eightStreams, SPECIAL_SHAPES, stream } from './streaming.ts'

const MB = 1_000_000

/** A `scale` of 1 is the full size. With `few`, it takes fewer samples. */
type Measure = (scale: number, few?: boolean) => Promise<Figure>

const FIGURES: Record<string, [target: number, measure: Measure]> = {
  start: [1.5, async (scale, few) => start(await seeded(scale), few ? 3 : 9)],
  open: [1.3, async (scale, few) => opening(await seeded(scale), few ? 3 : 9)],
  memory: [1.7, async (scale) => memory(await seeded(scale))],
  stream: [
    1.5,
    async (scale, few) =>
      stream(await seeded(scale), { length: 200_000 * scale, samples: few ? 2 : 5 }),
  ],
  find: [2, async (scale, few) => find(await seeded(scale), few ? 3 : 5)],
  import: [5, (scale, few) => importing(200 * MB * scale, few ? 1 : 3)],
}

const measured = new Map<string, Figure>()
async function atFullSize(name: string, measure: Measure): Promise<Figure> {
  const figure = measured.get(name) ?? (await measure(1))
  measured.set(name, figure)
  return figure
}

const ratioOf = ({ value, baseline }: Figure): number => Number((value / baseline).toFixed(3))
const amount = (value: number, unit: string): string =>
  `${value.toFixed(value < 20 ? 2 : 0)} ${unit}`
const verdict = (met: boolean): string => (met ? 'met' : 'MISSED')
const sides = (figure: Figure): string =>
  `${ratioOf(figure)} (${amount(figure.value, figure.unit)} / ${amount(figure.baseline, figure.unit)})`

const REPORTS: Record<string, () => Promise<string>> = {
  async eight() {
    const { frameMs, keyMs, usualKeyMs } = await eightStreams(await seeded(1))
    return `95th percentiles: a frame ${amount(frameMs, 'ms')}, a key ${amount(keyMs, 'ms')} (median ${amount(usualKeyMs, 'ms')}). One frame is 16.7 ms.`
  },
  async idle() {
    const { own, empty } = await idleCpu(await seeded(1))
    return `${(own * 100).toFixed(1)}% of a core; the empty window ${(empty * 100).toFixed(1)}%.`
  },
  async peak() {
    const peak = (await importPeakMemory()).peakBytes / MB
    return `${amount(peak, 'MB')} importing 600 MB, under 400 MB: ${verdict(peak < 400)}`
  },
  async growth() {
    const rows = []
    for (const [name, [, measure]] of Object.entries(FIGURES)) {
      const [tenth, { value, unit }] = [await measure(0.1, true), await atFullSize(name, measure)]
      const times = value / tenth.value
      rows.push([
        name,
        amount(tenth.value, unit),
        amount(value, unit),
        `×${times.toFixed(1)}`,
        verdict(times <= 10),
      ])
    }
    return `from a tenth of the size to all of it, at most ×10\n${table(rows)}`
  },
  async shapes() {
    const rows = []
    for (const shape of SPECIAL_SHAPES) {
      rows.push([shape, sides(await stream(await seeded(1), { shape, samples: 2 }))])
    }
    return `stream, for replies of special shapes\n${table(rows)}`
  },
}

const { values, positionals } = parseArgs({
  options: { json: { type: 'boolean' } },
  allowPositionals: true,
})
const known = [...Object.keys(FIGURES), ...(values.json ? [] : Object.keys(REPORTS))]
const unknown = positionals.find((name) => !known.includes(name))
if (unknown !== undefined) {
  console.error(`There is no figure "${unknown}". Choose from: ${known.join(', ')}.`)
  process.exit(2)
}
const isWanted = (name: string): boolean =>
  positionals.length > 0 ? positionals.includes(name) : name !== 'shapes'

const load = loadavg()[0]?.toFixed(1)
for (const [name, [target, measure]] of Object.entries(FIGURES)) {
  if (!isWanted(name)) continue
  const figure = await atFullSize(name, measure)
  if (values.json) continue
  console.log(`${name}: ${sides(figure)}, at most ${target}: ${verdict(ratioOf(figure) <= target)}`)
  for (const note of figure.notes ?? []) console.log(`  ${note}`)
}
if (values.json) {
  console.log(
    JSON.stringify(Object.fromEntries([...measured].map(([name, all]) => [name, ratioOf(all)]))),
  )
} else {
  for (const [name, report] of Object.entries(REPORTS)) {
    if (isWanted(name)) console.log(`${name}: ${await report()}`)
  }
  console.log(`${availableParallelism()} cores; load average at the start: ${load}`)
}
