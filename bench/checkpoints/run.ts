import assert from 'node:assert/strict'
import { appendFileSync, copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { openFolderStore } from '../../src/main/history/disk/index.ts'
import type { FolderStore } from '../../src/main/history/disk/types.ts'
import { childrenBytes, median, timed } from '../measure.ts'
import { CACHE, ENV, git, trackedIn } from './trees.ts'

const FIRST_RUNS = 3
const ROUNDS_PER_RUN = 5

type Timing = 'git' | 'edit' | 'scan' | 'restore' | 'first' | 'reopen'
type Size = 'memory' | 'peakMemory' | 'firstStore' | 'growth' | 'packedGrowth'

export interface Figures {
  files: number
  ms: Record<Timing, number>
  bytes: Record<Size, number>
}

/** One tree, three of its files to change, and the samples taken on it. */
class Trial {
  readonly samples = new Map<Timing | Size, number[]>()
  readonly scratch = mkdtempSync(join(CACHE, 'run-'))
  readonly #folder: string
  readonly #changed: string[]
  #edits = 0
  files = 0

  constructor(folder: string) {
    this.#folder = folder
    const sources = trackedIn(folder).filter((path) => path.endsWith('.c'))
    this.#changed = [0.25, 0.5, 0.9].flatMap((at) => sources[Math.floor(sources.length * at)] ?? [])
    copyFileSync(join(folder, '.git', 'index'), join(this.scratch, 'index'))
    this.#gitSnapshot()
  }

  /** From opening an empty store, through some rounds of work, to opening it again. */
  async run(storeDir: string): Promise<void> {
    const open = (): FolderStore => openFolderStore({ folder: this.#folder, storeDir, env: ENV })
    this.#change()
    let store = open()
    const first = await this.#time('first', () => store.save())
    this.files = first.fileCount
    this.#assertSameAsGit(storeDir, first.id)
    this.#note('peakMemory', childrenBytes('VmHWM'))
    await store.compact(() => [first.id])
    const firstStore = await store.sizeInBytes()
    this.#note('firstStore', firstStore)

    const kept: string[] = []
    for (let round = 0; round < ROUNDS_PER_RUN; round++)
      kept.push(...(await this.#round(store, storeDir)))
    this.#note('memory', childrenBytes('VmRSS'))
    this.#note('growth', ((await store.sizeInBytes()) - firstStore) / kept.length)
    await store.compact(() => [first.id, ...kept])
    this.#note('packedGrowth', ((await store.sizeInBytes()) - firstStore) / kept.length)
    await store.close()

    this.#change()
    store = open()
    await this.#time('reopen', () => store.save())
    await store.close()
  }

  /** Both sides take turns, so that a busy machine slows them alike. Returns the new snapshots. */
  async #round(store: FolderStore, storeDir: string): Promise<string[]> {
    const include = this.#changed
    this.#change()
    await this.#time('git', () => this.#gitSnapshot())
    const before = await store.save({ include, quick: true })

    this.#change()
    const edited = await this.#time('edit', () => store.save({ include, quick: true }))
    const contents = this.#read()
    await this.#time('git', () => this.#gitSnapshot())

    this.#change()
    const scanned = await this.#time('scan', () => store.save())
    this.#assertSameAsGit(storeDir, scanned.id)

    const { changes } = await store.planRestore(edited.id)
    assert.equal(changes.length, include.length)
    const options = { label: 'bench', onSafetySaved: () => undefined }
    const result = await this.#time('restore', () => store.apply(changes, options))
    assert.equal(result.outcome, 'applied')
    assert.deepEqual(this.#read(), contents)
    return [before.id, edited.id, scanned.id]
  }

  #gitSnapshot(): string {
    const env = { GIT_INDEX_FILE: join(this.scratch, 'index') }
    git(this.#folder, ['add', '-A'], env)
    return git(this.#folder, ['write-tree'], env)
  }

  #assertSameAsGit(storeDir: string, id: string): void {
    assert.equal(git(storeDir, ['rev-parse', `${id}^{tree}`]), this.#gitSnapshot())
  }

  #change(): void {
    const line = `/* ${this.scratch.slice(-6)} ${this.#edits++} */\n`
    for (const path of this.#changed) appendFileSync(join(this.#folder, path), line)
  }

  #read(): string[] {
    return this.#changed.map((path) => readFileSync(join(this.#folder, path), 'utf8'))
  }

  #note(name: Timing | Size, value: number): void {
    this.samples.set(name, [...(this.samples.get(name) ?? []), value])
  }

  async #time<T>(name: Timing, run: () => T | Promise<T>): Promise<T> {
    const { ms, value } = await timed(run)
    this.#note(name, ms)
    return value
  }
}

export async function measure(folder: string): Promise<Figures> {
  const trial = new Trial(folder)
  try {
    for (let run = 0; run < FIRST_RUNS; run++) await trial.run(join(trial.scratch, `store-${run}`))
  } finally {
    rmSync(trial.scratch, { recursive: true, force: true })
  }
  const medians = <Name extends Timing | Size>(...names: Name[]): Record<Name, number> =>
    Object.fromEntries(
      names.map((name) => [name, median(trial.samples.get(name) ?? [])]),
    ) as Record<Name, number>
  return {
    files: trial.files,
    ms: medians('git', 'edit', 'scan', 'restore', 'first', 'reopen'),
    bytes: medians('memory', 'peakMemory', 'firstStore', 'growth', 'packedGrowth'),
  }
}
