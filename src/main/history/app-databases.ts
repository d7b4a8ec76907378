import { join } from 'node:path'
import { messageOf } from '../../shared/errors.ts'
import { openDatabases } from '../databases/index.ts'
import type * as D from '../databases/types.ts'
import type { EngineContext } from '../engine/context.ts'
import { heldBeside } from '../store/repair/held.ts'
import type { Work } from './works.ts'

export interface SavedDatabases {
  snapshots: D.DatabaseSnapshot[]
  /** A sentence for each that failed. */
  problems: string[]
}

/** The databases of the projects' apps, under each project's own permissions. */
export class AppDatabases {
  readonly #context: EngineContext
  #opened: Promise<D.Databases> | undefined
  /** Saved by this process, and so perhaps about to be recorded. */
  readonly #fresh = new Set<string>()
  /** A snapshot is on disk a moment before its id is known here, so a save and a sweep never overlap. */
  #saves = 0
  #swept: Promise<unknown> = Promise.resolve()

  constructor(context: EngineContext) {
    this.#context = context
  }

  /** Files are saved even if the `.env` files can't be read, so that failure comes back as a value. */
  async discover(projectId: string): Promise<D.Discovery> {
    const { folder } = this.#context.store.projects.get(projectId)
    try {
      return await (await this.#open()).discover(folder)
    } catch (error) {
      return { databases: [], notCovered: [{ label: 'The database', reason: messageOf(error) }] }
    }
  }

  isAllowed(projectId: string, { local, key }: D.DatabaseRef): boolean {
    return local || this.#access(projectId).allowedRemote.includes(key)
  }

  async save(projectId: string, database: D.DatabaseRef, work: Work): Promise<D.DatabaseSnapshot> {
    work.onProgress({ phase: 'database', done: 0, total: null })
    const access = { ...this.#access(projectId), signal: work.signal }
    this.#saves++
    try {
      await this.#swept
      const snapshot = await (await this.#open()).save(database, access)
      this.#fresh.add(snapshot.id)
      return snapshot
    } finally {
      this.#saves--
    }
  }

  /** The digest of what a database holds now. */
  async digest(projectId: string, database: D.DatabaseRef, work: Work): Promise<string> {
    const present = await this.save(projectId, database, work)
    await this.discard([present])
    return present.digest
  }

  /** Saves those that belong in a checkpoint. One that fails doesn't stop the rest. */
  async saveAll(projectId: string, found: D.DatabaseRef[], work: Work): Promise<SavedDatabases> {
    const saved: SavedDatabases = { snapshots: [], problems: [] }
    if (!this.#context.store.settings.read().databaseInCheckpoints) return saved
    for (const database of found.filter((ref) => this.isAllowed(projectId, ref))) {
      try {
        saved.snapshots.push(await this.save(projectId, database, work))
      } catch (error) {
        saved.problems.push(messageOf(error))
      }
    }
    return saved
  }

  /** Can't be cancelled: the files have gone back by now, and the database must follow. */
  async restore(projectId: string, snapshot: D.DatabaseSnapshot): Promise<void> {
    await (await this.#open()).restore(snapshot, this.#access(projectId))
  }

  async discard(snapshots: { id: string }[]): Promise<void> {
    for (const { id } of snapshots) {
      await (await this.#open()).remove(id)
      this.#fresh.delete(id)
    }
  }

  /** Deletes the snapshots that no checkpoint holds any more. */
  async dropUnused(): Promise<void> {
    const { db } = this.#context.store
    const sql = 'SELECT id FROM database_snapshots WHERE checkpoint_id IS NULL'
    for (const row of db.all<{ id: string }>(sql)) {
      if (!heldBeside(db.file).includes(row.id)) await this.discard([row])
      db.run('DELETE FROM database_snapshots WHERE id = ?', row.id)
    }
  }

  /** Deletes what a crash left between saving a snapshot and recording it. */
  async sweep(): Promise<void> {
    const { db } = this.#context.store
    const recorded = (): string[] =>
      db.all<{ id: string }>('SELECT id FROM database_snapshots').map(({ id }) => id)
    const databases = await this.#open()
    if (this.#saves > 0) return
    const sweeping = databases.removeAllBut(() => [
      ...recorded(),
      ...this.#fresh,
      ...heldBeside(db.file),
    ])
    this.#swept = Promise.allSettled([this.#swept, sweeping])
    await sweeping
  }

  async close(): Promise<void> {
    await (await this.#opened)?.close()
  }

  #access(projectId: string): D.DatabaseAccess {
    const { folder, settings } = this.#context.store.projects.get(projectId)
    return { folder, allowedRemote: settings.allowedRemoteDatabases }
  }

  #open(): Promise<D.Databases> {
    const snapshotDir = join(this.#context.dataFolder, 'databases')
    return (this.#opened ??= this.#context
      .environment()
      .then((env) => openDatabases({ snapshotDir, env })))
  }
}
