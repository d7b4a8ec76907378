import { hash } from 'node:crypto'
import { text } from '../agents/tools/fields.ts'
import { FORMATS } from './logs/describe.ts'
import { sizeOf } from './logs/folders.ts'
import { RecordFile, Rewritten } from './logs/record-file.ts'
import {
  isRecent,
  titleFor,
  type Batch,
  type Cursor,
  type Progress,
  type ReadingSpec,
} from './progress.ts'
import { RowBuilder } from './rows/row-builder.ts'
import type { OwnTurns } from './rows/types.ts'
import type { LogRecord, SessionReader, Source } from './types.ts'

/** Of the log. Its rows take the main thread a few milliseconds to store. */
const BATCH_BYTES = 1024 ** 2
/** Every batch stores every file's cursor, so with many files the batches must be fewer. */
const MORE_PER_FILE = 2048
/** Records that are only replayed cost the main thread nothing. */
const REPLAY_BYTES = 8 * 1024 ** 2

interface OpenSource {
  source: Source
  file: RecordFile
  /** How far it is stored. */
  cursor: Cursor
  idPrefix: string
  records: number
  at: number
  /** The latest time so far, and how many records ago it was reached. */
  latest: number
  sinceLatest: number
}

const markOf = (record: LogRecord): string =>
  text(record, 'uuid') || text(record, 'timestamp') || text(record, 'type')

/**
 * One pass over a session's files, which goes on for as long as they grow. It keeps nothing between
 * runs but the cursors: what lies before them is read again, and gives no rows.
 */
class Pass {
  readonly builder = new RowBuilder()
  readonly reader: SessionReader
  readonly #spec: ReadingSpec
  readonly #cursors: Progress['cursors']
  readonly #open: OpenSource[] = []
  /** The top one is being read. */
  #stack: OpenSource[] = []
  #unknown = 0
  #total = 1
  #caughtUp = false

  constructor(spec: ReadingSpec, cursors: Progress['cursors']) {
    const format = FORMATS.find(({ agentId }) => agentId === spec.log.agentId)
    if (!format) throw new Error(`Logs of "${spec.log.agentId}" can't be read.`)
    this.#spec = spec
    this.#cursors = cursors
    this.reader = format.read(spec.log, spec.home, (event) => this.builder.take(event))
  }

  /** True if it got to the end of every file. */
  readSome(): boolean {
    if (this.#stack.length === 0) this.#stack = this.#open.toReversed()
    this.#openNewSources()
    let budget = BATCH_BYTES + this.#open.length * MORE_PER_FILE
    while (budget > 0) {
      const top = this.#stack.at(-1)
      if (!top) {
        this.builder.drafts.beginRecord(() => `${this.#spec.prefix}end`)
        this.builder.drafts.replaying = false
        this.reader.atEnd()
        if (this.#openNewSources()) continue
        if (!this.#caughtUp) this.builder.reviveRunning()
        return (this.#caughtUp = true)
      }
      const before = top.file.position
      const record = top.file.next()
      if (record === undefined) this.#leave(top)
      else if (record) this.#take(top, record)
      const weight = this.builder.drafts.replaying ? BATCH_BYTES / REPLAY_BYTES : 1
      budget -= (top.file.position - before) * weight
      this.#openNewSources()
    }
    return false
  }

  progress(complete: boolean): Progress {
    const sum = (count: (open: OpenSource) => number): number =>
      this.#open.reduce((total, open) => total + count(open), 0)
    return {
      cursors: this.#cursors,
      complete,
      share: complete ? 1 : Math.min(0.99, sum(({ file }) => file.position) / this.#total),
      title: titleFor((complete && this.reader.title) || this.#spec.log.title),
      lastAt: Object.values(this.#cursors).reduce((last, { at }) => Math.max(last, at), 0),
      actions: this.reader.actions,
      outputTokens: this.builder.outputTokens,
      damagedLines: sum(({ file }) => file.damagedLines),
      unfinishedLines: sum(({ file }) => Number(file.unfinished)),
      unknownRecords: this.#unknown,
    }
  }

  #openNewSources(): boolean {
    const { sources } = this.reader
    if (sources.length === this.#open.length) return false
    const added = sources.slice(this.#open.length).map((source): OpenSource => {
      const { key, path } = source
      const fresh = { path, bytes: 0, records: 0, mark: '', at: 0 }
      const cursor = (this.#cursors[key] ??= fresh)
      const idPrefix = this.#spec.prefix + hash('sha1', key).slice(0, 8)
      this.#total += sizeOf(path) ?? 0
      return {
        source,
        cursor,
        idPrefix,
        file: new RecordFile(path),
        records: 0,
        at: 0,
        latest: 0,
        sinceLatest: 0,
      }
    })
    this.#open.push(...added)
    this.#stack.push(...added.reverse())
    return true
  }

  #leave({ cursor, file }: OpenSource): void {
    this.#stack.pop()
    cursor.path = file.path
    cursor.bytes = file.bytesRead
  }

  #take(open: OpenSource, record: LogRecord): void {
    const { cursor, source } = open
    const { drafts } = this.builder
    const number = ++open.records
    const time = Date.parse(text(record, 'timestamp')) || 0
    open.at = time || open.at
    const isStored = number <= cursor.records
    const differs =
      time > cursor.at || (number === cursor.records && markOf(record) !== cursor.mark)
    if (isStored && differs) {
      // Places in the file no longer say what is new, so times must.
      this.#cursors[source.key] = { ...cursor, records: 0, storedUntil: cursor.at || undefined }
      throw new Rewritten()
    }
    open.sinceLatest = time > open.latest ? 0 : open.sinceLatest + 1
    open.latest = Math.max(open.latest, time)
    // Named by time, ids survive a rewrite, and rise, which keeps the indexes' writes together.
    drafts.beginRecord(() => `${open.idPrefix}-${open.latest.toString(36)}-${open.sinceLatest}`)
    drafts.at = open.at || this.#spec.log.updatedAt
    drafts.replaying = isStored || open.at <= (cursor.storedUntil ?? -1)
    if (!source.take(record)) this.#unknown++
    if (isStored) return
    cursor.records = number
    cursor.mark = markOf(record)
    cursor.at = Math.max(cursor.at, time)
  }
}

/** Gives what a session's log holds beyond what is stored, a batch at a time. */
export class Reading {
  readonly #spec: ReadingSpec
  #stored: Progress | null
  #pass: Pass
  #started = false

  constructor(spec: ReadingSpec) {
    this.#spec = spec
    this.#stored = spec.stored
    this.#pass = new Pass(spec, structuredClone(spec.stored?.cursors ?? {}))
  }

  /** The rows are written into `space`, if they fit. */
  next(own: OwnTurns, space = new ArrayBuffer(0)): Batch {
    const stored = this.#stored
    this.#pass.builder.drafts.beginBatch(space)
    if (stored && !this.#started && this.#isUnchanged(stored)) {
      return { ...this.#pass.builder.flush(), progress: stored }
    }
    this.#started = true
    const pass = this.#pass
    pass.builder.ownSpans = own.spans
    pass.builder.cutTurns.turns = own.cut
    let complete = false
    try {
      complete = pass.readSome()
    } catch (error) {
      if (!(error instanceof Rewritten)) throw error
      this.#pass = new Pass(this.#spec, structuredClone(pass.progress(false).cursors))
    }
    this.#stored = pass.progress(complete)
    return { ...pass.builder.flush(), progress: this.#stored }
  }

  /** A session that is still running may have a new subagent, in a file of its own. */
  #isUnchanged({ complete, cursors, lastAt }: Progress): boolean {
    return (
      complete &&
      !isRecent(lastAt) &&
      this.#pass.reader.sources.every(({ key, path }) => cursors[key]?.path === path) &&
      Object.values(cursors).every(({ path, bytes }) => sizeOf(path) === bytes)
    )
  }
}
