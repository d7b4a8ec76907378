import type { Entry, NotCovered, StoredPath } from '../types.ts'
import type { RuleLayer } from './ignore-rules.ts'

/** Why something isn't saved. A `passing` file, such as a database's log, isn't even noted. */
export type Omission = NotCovered['reason'] | 'repository' | 'passing'

export const NO_ROW = -1

interface Judged {
  /** The ignore rules' verdict, kept for as long as they stay the same. Null if never asked. */
  matched: boolean | null
  /** Matched and not tracked. It may be covered all the same. */
  ignored: boolean
  row: number
}

/** A file, or a folder that isn't looked into. */
export interface Leaf extends Judged {
  children: null
  isFolder: boolean
  entry: Entry | null
  omitted: Omission | null
}

/** The two trees that hold a folder in a snapshot; null where one would be empty. */
export interface FolderRef {
  files: string | null
  notes: string | null
}

export interface Folder extends Judged {
  children: Map<string, Node>
  permissions: number
  layer: RuleLayer | undefined
  /** The keys of the rules that it was last listed under, without and with its own layer. */
  outerKey: string
  innerKey: string
  /** Names to look at again. Null while nothing in it or below is suspect. */
  suspects: Set<string> | null
  /** Null once it has been listed again. */
  saved: (FolderRef & { fileCount: number }) | null
}

/** The folder as last seen. It is plain data, so that it can be written to disk as it is. */
export type Node = Leaf | Folder

export const newFolder = (row: number): Folder => ({
  matched: false,
  ignored: false,
  row,
  children: new Map(),
  permissions: 0,
  layer: undefined,
  outerKey: '',
  innerKey: '',
  suspects: new Set(),
  saved: null,
})

export function findNode(root: Folder, path: StoredPath): Node | undefined {
  let node: Node | undefined = root
  for (const name of path.split('/')) node = node?.children?.get(name)
  return node
}

/** Has the next walk look at a path, and at every folder on the way to it. */
export function suspect(root: Folder, path: StoredPath): void {
  let node: Node | undefined = root
  for (const name of path.split('/')) {
    if (!node?.children) return
    node.suspects ??= new Set()
    node.suspects.add(name)
    node = node.children.get(name)
  }
  if (node?.children) node.suspects ??= new Set()
}

export function forEachNode(
  node: Node,
  path: StoredPath,
  visit: (node: Node, path: StoredPath) => void,
): void {
  visit(node, path)
  node.children?.forEach((child, name) =>
    forEachNode(child, path ? `${path}/${name}` : name, visit),
  )
}
