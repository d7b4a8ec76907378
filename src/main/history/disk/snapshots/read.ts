import { decodeCommit, decodeTree, isOid, MODE, type TreeEntry } from '../objects/format.ts'
import type { ObjectStore } from '../objects/object-store.ts'
import { childOf, parentOf } from '../paths.ts'
import type { FolderRef, Omission } from '../scan/model.ts'
import { LINK_PERMISSIONS } from '../scan/read-file.ts'
import type { Entry, NotCovered, SnapshotId, StoredPath } from '../types.ts'
import { NOTES_BLOB, SUBFOLDER_PREFIX, USUAL, type Notes } from './notes.ts'

export interface LeftOut {
  /** A folder's path ends with `/`. */
  path: StoredPath
  reason: Exclude<Omission, 'passing'>
}

/** One folder of a snapshot. */
export interface Listing {
  self: Entry
  entries: Map<string, Entry>
  folders: Map<string, FolderRef>
  leftOut: Map<string, LeftOut>
  notes: Notes
}

export const isBare = ({ entries, folders }: Listing): boolean => entries.size + folders.size === 0

/** A folder is nothing as far as content goes. */
export const fileOf = (entry: Entry | null): Entry | null =>
  entry?.kind === 'folder' ? null : entry

const nameOf = (path: StoredPath): string => path.slice(path.lastIndexOf('/') + 1)

function filesIn(tree: TreeEntry[], notes: Notes): Map<string, Entry> {
  const exceptions = new Map(notes.exceptions)
  const databases = new Set(notes.databases)
  const entries = new Map<string, Entry>()
  for (const { mode, name, oid } of tree) {
    if (mode === MODE.link)
      entries.set(name, { kind: 'symlink', oid, permissions: LINK_PERMISSIONS })
    else if (mode !== MODE.tree) {
      const sort = mode === MODE.runnable ? 'runnable' : 'plain'
      const permissions = exceptions.get(name) ?? notes[sort] ?? USUAL[sort]
      entries.set(name, { kind: databases.has(name) ? 'database' : 'file', oid, permissions })
    }
  }
  return entries
}

/** A snapshot, read from the store as far as it is asked about. */
export class StoredSnapshot {
  readonly #objects: ObjectStore
  readonly #root: FolderRef
  readonly #listings = new Map<StoredPath, Listing | null>()

  constructor(objects: ObjectStore, id: SnapshotId) {
    if (!isOid(id) || !objects.has(id)) {
      throw new Error(`The checkpoint ${id.slice(0, 12)} is no longer in the store.`)
    }
    const { tree, parent } = decodeCommit(objects.read(id))
    this.#objects = objects
    this.#root = { files: tree, notes: parent && decodeCommit(objects.read(parent)).tree }
  }

  /** Null unless the snapshot looked into a folder at this path. */
  listing(path: StoredPath): Listing | null {
    let listing = this.#listings.get(path)
    if (listing === undefined) {
      const ref = path ? this.listing(parentOf(path))?.folders.get(nameOf(path)) : this.#root
      listing = ref ? this.#read(ref, path) : null
      this.#listings.set(path, listing)
    }
    return listing
  }

  /** A folder has an entry here whether or not it is empty. */
  entry(path: StoredPath): Entry | null {
    const file = this.listing(parentOf(path))?.entries.get(nameOf(path))
    return file ?? this.listing(path)?.self ?? null
  }

  /** Set if the snapshot can't tell what was at this path. */
  leftOut(path: StoredPath): LeftOut | null {
    const parent = this.listing(parentOf(path))
    return parent ? (parent.leftOut.get(nameOf(path)) ?? null) : this.leftOut(parentOf(path))
  }

  /** Every saved path at or under this one, folders too. */
  pathsUnder(path: StoredPath): StoredPath[] {
    const listing = this.listing(path)
    if (!listing) return this.entry(path) ? [path] : []
    const names = [...listing.entries.keys(), ...listing.folders.keys()]
    return [path, ...names.flatMap((name) => this.pathsUnder(childOf(path, name)))]
  }

  /** Everything left out. What an ignored folder holds is summed up as that folder. */
  notCovered(tree = this.#root.notes, path: StoredPath = ''): NotCovered[] {
    const { notes, subfolders } = this.#readNotes(tree)
    const found = (notes.leftOut ?? []).flatMap(([name, reason]): NotCovered[] => {
      if (reason === 'repository') return []
      return [
        { path: notes.ignored && reason === 'ignored' ? `${path}/` : childOf(path, name), reason },
      ]
    })
    const below = [...subfolders].flatMap(([name, oid]) =>
      this.notCovered(oid, childOf(path, name)),
    )
    return [...found, ...below]
  }

  #tree(oid: string | null): TreeEntry[] {
    return oid ? decodeTree(this.#objects.read(oid)) : []
  }

  #readNotes(tree: string | null): { notes: Notes; subfolders: Map<string, string> } {
    let notes: Notes = {}
    const subfolders = new Map<string, string>()
    for (const { name, oid } of this.#tree(tree)) {
      if (name === NOTES_BLOB) notes = JSON.parse(this.#objects.read(oid).toString()) as Notes
      else subfolders.set(name.slice(SUBFOLDER_PREFIX.length), oid)
    }
    return { notes, subfolders }
  }

  #read(ref: FolderRef, path: StoredPath): Listing {
    const tree = this.#tree(ref.files)
    const { notes, subfolders } = this.#readNotes(ref.notes)
    const folders = new Map<string, FolderRef>()
    for (const [name, oid] of subfolders) folders.set(name, { files: null, notes: oid })
    for (const { mode, name, oid } of tree) {
      if (mode === MODE.tree) folders.set(name, { files: oid, notes: subfolders.get(name) ?? null })
    }
    const leftOut = new Map<string, LeftOut>()
    for (const [name, reason] of notes.leftOut ?? []) {
      leftOut.set(name.replace(/\/$/, ''), { path: childOf(path, name), reason })
    }
    const self: Entry = { kind: 'folder', oid: '', permissions: notes.folder ?? USUAL.folder }
    return { self, entries: filesIn(tree, notes), folders, leftOut, notes }
  }
}
