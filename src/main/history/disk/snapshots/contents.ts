import type { FileDiff, LineCounts } from '../../../../shared/diff.ts'
import { diffContents } from '../../../review/text-diff.ts'
import type { ObjectStore } from '../objects/object-store.ts'
import { databaseDigest } from '../sqlite.ts'
import type { Entry, FileChange } from '../types.ts'
import { fileOf } from './read.ts'

const MAX_COUNTED_BYTES = 8 * 1024 * 1024
const MAX_DIFFED_BYTES = 32 * 1024 * 1024

/** Compares what entries hold. */
export class Contents {
  readonly #objects: ObjectStore
  readonly #digests = new Map<string, string>()

  constructor(objects: ObjectStore) {
    this.#objects = objects
  }

  /** Two images of a database can differ in their header's counters and still hold the same. */
  sameContent(a: Entry, b: Entry): boolean {
    if (a.kind !== b.kind) return false
    return a.oid === b.oid || (a.kind === 'database' && this.#digest(a.oid) === this.#digest(b.oid))
  }

  same(a: Entry | null, b: Entry | null): boolean {
    return a && b ? a.permissions === b.permissions && this.sameContent(a, b) : a === b
  }

  /** Lets a database that isn't in the store be compared. */
  noteDatabase(oid: string, content: Buffer): void {
    this.#digests.set(oid, databaseDigest(content))
  }

  countLines(change: FileChange): LineCounts | null {
    const kinds = [change.before?.kind, change.after?.kind]
    if (!kinds.includes('file') && !kinds.includes('symlink')) return null
    const diff = this.#diff(change, MAX_COUNTED_BYTES)
    return !diff || diff.binary ? null : { added: diff.added, removed: diff.removed }
  }

  diff(change: FileChange): FileDiff {
    const diff = this.#diff(change, MAX_DIFFED_BYTES)
    if (!diff) throw new Error(`${change.path} is too large to compare line by line.`)
    return diff
  }

  #diff({ path, before, after }: FileChange, limit: number): FileDiff | null {
    const [old, fresh] = [before, after].map((entry) => {
      const file = fileOf(entry)
      return file ? this.#objects.read(file.oid) : entry && Buffer.alloc(0)
    })
    const isHuge = [old, fresh].some((side) => side && side.length > limit && !side.includes(0))
    return isHuge ? null : diffContents(path, old ?? null, fresh ?? null)
  }

  #digest(oid: string): string {
    const digest = this.#digests.get(oid) ?? databaseDigest(this.#objects.read(oid))
    this.#digests.set(oid, digest)
    return digest
  }
}
