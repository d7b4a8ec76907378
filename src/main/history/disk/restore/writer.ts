import type { Stats } from 'node:fs'
import { codeOf, hasCode, messageOf } from '../../../../shared/errors.ts'
import { createSynced, fs, inGroups, removeFile, syncFolder } from '../fs.ts'
import { ancestorsOf, childOf, parentOf, stagingName } from '../paths.ts'
import { fileOf } from '../snapshots/read.ts'
import { loadDatabase } from '../sqlite.ts'
import type { Entry, FileChange, StoredPath } from '../types.ts'
import type { Work } from '../work.ts'
import type { RestoreContext } from './context.ts'
import type { Journal } from './journal.ts'
import { LiveFolder } from './live-folder.ts'

/** A file no longer holds what was saved of it, so it must not be touched. */
export class ChangedMeanwhile extends Error {
  readonly path: StoredPath

  constructor(path: StoredPath) {
    super(`${path} was changed by something else meanwhile.`)
    this.path = path
  }
}

const CAUSES: Record<string, string> = {
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
}

async function writing<T>(path: StoredPath, write: () => T | Promise<T>): Promise<T> {
  try {
    return await write()
  } catch (cause) {
    if (cause instanceof ChangedMeanwhile) throw cause
    const why = CAUSES[codeOf(cause) ?? ''] ?? messageOf(cause).replace(/\.$/, '')
    throw new Error(`${path} can't be written: ${why}.`, { cause })
  }
}

/** Names that are one and the same on a disk that is blind to case or accents' encoding. */
const folded = (path: StoredPath): string => path.normalize().toLowerCase()

const isDatabasePair = ({ before, after }: FileChange): boolean =>
  before?.kind === 'database' && after?.kind === 'database'

/** Whether the file stays where it is: a database always, any other if only its bits change. */
const isInPlace = (change: FileChange): boolean =>
  isDatabasePair(change) ||
  (change.before?.kind === change.after?.kind && change.before?.oid === change.after?.oid)

function keepOwner(fd: number, old: Stats | null): void {
  const made = fs.fstatSync(fd)
  if (!old?.isFile() || (old.uid === made.uid && old.gid === made.gid)) return
  try {
    fs.fchownSync(fd, old.uid, old.gid)
  } catch (error) {
    // Only root may give a file away; an editor's save has the same effect.
    if (!hasCode(error, 'EPERM', 'EINVAL')) throw error
  }
}

/** Carries out changes so that every path holds its old or its new content at every moment. */
export class Writer {
  readonly #context: RestoreContext
  readonly #journal: Journal
  readonly #changes: FileChange[]
  readonly #live: LiveFolder
  readonly #staged = new Map<StoredPath, StoredPath>()
  readonly #removed = new Set<StoredPath>()

  constructor(context: RestoreContext, journal: Journal, changes: FileChange[]) {
    this.#context = context
    this.#journal = journal
    this.#changes = changes
    this.#live = new LiveFolder(context)
  }

  /** Everything is written out first, so a full disk or a cancel finds nothing replaced yet. */
  async run(work: Work): Promise<void> {
    const files = this.#changes.filter(({ after }) => fileOf(after))
    await inGroups(files, async (change, index) => {
      await work.step('writing', index, files.length * 2)
      if (!isInPlace(change)) await writing(change.path, () => this.#stage(change, index))
    })
    work.throwIfCancelled()
    const rest = work.uncancellable()

    const removals = this.#changes.filter(({ before, after }) => fileOf(before) && !fileOf(after))
    for (const change of removals.filter(this.#isInTheWay())) await this.#remove(change)
    for (const [index, change] of files.entries()) {
      await rest.step('writing', files.length + index, files.length * 2)
      await writing(change.path, () =>
        isInPlace(change) ? this.#update(change) : this.#put(change),
      )
    }
    for (const change of removals) if (!this.#removed.has(change.path)) await this.#remove(change)
    await this.#settleFolders()
  }

  #isInTheWay(): (change: FileChange) => boolean {
    const written = this.#changes.filter(({ after }) => after).map(({ path }) => folded(path))
    const taken = new Set(written.flatMap((path) => [path, ...ancestorsOf(path)]))
    const files = new Set([...this.#staged.keys()].map(folded))
    return ({ path }) =>
      taken.has(folded(path)) || ancestorsOf(folded(path)).some((above) => files.has(above))
  }

  async #stage({ path, after }: FileChange, index: number): Promise<void> {
    if (!after) return
    const content = this.#context.objects.read(after.oid)
    const folder = this.#live.foldersAbove(path).at(-1) ?? ''
    const temp = childOf(folder, stagingName(this.#journal.token, index))
    this.#staged.set(path, temp)
    if (after.kind === 'symlink') return fs.symlinkSync(content, this.#live.at(temp))
    await createSynced(this.#live.at(temp), content, (fd) => {
      keepOwner(fd, this.#live.stat(path))
      fs.fchmodSync(fd, after.permissions)
    })
  }

  /** The last look before a path is touched. Returns what is there. */
  async #expect(path: StoredPath, expected: Entry | null): Promise<Entry | null> {
    const { entry, content } = await this.#live.read(path)
    if (this.#context.contents.same(fileOf(entry), fileOf(expected))) return entry
    if (entry?.kind !== 'database' || expected?.kind !== 'database' || !content) {
      throw new ChangedMeanwhile(path)
    }
    // A running app never stops writing, so its newest rows are kept and the work goes on.
    await this.#live.setAside(path, content, this.#journal.safety)
    return entry
  }

  async #remove({ path, before }: FileChange): Promise<void> {
    await writing(path, async () => {
      await this.#expect(path, before)
      const sidecars = before?.kind === 'database' ? this.#live.sidecarsOf(path) : []
      for (const file of [path, ...sidecars]) removeFile(this.#live.at(file))
    })
    this.#removed.add(path)
  }

  async #put(change: FileChange): Promise<void> {
    const { path, before, after } = change
    if (before?.kind === 'database') await this.#remove(change)
    this.#live.makeFolder(parentOf(path))
    if (after?.kind === 'database') await this.#live.clearSidecars(path, this.#journal.safety)
    const found = await this.#expect(path, this.#removed.has(path) ? null : before)
    if (found?.kind === 'folder') this.#live.removeFolders(path)
    fs.renameSync(this.#live.at(this.#staged.get(path) ?? ''), this.#live.at(path))
  }

  async #update({ path, before, after }: FileChange): Promise<void> {
    const { folder, objects, contents } = this.#context
    const found = await this.#expect(path, before)
    if (!found || !after) return
    if (!contents.sameContent(found, after)) {
      await loadDatabase(`${folder}/${path}`, objects.read(after.oid), objects.dir)
    }
    if (found.permissions !== after.permissions)
      fs.chmodSync(this.#live.at(path), after.permissions)
  }

  async #settleFolders(): Promise<void> {
    const live = this.#live
    const folders = this.#changes.filter(({ after }) => after?.kind === 'folder')
    for (const { path } of folders) await writing(path, () => live.makeFolder(path))
    const kept = new Set(folders.map(({ path }) => path))
    for (const { path } of this.#changes.filter(({ after }) => !after).toReversed()) {
      for (let part = path; part && !kept.has(part); part = parentOf(part)) {
        if (!(await writing(part, () => live.removeIfEmpty(part)))) break
      }
    }
    const touched = new Set(this.#changes.flatMap(({ path }) => live.foldersAbove(path)))
    await inGroups(touched, (path) => syncFolder(live.at(path)))
    // Last and innermost first, since the bits may shut us out.
    for (const { path, after } of folders.toReversed()) {
      if (!after || ((live.stat(path)?.mode ?? 0) & 0o7777) === after.permissions) continue
      await writing(path, () => fs.chmodSync(live.at(path), after.permissions))
    }
  }
}
