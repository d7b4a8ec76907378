import type { Store } from '../store/index.ts'
import { claimOf } from './claims.ts'
import type { SnapshotId } from './disk/types.ts'
import type { EditRecord } from './records/edits.ts'
import type { Records } from './services.ts'

const INTERRUPTED = { doubt: 'Belay closed while it ran', contested: true }

/**
 * Shares out a folder's changes among the actions that were running. It has to be shown every
 * snapshot of the folder, in order, and in the tick in which that arrives.
 */
export class Timeline {
  readonly #store: Store
  readonly #records: Records
  readonly #running = new Map<string, { edit: EditRecord; latest: SnapshotId }>()

  constructor(store: Store, records: Records) {
    this.#store = store
    this.#records = records
  }

  begin(edit: EditRecord): void {
    if (edit.latest) this.#running.set(edit.id, { edit, latest: edit.latest })
  }

  end(editId: string): void {
    this.#running.delete(editId)
  }

  /** `interrupted` says that Belay wasn't running for some of the time since the last snapshot. */
  observe(snapshot: SnapshotId, { interrupted = false } = {}): void {
    const runners = [...this.#running.values()].map((running) => ({
      ...running,
      background: this.#isBackground(running.edit),
    }))
    this.#store.db.transaction(() => {
      for (const runner of runners.filter(({ latest }) => latest !== snapshot)) {
        const others = runners.filter((other) => other !== runner)
        const claim = claimOf(runner, others)
        if (!claim) continue
        const share = interrupted ? { ...claim, ...INTERRUPTED } : claim
        this.#records.spans.add(runner.edit.id, runner.latest, snapshot, share)
      }
      this.skipTo(snapshot)
    })
  }

  /** Gives nobody the changes up to this snapshot, because Belay itself wrote them. */
  skipTo(snapshot: SnapshotId): void {
    for (const running of this.#running.values()) {
      if (running.latest === snapshot) continue
      running.latest = snapshot
      this.#records.edits.reach(running.edit.id, snapshot)
    }
  }

  /** A command can be sent to the background at any time, so its row is read afresh. */
  #isBackground({ itemId, named }: EditRecord): boolean {
    if (named || !itemId) return false
    const sql = "SELECT 1 FROM items WHERE id = ? AND data ->> 'background'"
    return this.#store.db.get(sql, itemId) !== undefined
  }
}
