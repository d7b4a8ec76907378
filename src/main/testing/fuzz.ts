import { runInNewContext } from 'node:vm'
import fc from 'fast-check'
import { vi } from 'vitest'

const { FUZZ_SEED = '1', FUZZ_RUNS } = process.env
if (!/^\d+$/.test(FUZZ_SEED + (FUZZ_RUNS ?? ''))) {
  throw new Error('FUZZ_SEED and FUZZ_RUNS must be whole numbers.')
}
if (FUZZ_RUNS) vi.setConfig({ testTimeout: 0 })

const optionsFor = (runs: number) => ({
  seed: Number(FUZZ_SEED),
  numRuns: Number(FUZZ_RUNS ?? runs),
  includeErrorInReport: true,
})

/** Checks a property on the same few inputs each time. FUZZ_SEED gives others, and FUZZ_RUNS more. */
export function fuzz<T>(inputs: fc.Arbitrary<T>, runs: number, check: (input: T) => unknown) {
  const property = fc.asyncProperty(inputs, async (input) => void (await check(input)))
  return fc.assert(property, optionsFor(runs))
}

/** Text made of these pieces, which reaches further into a parser than random characters do. */
export const madeOf = (pieces: string[], maxLength = 12) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((some) => some.join(''))

const LONG = 100_000
/** Far above what reading that much text takes, and far below what reading it over and over does. */
const MOST_CPU_MS = 3000

export const stretched = (start: string, unit: string, end = '') =>
  start + unit.repeat(LONG / unit.length) + end

/** Fails if the work runs away. It counts this thread's CPU time, which a busy machine doesn't add to. */
export async function bounded<T>(work: () => T): Promise<Awaited<T>> {
  const before = process.threadCpuUsage()
  // Only a script's time limit can stop a regular expression that never ends.
  const result = await runInNewContext('work()', { work }, { timeout: 100_000 })
  const spent = process.threadCpuUsage(before).user / 1000
  if (spent > MOST_CPU_MS) throw new Error(`It took ${Math.round(spent)} ms of CPU time.`)
  return result
}

/** Looks for backtracking, with 100 kB that repeats a few pieces. A long run makes a tenth as many. */
export function fuzzLong(pieces: string[], runs: number, check: (text: string) => unknown) {
  const parts = fc.tuple(madeOf(pieces, 3), madeOf(pieces, 3).filter(Boolean), madeOf(pieces, 2))
  const property = fc.asyncProperty(fc.noShrink(parts), async (three) => {
    await bounded(() => check(stretched(...three)))
  })
  const options = optionsFor(runs)
  return fc.assert(property, {
    ...options,
    numRuns: FUZZ_RUNS ? Math.ceil(options.numRuns / 10) : runs,
  })
}

/** The bytes, cut at these places. */
export function cutAt(bytes: Buffer, places: number[]) {
  const ends = [...places.map((at) => at % (bytes.length + 1)).sort((a, b) => a - b), bytes.length]
  return ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end))
}
