import { homedir } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import { fs, statOrNull } from '../fs.ts'
import type { Git } from '../git.ts'
import { refuseTooManyFiles } from '../limits.ts'
import type { ObjectStore } from '../objects/object-store.ts'
import { writeSnapshot } from '../snapshots/write.ts'
import type { Entry, Snapshot, StoredPath } from '../types.ts'
import type { Work } from '../work.ts'
import { BlobCopier } from './blob-copier.ts'
import type { CoverageRules } from './coverage-rules.ts'
import type { Included } from './included.ts'
import { Ingest } from './ingest.ts'
import { findNode, forEachNode, newFolder, suspect, type Folder } from './model.ts'
import { PathSet } from './path-set.ts'
import { Pool } from './pool.ts'
import { Repository } from './repository.ts'
import { DISTRUSTED, StampTable } from './stamps.ts'
import { readStatCache, writeStatCache } from './stat-cache.ts'
import { Walk } from './walk.ts'
import { Watcher } from './watcher.ts'

/** ext, XFS, Btrfs, tmpfs, overlay, ZFS and F2FS. */
const LOCAL_FILE_SYSTEMS = [
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010,
]

/** Whether a folder's times are sure to change with its listing, as they aren't on FAT or a share. */
function hasReliableTimes(folder: string): boolean {
  if (process.platform === 'linux') return LOCAL_FILE_SYSTEMS.includes(fs.statfsSync(folder).type)
  return fs.statSync(folder).dev === statOrNull(homedir())?.dev
}

export interface ScannerOptions {
  folder: string
  objects: ObjectStore
  generation: string
  included: Included
  git: Git
  workerPath: string
  fileLimit: number
}

export interface ScanRequest {
  coverage: CoverageRules
  /** Read again and covered in this snapshot, whatever the stat cache and ignore rules say. */
  named: StoredPath[]
  quick: boolean
  work: Work
}

/** Keeps a model of the folder and turns it into snapshots. After a failed save, start a new one. */
export class Scanner {
  readonly folder: string
  /** How many files have been read since the stat cache was last written. */
  unremembered = 0
  readonly #options: ScannerOptions
  readonly #table = new StampTable()
  readonly #root: Folder
  readonly #watcher: Watcher
  readonly #pool: Pool
  readonly #copier: BlobCopier
  readonly #repositories = new Map<StoredPath, Repository>()
  #generation: string
  #isFirstSave: boolean
  #coverageKey: string | null = null
  #named = new PathSet()
  /** A file that changes just as it becomes ignored is covered once more, so that the change is seen. */
  #leaving = new PathSet()

  constructor(options: ScannerOptions) {
    const { folder, objects, workerPath } = options
    this.folder = folder
    this.#options = options
    this.#generation = options.generation
    this.#watcher = new Watcher(folder)
    this.#pool = new Pool(workerPath, folder, objects.dir.root)
    this.#copier = new BlobCopier(objects.dir, options.git, options.fileLimit)
    this.#root =
      readStatCache(objects.dir, this.#owner(), this.#table) ?? newFolder(this.#table.add(''))
    this.#isFirstSave = objects.packs.length === 0 && this.#root.children.size === 0
  }

  async save({ coverage, named, quick, work }: ScanRequest): Promise<Snapshot> {
    const { folder, objects, fileLimit } = this.#options
    const hints = await this.#watcher.takeHints()
    const isNewCoverage = coverage.key !== this.#coverageKey
    const isFull = !quick || !hints || isNewCoverage
    const suspects = isFull ? await this.#sweep(work) : hints
    for (const path of [...suspects, ...named, ...(await this.#refreshRepositories())]) {
      suspect(this.#root, path)
    }
    // What was covered for the last save only may no longer be.
    for (const path of [...this.#named.paths, ...this.#leaving.paths]) {
      if (this.isIgnored(path)) suspect(this.#root, path)
    }
    this.#named = new PathSet(named)
    this.#coverageKey = coverage.key

    const earlier = this.#coveredEntries([...suspects])
    this.#leaving = new PathSet([...earlier.keys()])
    await this.#update(coverage, isNewCoverage || (isFull && !hasReliableTimes(folder)), work)
    const unchanged = new Set(
      [...earlier].flatMap(([path, entry]) => {
        const node = findNode(this.#root, path)
        const isSame = node?.ignored && !node.children && isDeepStrictEqual(node.entry, entry)
        return isSame ? path : []
      }),
    )
    if (unchanged.size > 0) {
      this.#leaving = new PathSet(this.#leaving.paths.filter((path) => !unchanged.has(path)))
      for (const path of unchanged) suspect(this.#root, path)
      await this.#update(coverage, false, work)
    }

    const absent = this.#named.paths.filter((path) => !findNode(this.#root, path))
    const { id, fileCount } = writeSnapshot(this.#root, absent, objects)
    refuseTooManyFiles(fileCount, fileLimit)
    work.throwIfCancelled()
    await objects.holdSnapshot(id)
    return { id, fileCount, head: (await this.#repositories.get('')?.head()) ?? null }
  }

  /** As of the last save, whether git would ignore something that is there. */
  isIgnored(path: StoredPath): boolean {
    return findNode(this.#root, path)?.ignored ?? false
  }

  /** After a compaction: whatever refers to an object that is gone has to be saved afresh. */
  forgetAllBut(live: { has(oid: string): boolean }, generation: string): void {
    this.#generation = generation
    forEachNode(this.#root, '', (node, path) => {
      const oids = node.children ? [node.saved?.files, node.saved?.notes] : [node.entry?.oid]
      if (oids.every((oid) => !oid || live.has(oid))) return
      if (node.children) node.saved = null
      else node.entry = null
      this.#table.set(node.row, DISTRUSTED)
      suspect(this.#root, path)
    })
  }

  async remember(): Promise<void> {
    await writeStatCache(this.#options.objects.dir, this.#owner(), this.#root, this.#table)
    this.unremembered = 0
  }

  async close(): Promise<void> {
    this.#watcher.close()
    await Promise.all([this.#pool.close(), this.#copier.stop()])
  }

  /** Brings the model up to date with the suspect paths. */
  async #update(coverage: CoverageRules, everything: boolean, work: Work): Promise<void> {
    const { folder, included } = this.#options
    const context = { ...this.#options, table: this.#table, work }
    const walk = new Walk({
      ...{ ...context, coverage, everything, watcher: this.#watcher },
      isIncluded: (path) => [this.#named, this.#leaving, included].some((set) => set.reaches(path)),
      repositoryAt: (path) => this.#repositoryAt(path),
    })
    if (!(await walk.visit(this.#root, ''))) throw new Error(`The folder ${folder} is gone.`)
    await new Ingest({ ...context, pool: this.#pool, copier: this.#copier }).run(walk.pending)
    this.#isFirstSave = false
    this.unremembered += walk.pending.length
  }

  /** What the last save held of these paths, where they were files and not ignored. */
  #coveredEntries(paths: StoredPath[]): Map<StoredPath, Entry> {
    return new Map(
      paths.flatMap((path) => {
        const node = findNode(this.#root, path)
        return node && !node.children && node.entry && !node.ignored ? [[path, node.entry]] : []
      }),
    )
  }

  #owner(): string {
    return `${this.#generation} ${this.#options.folder}`
  }

  async #sweep(work: Work): Promise<StoredPath[]> {
    await work.step('scanning', 0, null)
    const rows = await this.#pool.sweep(this.#table)
    return rows.map((row) => this.#table.paths[row] ?? '')
  }

  /** Paths whose coverage may have changed. A covered file that isn't ignored stays as it is. */
  async #refreshRepositories(): Promise<StoredPath[]> {
    const changed: StoredPath[][] = []
    for (const [path, repository] of this.#repositories) {
      changed.push(await repository.refresh())
      if (path && !repository.exists) this.#repositories.delete(path)
    }
    return changed.flat().filter((path) => {
      const node = findNode(this.#root, path)
      return !node || node.matched !== false || node.children
    })
  }

  async #repositoryAt(path: StoredPath): Promise<Repository | null> {
    const known = this.#repositories.get(path)
    if (known) return known
    const repository = new Repository(this.#options.folder, path, this.#options.git)
    await repository.refresh()
    if (path && !repository.exists) return null
    this.#repositories.set(path, repository)
    if (this.#isFirstSave) this.#copier.copyFrom(repository)
    return repository
  }
}
