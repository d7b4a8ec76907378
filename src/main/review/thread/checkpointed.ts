import type { LineCounts } from '../../../shared/diff.ts'
import { sharesOf, type Share } from '../../history/attribution.ts'
import type { FileChange, FolderStore, StoredPath } from '../../history/disk/types.ts'
import { recordsIn, type Records } from '../../history/records/index.ts'
import type { SpanRecord } from '../../history/records/spans.ts'
import type { Db } from '../../store/database.ts'
import type { StoreReader } from './store-relay.ts'
import type { Subject } from './types.ts'

/** The store takes one call at a time, and an agent's next checkpoint must not wait long. */
const COUNTED_AT_ONCE = 500

const pairOf = ({ before, after }: FileChange): string => `${before?.oid}>${after?.oid}`

/** What history has recorded of one thread. Snapshots never change, so each answer is kept. */
export class Checkpointed {
  readonly store: StoreReader
  readonly #db: Db
  readonly #records: Records
  readonly #subject: Subject
  readonly #changes = new Map<number, FileChange[]>()
  readonly #changedEarlier = new Map<number, Set<StoredPath>>()
  readonly #lines = new Map<string, LineCounts | null>()

  constructor(db: Db, store: StoreReader, subject: Subject) {
    this.store = store
    this.#db = db
    this.#subject = subject
    this.#records = recordsIn(db)
  }

  /** The thread's own shares, and the person's restores and reverts since the first. Oldest first. */
  async shares(): Promise<Share[]> {
    const { threadId, projectId } = this.#subject
    const { edits, spans } = this.#records
    const wanted = this.#db.transaction(() => {
      const ids = this.#db.all<{ id: string }>(
        "SELECT id FROM edits WHERE project_id = ? AND (thread_id = ? OR kind != 'action')",
        ...[projectId, threadId],
      )
      const byId = new Map(ids.map(({ id }) => [id, edits.get(id)]))
      return spans.ofEdits([...byId.keys()]).flatMap((span) => {
        const edit = byId.get(span.editId)
        return edit ? [{ edit, span }] : []
      })
    })
    const first = wanted.findIndex(({ edit }) => edit.kind === 'action')
    const shares: Share[] = []
    for (const { edit, span } of first < 0 ? [] : wanted.slice(first)) {
      shares.push({ edit, span, changes: await this.#changesIn(span) })
    }
    return shares
  }

  /** Which of a share's files no longer held what they did when the thread began. */
  async changedEarlier({ span, changes }: Share): Promise<Set<StoredPath>> {
    const known = this.#changedEarlier.get(span.seq)
    if (known) return known
    const sql = 'SELECT snapshot FROM checkpoints WHERE thread_id = ? ORDER BY seq LIMIT 1'
    const before = this.#db.get<{ snapshot: string }>(sql, this.#subject.threadId)?.snapshot
    const paths = changes.map(({ path }) => path)
    const isStart = before === undefined || before === span.before
    const earlier = isStart ? [] : await this.store.changes({ before, after: span.before, paths })
    const changed = new Set(earlier.map(({ path }) => path))
    this.#changedEarlier.set(span.seq, changed)
    return changed
  }

  /** The actions of other threads that ran through the same span. */
  rivalsIn({ before, after }: SpanRecord): string[] {
    const sql = `SELECT item_id AS id FROM spans JOIN edits ON edits.id = edit_id
      WHERE before = ? AND after = ? AND contested AND thread_id != ? AND item_id NOT NULL`
    const rows = this.#db.all<{ id: string }>(sql, before, after, this.#subject.threadId)
    return rows.map(({ id }) => id)
  }

  /** Differs once the thread has begun or ended a write. Null while one is under way. */
  progress(): number | null {
    const row = this.#db.get<{ writing: number | null; latest: number | null }>(
      `SELECT max(ordinal) AS latest, max(ordinal IS NULL AND NOT
           (SELECT data ->> 'background' FROM items WHERE items.id = item_id)) AS writing
       FROM edits WHERE thread_id = ?`,
      this.#subject.threadId,
    )
    return row?.writing ? null : (row?.latest ?? 0)
  }

  /** After this, `linesOf` knows these changes. */
  async count(changes: FileChange[]): Promise<void> {
    const unknown = changes.filter((change) => !this.#lines.has(pairOf(change)))
    const missing = [...new Map(unknown.map((change) => [pairOf(change), change])).values()]
    for (let from = 0; from < missing.length; from += COUNTED_AT_ONCE) {
      const batch = missing.slice(from, from + COUNTED_AT_ONCE)
      const counts = await this.store.countLines(batch)
      batch.forEach((change, index) => this.#lines.set(pairOf(change), counts[index] ?? null))
    }
  }

  linesOf(change: FileChange): LineCounts | null {
    return this.#lines.get(pairOf(change)) ?? null
  }

  async #changesIn(span: SpanRecord): Promise<FileChange[]> {
    const known = this.#changes.get(span.seq)
    if (known) return known
    // An action that turns out to have changed nothing loses its row.
    if (!this.#records.edits.find(span.editId)) return []
    const [share] = await sharesOf(this.#records, this.store as FolderStore, [span])
    const changes = (share?.changes ?? []).flatMap(withoutFolders)
    this.#changes.set(span.seq, changes)
    return changes
  }
}

function withoutFolders(change: FileChange): FileChange[] {
  const before = change.before?.kind === 'folder' ? null : change.before
  const after = change.after?.kind === 'folder' ? null : change.after
  return before || after ? [{ path: change.path, before, after }] : []
}
