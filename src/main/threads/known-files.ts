import type { DiffBasis } from '../../shared/action-detail.ts'
import type { ToolCall, ToolOutcome } from '../agents/types.ts'
import { contentAfter } from '../review/proposed-edit.ts'

const MAX_FILES = 100

interface Known {
  text: string
  basis: 'written' | 'read'
}

/** What a thread's own calls have shown files to hold, for diffs that the disk can't give. */
export class KnownFiles {
  readonly #files = new Map<string, Known>()

  /** The version to compare an edit with. Null stands for none, or for the replaced fragments. */
  before({ edit }: ToolCall, { result }: ToolOutcome): { text: string | null; basis: DiffBasis } {
    if (!edit || 'replacements' in edit) return { text: null, basis: 'fragment' }
    const created = /\b(created|new file)\b/i.test(result.slice(0, 60))
    if (created) return { text: null, basis: 'new' }
    return this.#files.get(edit.path) ?? { text: null, basis: 'unknown' }
  }

  learn({ path, edit }: ToolCall, { status, body }: ToolOutcome): void {
    if (!path || status !== 'done') return
    const earlier = this.#files.get(path)
    const written = edit && contentAfter(earlier?.text ?? null, edit)
    const read = body?.type === 'read' && body.startLine === 1 ? body.text : null
    if (!edit && read === null) return
    this.#files.delete(path)
    if (read !== null) this.#files.set(path, { text: read, basis: 'read' })
    else if (typeof written === 'string') this.#files.set(path, { text: written, basis: 'written' })
    const [oldest = ''] = this.#files.keys()
    if (this.#files.size > MAX_FILES) this.#files.delete(oldest)
  }
}
