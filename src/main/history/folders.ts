import { rm } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { INSTRUCTION_PATTERNS } from '../approvals/instruction-files.ts'
import { realPath } from '../approvals/real-path.ts'
import type { Discovery } from '../databases/types.ts'
import type { EngineContext } from '../engine/context.ts'
import { isInside } from '../projects/paths.ts'
import { requireMounted } from '../projects/mount.ts'
import type { AppDatabases } from './app-databases.ts'
import { openFolderStore } from './disk/index.ts'
import type { FolderStore, Plan, SaveOptions, Snapshot, StoredPath } from './disk/types.ts'
import type { Records } from './records/index.ts'
import { Timeline } from './timeline.ts'

export const storeDirOf = (dataFolder: string, projectId: string): string =>
  join(dataFolder, 'checkpoints', projectId)

/** A project's folder, with its private store. */
export class Folder {
  readonly projectId: string
  readonly disk: FolderStore
  readonly timeline: Timeline
  /** The app's databases, as of the last `cover`. */
  discovery: Discovery = { databases: [], notCovered: [] }
  /** Counts compactions, each of which drops the merged files of plans not yet applied. */
  compactions = 0
  readonly #parts: Parts
  #turn: Promise<unknown> = Promise.resolve()

  constructor(parts: Parts, projectId: string, disk: FolderStore, timeline: Timeline) {
    this.#parts = parts
    this.projectId = projectId
    this.disk = disk
    this.timeline = timeline
  }

  /** Brings what is covered up to date with the project's settings and `.env` files. */
  async cover(): Promise<void> {
    const { store, databases } = this.#parts
    this.discovery = await databases.discover(this.projectId)
    const { inside } = await this.place(this.discovery.databases.flatMap(({ file }) => file ?? []))
    const { precious } = store.projects.get(this.projectId).settings
    this.disk.setCoverage({ precious: [...precious, ...INSTRUCTION_PATTERNS], exclude: inside })
  }

  /** Sorts absolute paths by whether checkpoints can cover the place that they lead to. */
  async place(paths: string[]): Promise<{ inside: StoredPath[]; outside: string[] }> {
    const { store, dataFolder } = this.#parts
    const root = await realPath(store.projects.get(this.projectId).folder)
    const own = await realPath(dataFolder)
    const places = { inside: [] as StoredPath[], outside: [] as string[] }
    for (const path of paths) {
      const real = await realPath(path)
      const names = relative(root, real).split(sep)
      const isOwn = isInside(root, own) && isInside(own, real)
      const isCovered = real !== root && isInside(root, real) && !names.includes('.git') && !isOwn
      if (isCovered) places.inside.push(names.join('/'))
      else places.outside.push(real)
    }
    return places
  }

  async snapshot(options?: SaveOptions): Promise<Snapshot> {
    requireMounted(this.#parts.store, this.projectId)
    const snapshot = await this.disk.save(options)
    this.timeline.observe(snapshot.id)
    return snapshot
  }

  /** A plan takes a snapshot too. */
  async planned<Made extends Plan>(planning: Promise<Made>): Promise<Made> {
    const plan = await planning
    this.timeline.observe(plan.now.id)
    return plan
  }

  /** For compaction, and for work that builds on a snapshot which no row holds yet. */
  exclusively<Value>(work: () => Promise<Value>): Promise<Value> {
    const result = this.#turn.then(work)
    this.#turn = Promise.allSettled([result])
    return result
  }
}

type Parts = EngineContext & Records & { databases: AppDatabases }

/** Opens each project's folder on first use. */
export class Folders {
  readonly #parts: Parts
  readonly #open = new Map<string, Promise<Folder>>()
  readonly #timelines = new Map<string, Timeline>()

  constructor(parts: Parts) {
    this.#parts = parts
  }

  get(projectId: string): Promise<Folder> {
    const known = this.#open.get(projectId)
    if (known) return known
    const opening = this.#openFolder(projectId).catch((error: unknown) => {
      this.#open.delete(projectId)
      throw error
    })
    this.#open.set(projectId, opening)
    return opening
  }

  /** For work that scans the whole folder. */
  async covered(projectId: string): Promise<Folder> {
    if (this.#parts.store.projects.get(projectId).worktree?.gone) {
      throw new Error('This worktree is gone. Bring it back first, from one of its threads.')
    }
    requireMounted(this.#parts.store, projectId)
    const isNew = !this.#open.has(projectId)
    const folder = await this.get(projectId)
    if (!isNew) await folder.cover()
    return folder
  }

  /** The next use opens it afresh, wherever its folder is by then. */
  async release(projectId: string): Promise<void> {
    const opening = this.#open.get(projectId)
    this.#open.delete(projectId)
    this.#timelines.delete(projectId)
    await (await opening)?.disk.close()
  }

  async destroy(projectId: string): Promise<void> {
    await this.release(projectId)
    await rm(storeDirOf(this.#parts.dataFolder, projectId), { recursive: true, force: true })
  }

  async close(): Promise<void> {
    const opened = await Promise.allSettled(this.#open.values())
    const folders = opened.flatMap((result) => (result.status === 'fulfilled' ? result.value : []))
    await Promise.all(folders.map(({ disk }) => disk.close()))
  }

  async #openFolder(projectId: string): Promise<Folder> {
    const { store, dataFolder, environment } = this.#parts
    const disk = openFolderStore({
      folder: store.projects.get(projectId).folder,
      storeDir: storeDirOf(dataFolder, projectId),
      env: await environment(),
      skip: [dataFolder],
    })
    const timeline = new Timeline(store, this.#parts, () => [...this.#timelines.values()])
    this.#timelines.set(projectId, timeline)
    const folder = new Folder(this.#parts, projectId, disk, timeline)
    await folder.cover()
    return folder
  }
}
