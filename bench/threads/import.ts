import { execFile } from 'node:child_process'
import { closeSync, mkdtempSync, openSync, readSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { median, timed } from '../measure.ts'
import type { Alone } from './import-alone.ts'
import { writeTranscript, type TranscriptOptions, type Written } from './transcript.ts'

const MB = 1_000_000

/** The baseline: what any importer has to do. Returns how many records there are. */
function splitAndParse(path: string): number {
  const file = openSync(path, 'r')
  const chunk = Buffer.allocUnsafe(1024 ** 2)
  let [rest, records] = [Buffer.alloc(0), 0]
  for (let length = readSync(file, chunk); length > 0; length = readSync(file, chunk)) {
    const bytes = Buffer.concat([rest, chunk.subarray(0, length)])
    let start = 0
    for (let end = bytes.indexOf(10); end >= 0; end = bytes.indexOf(10, (start = end + 1))) {
      if (JSON.parse(bytes.toString('utf8', start, end))) records++
    }
    rest = bytes.subarray(start)
  }
  closeSync(file)
  return records
}

async function withTranscript<Value>(
  options: TranscriptOptions,
  use: (path: string, written: Written) => Promise<Value>,
): Promise<Value> {
  const folder = mkdtempSync(join(tmpdir(), 'belay-bench-'))
  try {
    const path = join(folder, 'session.jsonl')
    return await use(path, writeTranscript(path, options))
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

/** Imports into an empty data folder. `ms` runs until all is stored; the counts are the import's own. */
export type Importing = (path: string) => Promise<{ ms: number } & Omit<Written, 'bytes'>>

/** In a process that holds an engine and nothing else, as `belay import` starts. */
async function importAlone(path: string): Promise<Alone> {
  const args = ['--import', join(import.meta.dirname, '..', 'module-path.ts')]
  const script = join(import.meta.dirname, 'import-alone.ts')
  const { stdout } = await promisify(execFile)(process.execPath, [...args, script, path])
  return JSON.parse(stdout) as Alone
}

function check({ actions, outputTokens }: Omit<Written, 'bytes'>, written: Written): void {
  if (actions === written.actions && outputTokens === written.outputTokens) return
  throw new Error(`The import counted ${actions} actions of ${written.actions}, or wrong tokens.`)
}

/** The `import` figure: medians of runs that take turns with their baseline. */
export function importRatio(
  importing: Importing = importAlone,
  { bytes = 200 * MB, runs = 3 } = {},
): Promise<{ ratio: number; importMs: number; parseMs: number }> {
  return withTranscript({ bytes }, async (path, written) => {
    const [parses, imports]: [number[], number[]] = [[], []]
    for (let run = 0; run < runs; run++) {
      parses.push((await timed(() => splitAndParse(path))).ms)
      const result = await importing(path)
      check(result, written)
      imports.push(result.ms)
    }
    const [importMs, parseMs] = [median(imports), median(parses)]
    return { ratio: importMs / parseMs, importMs, parseMs }
  })
}

/** With `peakBytes`, the most memory that the engine's process held, workers and all. */
export function importPeakMemory({
  bytes = 600 * MB,
  longLineBytes = 20 * MB,
} = {}): Promise<Alone> {
  return withTranscript({ bytes, longLineBytes }, async (path, written) => {
    const result = await importAlone(path)
    check(result, written)
    return result
  })
}
