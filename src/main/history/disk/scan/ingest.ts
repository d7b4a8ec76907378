import { lstatOrNull } from '../fs.ts'
import { MAX_FILE_BYTES, refuseToFillDisk } from '../limits.ts'
import type { ObjectStore } from '../objects/object-store.ts'
import { PACK_BYTES } from '../objects/pack-writer.ts'
import { onDisk } from '../paths.ts'
import type { Work } from '../work.ts'
import type { BlobCopier } from './blob-copier.ts'
import type { Pool } from './pool.ts'
import {
  entryOf,
  readFile,
  readWholeFile,
  tooLarge,
  unreadable,
  type Reading,
} from './read-file.ts'
import type { StampTable } from './stamps.ts'
import type { Pending } from './walk.ts'

/** Up to this much is read on the spot; more goes to the workers, and into packs. */
const FEW_FILES = 500
const FEW_BYTES = 16 * 1024 * 1024
const FILES_PER_JOB = { hash: 500, pack: 4000 }

export interface IngestContext {
  folder: string
  table: StampTable
  objects: ObjectStore
  pool: Pool
  copier: BlobCopier
  work: Work
}

type Sized = Pending & { size: number }

const bytesIn = (files: Sized[]): number => files.reduce((sum, { size }) => sum + size, 0)

function intoJobs(files: Sized[], filesPerJob: number): Sized[][] {
  const jobs: Sized[][] = []
  let bytes = 0
  for (const file of files) {
    const last = jobs.at(-1)
    if (last && last.length < filesPerJob && (bytes += file.size) <= PACK_BYTES) last.push(file)
    else {
      jobs.push([file])
      bytes = file.size
    }
  }
  return jobs
}

/** Reads the files that a walk found, and gets their content into the store. */
export class Ingest {
  readonly #context: IngestContext

  constructor(context: IngestContext) {
    this.#context = context
  }

  async run(pending: Pending[]): Promise<void> {
    const { folder, objects, work } = this.#context
    if (pending.length > FEW_FILES) this.#context.pool.start()
    const files = await this.#measure(pending)
    if (files.length > FEW_FILES || bytesIn(files) > FEW_BYTES) await this.#readInBulk(files)
    else {
      for (const [done, file] of files.entries()) {
        await work.step('saving', done, files.length)
        const { reading, content } = readFile(folder, file.path)
        if (reading.oid) objects.add('blob', content, reading.oid)
        this.#record(file, reading)
      }
    }
    await this.#context.copier.finished(work.signal)
    // Last, and one by one: closing a file anywhere in the process would drop SQLite's locks on it.
    for (const file of files.filter(({ leaf }) => leaf.entry?.kind === 'database')) {
      await work.step('saving', files.length, files.length)
      const { reading, content } = await readWholeFile(folder, file.path, objects.dir)
      if (reading.oid) objects.add('blob', content, reading.oid)
      this.#record(file, reading)
      if (content.length > FEW_BYTES) await objects.flush()
    }
  }

  /** Settles the files that must not even be opened. */
  async #measure(pending: Pending[]): Promise<Sized[]> {
    const { folder, work } = this.#context
    const files: Sized[] = []
    for (const [done, file] of pending.entries()) {
      if (done % 1000 === 999) await work.step('scanning', done, pending.length)
      try {
        const stat = lstatOrNull(onDisk(folder, file.path))
        if (stat && stat.size > MAX_FILE_BYTES) this.#record(file, tooLarge(stat).reading)
        else files.push(Object.assign(file, { size: stat?.size ?? 0 }))
      } catch (error) {
        throw unreadable(file.path, error)
      }
    }
    return files
  }

  #record({ parent, name, leaf }: Pending, reading: Reading): void {
    const { table } = this.#context
    leaf.entry = entryOf(reading)
    leaf.omitted = reading.kind === 'too-large' ? 'too-large' : null
    if (reading.stamp) table.set(leaf.row, reading.stamp)
    else if (parent.children.delete(name)) table.remove(leaf.row)
  }

  async #readInBulk(files: Sized[]): Promise<void> {
    const { objects, copier, work } = this.#context
    const unseen = files.filter(({ leaf }) => !leaf.entry)
    refuseToFillDisk(objects.dir.root, bytesIn(unseen))
    await this.#inWorkers('hash', files)
    await copier.finished(work.signal)
    // A file that changes between the two reads can leave its twin's content still unsaved.
    for (let missing = this.#unsaved(files); missing.length > 0; missing = this.#unsaved(missing)) {
      const distinct = [...new Map(missing.map((file) => [file.leaf.entry?.oid, file])).values()]
      refuseToFillDisk(objects.dir.root, bytesIn(distinct))
      await this.#inWorkers('pack', distinct)
    }
  }

  #unsaved(files: Sized[]): Sized[] {
    const { objects } = this.#context
    objects.findPacks()
    return files.filter(({ leaf }) => leaf.entry?.oid && !objects.has(leaf.entry.oid))
  }

  async #inWorkers(method: 'hash' | 'pack', files: Sized[]): Promise<void> {
    const { pool, work } = this.#context
    let done = 0
    await pool.share(intoJobs(files, FILES_PER_JOB[method]), async (worker, job) => {
      await work.step('saving', done, files.length)
      const readings = await worker.call(
        method,
        job.map(({ path }) => path),
      )
      job.forEach((file, index) => readings[index] && this.#record(file, readings[index]))
      done += job.length
    })
  }
}
