import type { Stats } from 'node:fs'
import { lstatOrNull, unlessMissing } from '../fs.ts'
import { refuseTooManyFiles } from '../limits.ts'
import { childOf, isGitFolder, onDisk, stagingToken } from '../paths.ts'
import type { StoredPath } from '../types.ts'
import type { Work } from '../work.ts'
import type { CoverageRules } from './coverage-rules.ts'
import { IgnoreRules } from './ignore-rules.ts'
import { listFolder, type Item } from './list-folder.ts'
import { forEachNode, newFolder, NO_ROW } from './model.ts'
import type { Folder, Leaf, Node, Omission } from './model.ts'
import { unreadable } from './read-file.ts'
import { patternsInFile, type Repository } from './repository.ts'
import { isSidecar, ownerOf } from './sidecars.ts'
import { COARSE_TICK_MS, stampOf, type StampTable } from './stamps.ts'
import type { Watcher } from './watcher.ts'

/** A file that has to be read. */
export interface Pending {
  path: StoredPath
  name: string
  parent: Folder
  leaf: Leaf
}

export interface WalkContext {
  folder: string
  table: StampTable
  watcher: Watcher
  coverage: CoverageRules
  fileLimit: number
  /** List every folder, not only the suspect ones. */
  everything: boolean
  work: Work
  isIncluded(path: StoredPath): boolean
  /** Null if the `.git` there is no repository. */
  repositoryAt(path: StoredPath): Promise<Repository | null>
}

interface Scope {
  rules: IgnoreRules
  repository: Repository | null
}

/** One folder while it is being listed. */
interface Visit extends Scope {
  folder: Folder
  before: Map<string, Node>
  suspects: Set<string>
  hasChanged: boolean
}

/** Brings the model up to date with the suspect folders, and collects the files to read. */
export class Walk {
  readonly pending: Pending[] = []
  readonly #context: WalkContext
  #seen = 0

  constructor(context: WalkContext) {
    this.#context = context
  }

  /** False if there is no folder at the path after all. */
  async visit(
    folder: Folder,
    path: StoredPath,
    outer: Scope = { rules: IgnoreRules.none, repository: null },
  ): Promise<boolean> {
    const { table, watcher, work } = this.#context
    await work.step('scanning', this.#seen, null)
    const stat = this.#stat(path)
    if (!stat?.isDirectory()) return false
    const hasChanged = !table.matches(folder.row, stat)
    table.set(folder.row, stampOf(stat))
    watcher.watch(path, hasChanged)
    const items = this.#look(path, listFolder)
    if (!items) return false

    const scope = await this.#enter(folder, path, items, outer)
    const suspects = folder.suspects ?? new Set()
    const visit = { ...scope, folder, before: folder.children, suspects, hasChanged }
    const innerKey = scope.rules.key + String(folder.ignored)
    const sameRules = folder.innerKey === innerKey
    Object.assign(folder, { children: new Map(), suspects: null, saved: null, innerKey })
    folder.outerKey = outer.rules.key
    folder.permissions = stat.mode & 0o7777
    this.#suspectDatabases(visit, path, items)

    for (const [name, item] of items) {
      const entered = this.#place(visit, name, childOf(path, name), item, sameRules)
      if (entered && !(await this.visit(entered, childOf(path, name), scope))) {
        folder.children.delete(name)
        if (visit.before.get(name) !== entered) this.#release(entered, childOf(path, name))
      }
    }
    for (const [name, old] of visit.before) {
      if (!folder.children.has(name)) this.#release(old, childOf(path, name))
    }
    this.#seen += items.size
    return true
  }

  #look<T>(path: StoredPath, look: (path: string | Buffer) => T): T | null {
    try {
      return unlessMissing(() => look(onDisk(this.#context.folder, path)))
    } catch (error) {
      throw unreadable(path, error)
    }
  }

  #stat(path: StoredPath): Stats | null {
    return this.#look(path, lstatOrNull)
  }

  async #enter(
    folder: Folder,
    path: StoredPath,
    items: Map<string, Item>,
    outer: Scope,
  ): Promise<Scope> {
    folder.layer = undefined
    if (folder.ignored) return outer
    const isTop = path === '' || items.has('.git')
    const repository = isTop ? await this.#context.repositoryAt(path) : null
    // Git doesn't follow a .gitignore that is a link.
    const hasRules = items.get('.gitignore')?.isFile()
    const patterns = (hasRules && this.#look(childOf(path, '.gitignore'), patternsInFile)) || []
    if (repository || patterns.length > 0) folder.layer = { base: repository?.base, patterns }
    return {
      rules: outer.rules.enter(path, folder.layer),
      repository: repository ?? outer.repository,
    }
  }

  /** A database changes when its log does, though its own file may not. */
  #suspectDatabases(visit: Visit, path: StoredPath, items: Map<string, Item>): void {
    for (const name of visit.hasChanged
      ? [...items.keys(), ...visit.before.keys()]
      : [...visit.suspects]) {
      const owner = ownerOf(name)
      if (!owner || name.endsWith('-shm') || !items.has(owner)) continue
      const row = visit.before.get(name)?.row ?? NO_ROW
      if (!this.#context.table.matches(row, this.#stat(childOf(path, name))))
        visit.suspects.add(owner)
    }
  }

  /** Gives an item its node. Returns that node if it is a folder that needs a visit. */
  #place(
    visit: Visit,
    name: string,
    path: StoredPath,
    item: Item,
    sameRules: boolean,
  ): Folder | null {
    const { table, everything } = this.#context
    const isFolder = item.isDirectory()
    const old = visit.before.get(name)
    const isKnown = old && sameRules && (old.children !== null || old.isFolder) === isFolder
    let matched = isKnown ? old.matched : null
    // Matching is the slowest part of a first scan, and a tracked file has no need of it.
    const ignored =
      matched !== false &&
      !visit.repository?.tracks(path) &&
      (matched ??= visit.folder.ignored || visit.rules.ignores(path, isFolder))
    const omitted = this.#omission(visit, name, path, item, ignored)
    const isEntered = isFolder && !omitted
    const kept = old && (old.children !== null) === isEntered ? old : undefined
    if (old && !kept) this.#release(old, path)

    const node: Node =
      kept ??
      (isEntered
        ? newFolder(table.add(path))
        : { matched, ignored, row: NO_ROW, children: null, isFolder, entry: null, omitted: null })
    const wasIgnored = node.ignored
    node.matched = matched
    node.ignored = ignored
    visit.folder.children.set(name, node)
    if (!node.children) {
      node.isFolder = isFolder
      if (omitted) this.#omit(node, name, path, omitted)
      else this.#cover({ path, name, parent: visit.folder, leaf: node }, visit)
      return null
    }
    const isSuspect =
      everything ||
      node.suspects !== null ||
      node.outerKey !== visit.rules.key ||
      wasIgnored !== ignored ||
      !sameRules ||
      (visit.hasChanged && !table.matches(node.row, this.#stat(path)))
    return isSuspect ? node : null
  }

  #omission(
    visit: Visit,
    name: string,
    path: StoredPath,
    item: Item,
    ignored: boolean,
  ): Omission | null {
    const { coverage, folder } = this.#context
    if (isGitFolder(name)) return 'repository'
    if (coverage.isExcluded(path)) return 'excluded'
    const owner = item.isFile() ? ownerOf(name) && ownerOf(path) : null
    if (stagingToken(name) || (owner && coverage.isExcludedSidecar(path))) return 'passing'
    const isCovered = (candidate: StoredPath, isFolder: boolean): boolean =>
      this.#context.isIncluded(candidate) ||
      Boolean(visit.repository?.tracksUnder(candidate)) ||
      coverage.isPrecious(candidate, isFolder)
    const isLeft = ignored && !isCovered(path, item.isDirectory())
    // Logs are often ignored while their database is not.
    if (owner && (!isLeft || isCovered(owner, false) || !visit.rules.ignores(owner, false))) {
      if (this.#look(path, () => isSidecar(folder, path, owner))) return 'passing'
    }
    if (isLeft) return 'ignored'
    return item.isFile() || item.isDirectory() || item.isSymbolicLink() ? null : 'special'
  }

  #omit(leaf: Leaf, name: string, path: StoredPath, omitted: Omission): void {
    const { table, coverage } = this.#context
    leaf.entry = null
    leaf.omitted = omitted
    const isLog = omitted === 'passing' && /-(wal|journal)$/.test(name)
    // These aren't saved, but a change in them changes what is.
    if (name === '.gitignore' || (isLog && !coverage.isExcludedSidecar(path))) {
      if (leaf.row === NO_ROW) leaf.row = table.add(path)
      const stat = this.#stat(path)
      // A commit shows only after its log is synced, which can be long after it was written.
      if (stat) table.set(leaf.row, stampOf(stat, COARSE_TICK_MS))
    } else if (leaf.row !== NO_ROW) {
      table.remove(leaf.row)
      leaf.row = NO_ROW
    }
  }

  #cover(file: Pending, visit: Visit): void {
    const { table, fileLimit } = this.#context
    const { leaf, path, name } = file
    if (leaf.row === NO_ROW) leaf.row = table.add(path)
    const isCurrent =
      (leaf.entry !== null || leaf.omitted === 'too-large') &&
      !visit.suspects.has(name) &&
      (!visit.hasChanged || table.matches(leaf.row, this.#stat(path)))
    if (isCurrent) return
    this.pending.push(file)
    refuseTooManyFiles(this.pending.length, fileLimit)
  }

  #release(node: Node, path: StoredPath): void {
    forEachNode(node, path, (gone, gonePath) => {
      if (gone.row !== NO_ROW) this.#context.table.remove(gone.row)
      if (gone.children) this.#context.watcher.unwatch(gonePath)
    })
  }
}
