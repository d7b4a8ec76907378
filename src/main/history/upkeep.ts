import type { Project } from '../../shared/workspace.ts'
import { heldBeside } from '../store/repair/held.ts'
import { DAY_MS, expire, isDueForPurge, snapshotsInUse } from './retention.ts'
import type { Services } from './services.ts'

const IDLE_MS = 3 * 60_000
/** A turn that starts meanwhile waits for the packing, so mere growth isn't packed at every pause. */
const REPACK_MS = 4 * 3_600_000

/** Retention and packing. Once started, it runs when Belay has been idle a while, and daily. */
export class Upkeep {
  readonly #services: Services
  /** Projects whose stores have grown, or let something go, since they were last packed. */
  readonly #unpacked = new Set<string>()
  readonly #packedAt = new Map<string, number>()
  readonly #running = new Set<Promise<void>>()
  #timer: NodeJS.Timeout | undefined
  #unsubscribe: (() => void) | undefined
  #closed = false

  constructor(services: Services) {
    this.#services = services
  }

  start(): void {
    this.#unsubscribe ??= this.#services.events.subscribe((event) => {
      if (event.name === 'history.changed') this.#unpacked.add(event.payload.projectId)
      if (event.name === 'history.changed' || event.name === 'settings.changed') this.#wait(IDLE_MS)
    })
    this.#wait(IDLE_MS)
  }

  /** Packs a store now, as something was deleted from it on purpose. */
  freeSpace(projectId: string): void {
    // A removed project's store is about to go whole, or is packed when Belay is next idle.
    if (this.#services.store.projects.get(projectId).removedAt !== null) return
    this.#inBackground('Space in the checkpoint store was not freed', this.#pack(projectId))
  }

  async run(): Promise<void> {
    const { store, events, databases, threads } = this.#services
    await Promise.allSettled(this.#running)
    // Newest first, since a parent can go only after its worktrees.
    for (const { id, name } of store.projects.list().toReversed()) {
      if (this.#closed) return
      try {
        // Read afresh: it may have been brought back while the last one was packed.
        const project = store.projects.get(id)
        if (isDueForPurge(this.#services, project)) {
          await this.#purge(project)
          continue
        }
        if (expire(this.#services, id) > 0) {
          this.#unpacked.add(id)
          this.#packedAt.delete(id)
          events.emit('history.changed', { projectId: id })
        }
        const isDue = Date.now() - (this.#packedAt.get(id) ?? 0) > REPACK_MS
        if (isDue && this.#unpacked.has(id) && threads.busyIn(id).length === 0) await this.#pack(id)
      } catch (error) {
        events.report(`Old checkpoints of ${name} were not cleared away`, error)
      }
    }
    await databases.dropUnused()
    await databases.sweep()
  }

  async close(): Promise<void> {
    this.#closed = true
    clearTimeout(this.#timer)
    this.#unsubscribe?.()
    await Promise.allSettled(this.#running)
  }

  #wait(ms: number): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => {
      if (!this.#services.works.idle) return this.#wait(IDLE_MS)
      this.#wait(DAY_MS)
      this.#inBackground('Old checkpoints were not cleared away', this.run())
    }, ms).unref()
  }

  #inBackground(what: string, work: Promise<void>): void {
    const running = work.finally(() => this.#running.delete(running))
    this.#running.add(running)
    this.#services.events.inBackground(what, running)
  }

  async #pack(projectId: string): Promise<void> {
    const { store, folders, lists } = this.#services
    const folder = await folders.get(projectId)
    await folder.exclusively(() =>
      folder.disk.compact(() => {
        this.#unpacked.delete(projectId)
        this.#packedAt.set(projectId, Date.now())
        folder.compactions++
        const inUse = snapshotsInUse(this.#services, projectId)
        return [...inUse, ...lists.snapshotsNeeded(projectId), ...heldBeside(store.db.file)]
      }),
    )
  }

  async #purge({ id }: Project): Promise<void> {
    const { store, events, threads, folders } = this.#services
    for (const thread of store.threads.inProject(id)) await threads.deleteThread(thread.id)
    await folders.destroy(id)
    store.projects.delete(id)
    this.#unpacked.delete(id)
    events.emit('project.deleted', { projectId: id })
  }
}
