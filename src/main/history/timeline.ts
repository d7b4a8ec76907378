import { join, relative, sep } from 'node:path'
import { foldersOverlap } from '../projects/paths.ts'
import type { Store } from '../store/index.ts'
import { claimOf } from './claims.ts'
import type { SnapshotId, StoredPath } from './disk/types.ts'
import type { EditRecord } from './records/edits.ts'
import type { Records } from './records/index.ts'

const INTERRUPTED = { doubt: 'Belay closed while it ran', contested: true }

interface Running {
  edit: EditRecord
  latest: SnapshotId
  /** What has run meanwhile in projects inside or around this one, with its paths as seen from here. */
  neighbours: EditRecord[]
}

interface Circumstances {
  /** Belay wasn't running for some of the time since the last snapshot. */
  interrupted?: boolean
  /** What Belay itself has written since then. */
  written?: StoredPath[]
}

/**
 * Shares out a folder's changes among the actions that were running. It has to be shown every
 * snapshot of the folder, in order, and in the tick in which that arrives.
 */
export class Timeline {
  readonly #store: Store
  readonly #records: Records
  readonly #all: () => Timeline[]
  readonly #running = new Map<string, Running>()

  /** `all` has the timelines of every open folder. */
  constructor(store: Store, records: Records, all: () => Timeline[]) {
    this.#all = all
    this.#store = store
    this.#records = records
  }

  begin(edit: EditRecord): void {
    if (!edit.latest) return
    const begun: Running = { edit, latest: edit.latest, neighbours: [] }
    for (const running of this.#runningElsewhere()) this.#introduce(running.edit, begun)
    this.announce(edit)
    this.#running.set(edit.id, begun)
  }

  /** Keeps what this is about to write from being put down to actions in overlapping projects. */
  announce(edit: EditRecord): void {
    for (const running of this.#runningElsewhere()) this.#introduce(edit, running)
  }

  end(editId: string): void {
    this.#running.delete(editId)
  }

  observe(snapshot: SnapshotId, { interrupted, written = [] }: Circumstances = {}): void {
    const runners = [...this.#running.values()].map((running) => ({
      ...running,
      background: this.#isBackground(running.edit),
    }))
    this.#store.db.transaction(() => {
      for (const runner of runners.filter(({ latest }) => latest !== snapshot)) {
        const others = runners.filter((other) => other !== runner)
        // Those may be long over, and a background command is in doubt anyway.
        const neighbours = runner.background ? [] : runner.neighbours
        const claim = claimOf(runner, [
          ...others,
          ...neighbours.map((edit) => ({ edit, background: false })),
        ])
        if (!claim) continue
        claim.ceded = claim.ceded.concat(written)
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

  #runningElsewhere(): Running[] {
    return this.#all().flatMap((other) => (other === this ? [] : [...other.#running.values()]))
  }

  #introduce(edit: EditRecord, to: Running): void {
    const theirs = this.#store.projects.get(edit.projectId).folder
    const ours = this.#store.projects.get(to.edit.projectId).folder
    if (!foldersOverlap(theirs, ours)) return
    const named = edit.named?.map((path) => relative(ours, join(theirs, path)).replaceAll(sep, '/'))
    to.neighbours.push({ ...edit, named: named ?? null })
  }

  /** A command can be sent to the background at any time, so its row is read afresh. */
  #isBackground({ itemId, named }: EditRecord): boolean {
    if (named || !itemId) return false
    const sql = "SELECT 1 FROM items WHERE id = ? AND data ->> 'background'"
    return this.#store.db.get(sql, itemId) !== undefined
  }
}
