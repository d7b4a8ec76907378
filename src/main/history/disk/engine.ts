import type { FileDiff, LineCounts } from '../../../shared/diff.ts'
import { hasCode } from '../../../shared/errors.ts'
import { fs, lstatOrNull, removeFile, unlessMissing } from './fs.ts'
import { Git } from './git.ts'
import { MAX_FILES, refuseHomeFolder } from './limits.ts'
import { compact, findLive } from './objects/compact.ts'
import { isOid } from './objects/format.ts'
import { ObjectStore } from './objects/object-store.ts'
import { StoreDir } from './objects/store-dir.ts'
import { withStoreLock } from './objects/store-lock.ts'
import { assertInside, pathInside } from './paths.ts'
import { apply } from './restore/apply.ts'
import type { RestoreContext } from './restore/context.ts'
import { readJournal } from './restore/journal.ts'
import { planRestore } from './restore/plan-restore.ts'
import { planRevert } from './restore/plan-revert.ts'
import { recover } from './restore/recover.ts'
import { CoverageRules } from './scan/coverage-rules.ts'
import { Included, withLinkTargets } from './scan/included.ts'
import { Scanner } from './scan/scanner.ts'
import { changesBetween } from './snapshots/compare.ts'
import { Contents } from './snapshots/contents.ts'
import { StoredSnapshot } from './snapshots/read.ts'
import type * as T from './types.ts'
import { cancelled, Work } from './work.ts'

export interface EngineOptions extends T.FolderStoreOptions {
  workerPath: string
}

/** What is known of the store, for as long as its generation stays the same. */
interface Opened {
  generation: string
  objects: ObjectStore
  contents: Contents
  included: Included
  scanner?: Scanner
}

const realPath = (path: string): string | null => unlessMissing(() => fs.realpathSync.native(path))

function explain(error: unknown, storeDir: string): unknown {
  if (hasCode(error, 'ABORT_ERR') && !(error instanceof Error && error.message.endsWith('.'))) {
    return cancelled()
  }
  if (!hasCode(error, 'ENOSPC', 'EDQUOT', 'SQLITE_FULL')) return error
  const message = `The disk that holds the checkpoints (${storeDir}) is full. Free some space, then try again.`
  return Object.assign(new Error(message, { cause: error }), { code: 'ENOSPC' })
}

/** Does a store's work, on whichever thread it is called. Calls must not overlap. */
export class Engine {
  readonly #options: EngineOptions
  readonly #dir: StoreDir
  readonly #git: Git
  #coverage: T.Coverage = { precious: ['.env*', '*.local', '*.local.*'], exclude: [] }
  #opened: Opened | undefined

  constructor(options: EngineOptions) {
    this.#options = options
    this.#dir = new StoreDir(options.storeDir)
    this.#git = new Git(options.env)
  }

  /** How many files have been read since the stat cache was written. */
  get unremembered(): number {
    return this.#opened?.scanner?.unremembered ?? 0
  }

  setCoverage(coverage: T.Coverage): void {
    this.#coverage = coverage
  }

  save({ include = [], quick, ...work }: T.SaveOptions = {}): Promise<T.Snapshot> {
    return this.#inFolder(async (context) => {
      include.forEach(assertInside)
      const named = withLinkTargets(context.folder, include)
      await context.keepCovering(named)
      return context.save(named, quick ? 'quick' : 'full', new Work(work))
    })
  }

  changes({ before, after, paths }: T.Span): Promise<T.FileChange[]> {
    return this.#inStore(({ objects, contents }) => {
      const open = (id: T.SnapshotId): StoredSnapshot => new StoredSnapshot(objects, id)
      return changesBetween(open(before), open(after), contents, paths)
    })
  }

  holdings(id: T.SnapshotId, paths: T.StoredPath[]): Promise<T.Holding[]> {
    return this.#inStore(({ objects }) => {
      const snapshot = new StoredSnapshot(objects, id)
      return paths.map((path) => snapshot.entry(path) ?? snapshot.leftOut(path)?.reason ?? null)
    })
  }

  countLines(changes: T.FileChange[]): Promise<(LineCounts | null)[]> {
    return this.#inStore(({ contents }) => changes.map((change) => contents.countLines(change)))
  }

  diff(change: T.FileChange): Promise<FileDiff> {
    return this.#inStore(({ contents }) => contents.diff(change))
  }

  planRestore(target: T.SnapshotId, options: T.RestoreOptions = {}): Promise<T.RestorePlan> {
    const { firstCovered = [] } = options
    return this.#inFolder((context) => {
      for (const { path } of firstCovered) assertInside(path)
      return planRestore(context, target, firstCovered, new Work(options))
    })
  }

  planRevert(spans: T.Span[], work?: T.LongWork): Promise<T.RevertPlan> {
    return this.#inFolder((context) => planRevert(context, spans, new Work(work)))
  }

  apply(changes: T.FileChange[], options: T.ApplyOptions): Promise<T.ApplyResult> {
    return this.#inFolder((context) => {
      if (readJournal(this.#dir)) {
        throw new Error('An earlier restore was cut short. Restart Belay to have it put right.')
      }
      return apply(context, changes, options, new Work(options))
    })
  }

  recover(): Promise<T.Recovery | null> {
    return this.#inFolder(async (context) => {
      const journal = readJournal(this.#dir)
      return journal && recover(context, journal, { mayFinish: true })
    })
  }

  compact(keep: T.SnapshotId[]): Promise<void> {
    return this.#inStore(async (opened) => {
      const { objects } = opened
      const journal = readJournal(this.#dir)
      const kept = [...new Set([...keep, journal?.safety ?? ''])].filter(
        (id) => isOid(id) && objects.has(id),
      )
      const live = findLive(objects, kept)
      for (const { after } of journal?.changes ?? []) if (after?.oid) live.set(after.oid, '')
      const folder = realPath(this.#options.folder)
      const scanner = folder ? this.#scanner(opened, folder) : opened.scanner
      opened.generation = await this.#dir.newGeneration()
      scanner?.forgetAllBut(live, opened.generation)
      await compact(objects, kept, live, this.#git)
      await scanner?.remember()
    })
  }

  /** Writes the stat cache, so that the next start need not read every file. */
  async remember(): Promise<void> {
    if (this.unremembered === 0 || this.#dir.generation() !== this.#opened?.generation) return
    await this.#inStore(({ scanner }) => scanner?.remember())
  }

  async close(): Promise<void> {
    try {
      await this.remember()
    } finally {
      await this.#forget()
    }
  }

  async #forget(): Promise<void> {
    const scanner = this.#opened?.scanner
    this.#opened = undefined
    await scanner?.close()
  }

  async #open(): Promise<Opened> {
    if (this.#opened && this.#opened.generation === this.#dir.generation()) {
      this.#opened.objects.findPacks()
      return this.#opened
    }
    await this.#forget()
    let generation = await this.#dir.prepare()
    const objects = new ObjectStore(this.#dir)
    // A disk that loses power can leave files empty. The stat cache must not vouch for those.
    const empty = objects.looseOids().filter((oid) => !lstatOrNull(objects.loosePath(oid))?.size)
    if (empty.length > 0 || objects.packs.some(({ count }) => count === 0)) {
      generation = await this.#dir.newGeneration()
    }
    for (const oid of empty) removeFile(objects.loosePath(oid))
    const included = new Included(this.#dir)
    return (this.#opened = { generation, objects, included, contents: new Contents(objects) })
  }

  async #inStore<R>(run: (opened: Opened) => R | Promise<R>): Promise<R> {
    try {
      return await withStoreLock(this.#dir, async () => run(await this.#open()))
    } catch (error) {
      throw explain(error, this.#dir.root)
    }
  }

  #scanner(opened: Opened, folder: string): Scanner {
    const { workerPath, fileLimit = MAX_FILES } = this.#options
    return (opened.scanner ??= new Scanner({
      ...opened,
      folder,
      git: this.#git,
      workerPath,
      fileLimit,
    }))
  }

  async #inFolder<R>(run: (context: RestoreContext) => Promise<R>): Promise<R> {
    const { storeDir, skip = [], env } = this.#options
    const folder = realPath(this.#options.folder)
    if (!folder) {
      throw new Error(
        `The folder ${this.#options.folder} is gone. Create it again to restore into it, or locate it from one of its threads.`,
      )
    }
    refuseHomeFolder(folder, env)
    if (this.#opened?.scanner && this.#opened.scanner.folder !== folder) await this.#forget()
    return this.#inStore((opened) => {
      const skipped = [storeDir, ...skip].map((path) => pathInside(folder, realPath(path) ?? path))
      const coverage = new CoverageRules(
        this.#coverage,
        skipped.filter((path) => path !== null),
      )
      return run({
        ...opened,
        folder,
        coverage,
        isIgnored: (path) => this.#scanner(opened, folder).isIgnored(path),
        keepCovering: (paths) => opened.included.add(paths),
        save: async (named, scan, work) => {
          const scanner = this.#scanner(opened, folder)
          try {
            return await scanner.save({ coverage, named, quick: scan === 'quick', work })
          } catch (error) {
            // Its model may now name content that never reached the store.
            await this.#forget()
            throw error
          }
        },
      })
    })
  }
}
