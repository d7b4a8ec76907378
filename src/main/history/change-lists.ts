import { randomUUID } from 'node:crypto'
import type { ChangedFile, FileList } from '../../shared/history.ts'
import type { FileChange, SnapshotId } from './disk/types.ts'

const KEPT_LISTS = 48

interface ChangeList {
  projectId: string
  changes: FileChange[]
  /** A snapshot that no checkpoint holds, and that the list's diffs need. */
  needs: SnapshotId | undefined
}

export function describeChange({ path, before, after }: FileChange): ChangedFile {
  const change = !before ? 'created' : !after ? 'deleted' : 'modified'
  return { path, kind: (after ?? before)?.kind ?? 'file', change }
}

/** The lists of changed files most lately used by views, which fetch counts and diffs by index. */
export class ChangeLists {
  readonly #lists = new Map<string, ChangeList>()

  keep(projectId: string, changes: FileChange[], needs?: SnapshotId): string {
    const listId = randomUUID()
    this.#lists.set(listId, { projectId, changes, needs })
    for (const old of [...this.#lists.keys()].slice(0, -KEPT_LISTS)) this.#lists.delete(old)
    return listId
  }

  show(projectId: string, changes: FileChange[], needs?: SnapshotId): FileList {
    return { listId: this.keep(projectId, changes, needs), files: changes.map(describeChange) }
  }

  get(listId: string): ChangeList {
    const list = this.#lists.get(listId)
    if (!list) throw new Error('This list is out of date. Close it and open it again.')
    this.#lists.delete(listId)
    this.#lists.set(listId, list)
    return list
  }

  /** Drops the lists that hold a snapshot. Views load theirs again when history changes. */
  release(projectId: string): void {
    for (const [listId, list] of this.#lists) {
      if (list.projectId === projectId && list.needs) this.#lists.delete(listId)
    }
  }

  snapshotsNeeded(projectId: string): SnapshotId[] {
    return [...this.#lists.values()].flatMap((list) =>
      list.projectId === projectId && list.needs ? [list.needs] : [],
    )
  }
}
