import type { FileChange, Span } from './types.ts'

/** A few megabytes. */
const MOST_KEPT = 30_000

/**
 * What lies between two snapshots never changes, and each restore preview asks for that of every
 * action since its checkpoint.
 */
export class KnownChanges {
  readonly #known = new Map<string, FileChange[]>()
  #size = 0

  async of(span: Span, find: () => Promise<FileChange[]>): Promise<FileChange[]> {
    const key = JSON.stringify([span.before, span.after, span.paths])
    const changes = this.#known.get(key) ?? (await find())
    const size = this.#size + 1 + changes.length + (span.paths?.length ?? 0)
    if (size <= MOST_KEPT && !this.#known.has(key)) {
      this.#known.set(key, changes)
      this.#size = size
    }
    return [...changes]
  }

  forget(): void {
    this.#known.clear()
    this.#size = 0
  }
}
