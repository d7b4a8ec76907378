import { encodeCommit, encodeTree, MODE, type TreeEntry } from '../objects/format.ts'
import type { ObjectStore } from '../objects/object-store.ts'
import type { Folder } from '../scan/model.ts'
import type { Entry, SnapshotId, StoredPath } from '../types.ts'
import { isRunnable, NOTES_BLOB, SUBFOLDER_PREFIX, USUAL, type Notes } from './notes.ts'

type Saved = NonNullable<Folder['saved']>

const byName = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1)
const unlessEmpty = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined)
const unless = (usual: number, value: number): number | undefined =>
  value === usual ? undefined : value

function modeOf({ kind, permissions }: Entry): string {
  if (kind === 'symlink') return MODE.link
  return isRunnable(permissions) ? MODE.runnable : MODE.file
}

function commonest(values: number[], usual: number): number {
  if (values.every((value) => value === usual)) return usual
  const groups = [...Map.groupBy(values, (value) => value)]
  return groups.sort(([a, as], [b, bs]) => bs.length - as.length || a - b)[0]?.[0] ?? usual
}

function notesOn(folder: Folder, absent: StoredPath[]): Notes {
  const files: [string, number][] = []
  const databases: string[] = []
  const leftOut: NonNullable<Notes['leftOut']> = []
  for (const [name, node] of folder.children) {
    if (node.children) continue
    if (node.entry?.kind === 'database') databases.push(name)
    if (node.entry && node.entry.kind !== 'symlink') files.push([name, node.entry.permissions])
    if (node.omitted && node.omitted !== 'passing') {
      leftOut.push([node.isFolder ? `${name}/` : name, node.omitted])
    }
  }
  const all = files.map(([, permissions]) => permissions)
  const plain = commonest(
    all.filter((bits) => !isRunnable(bits)),
    USUAL.plain,
  )
  const runnable = commonest(all.filter(isRunnable), USUAL.runnable)
  return {
    folder: unless(USUAL.folder, folder.permissions),
    plain: unless(USUAL.plain, plain),
    runnable: unless(USUAL.runnable, runnable),
    exceptions: unlessEmpty(
      files.filter(([, bits]) => bits !== plain && bits !== runnable).sort(byName),
    ),
    databases: unlessEmpty(databases.sort()),
    leftOut: unlessEmpty(leftOut.sort(byName)),
    ignored: folder.ignored || undefined,
    rules: folder.layer,
    absent: unlessEmpty(absent),
  }
}

function writeFolder(folder: Folder, objects: ObjectStore, absent: StoredPath[] = []): Saved {
  const files: TreeEntry[] = []
  const notes: TreeEntry[] = []
  let fileCount = 0
  for (const [name, node] of folder.children) {
    if (node.children) {
      const saved = node.saved ?? writeFolder(node, objects)
      fileCount += saved.fileCount
      if (saved.files) files.push({ mode: MODE.tree, name, oid: saved.files })
      if (saved.notes)
        notes.push({ mode: MODE.tree, name: SUBFOLDER_PREFIX + name, oid: saved.notes })
    } else if (node.entry) {
      fileCount++
      files.push({ mode: modeOf(node.entry), name, oid: node.entry.oid })
    }
  }
  const own = JSON.stringify(notesOn(folder, absent))
  // A folder with no files exists only by having notes.
  if (own !== '{}' || files.length === 0) {
    notes.push({ mode: MODE.file, name: NOTES_BLOB, oid: objects.add('blob', Buffer.from(own)) })
  }
  const write = (entries: TreeEntry[]): string | null =>
    entries.length > 0 ? objects.add('tree', encodeTree(entries)) : null
  return (folder.saved = { files: write(files), notes: write(notes), fileCount })
}

/** The commit's tree is the folder, as stock git would show it; its parent's tree is the notes. */
export function writeSnapshot(
  root: Folder,
  absent: StoredPath[],
  objects: ObjectStore,
): { id: SnapshotId; fileCount: number } {
  const { files, notes, fileCount } = writeFolder(root, objects, absent)
  const commit = (tree: string | null, parent: string | null, message: string): string =>
    objects.add(
      'commit',
      encodeCommit(tree ?? objects.add('tree', encodeTree([])), parent, message),
    )
  return { id: commit(files, commit(notes, null, 'Notes'), 'Checkpoint'), fileCount }
}
