import { randomUUID } from 'node:crypto'
import { dirname, join } from 'node:path'
import { createSynced, fs, readOrNull, removeFile, syncFolder } from '../fs.ts'

export const SNAPSHOT_REFS = 'refs/belay/snapshots'

/** A snapshot holds whatever the folder held, including names and content that git frowns on. */
const TOLERATED = [
  'hasDotgit',
  'gitmodulesBlob',
  'gitmodulesLarge',
  'gitmodulesName',
  'gitmodulesParse',
  'gitmodulesPath',
  'gitmodulesSymlink',
  'gitmodulesUrl',
]
const CONFIG = `[core]
\trepositoryformatversion = 0
\tbare = true
[gc]
\tauto = 0
[fsck]
${TOLERATED.map((check) => `\t${check} = ignore\n`).join('')}`

/** The files of a store: a bare Git repository, with Belay's own state under `belay/`. */
export class StoreDir {
  readonly root: string
  readonly objects: string
  readonly packs: string
  readonly refs: string
  readonly temp: string
  readonly lock: string
  readonly journal: string
  readonly statCache: string
  readonly included: string
  readonly setAside: string
  readonly #generation: string

  constructor(root: string) {
    this.root = root
    this.objects = join(root, 'objects')
    this.packs = join(root, 'objects', 'pack')
    this.refs = join(root, SNAPSHOT_REFS)
    this.temp = join(root, 'belay', 'tmp')
    this.lock = join(root, 'belay', 'lock')
    this.journal = join(root, 'belay', 'journal.json')
    this.statCache = join(root, 'belay', 'stat-cache')
    this.included = join(root, 'belay', 'included.json')
    this.setAside = join(root, 'belay', 'set-aside')
    this.#generation = join(root, 'belay', 'generation')
  }

  /** Changes whenever objects may have gone, so that nothing remembered about them is trusted. */
  generation(): string | null {
    return readOrNull(this.#generation)?.toString() ?? null
  }

  async newGeneration(): Promise<string> {
    const generation = randomUUID()
    await this.write(this.#generation, generation)
    return generation
  }

  /** Creates what is missing and clears what a crash left. Returns the generation. */
  async prepare(): Promise<string> {
    fs.rmSync(this.temp, { recursive: true, force: true })
    for (const folder of [this.temp, this.packs, this.refs]) {
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
    }
    const packFiles = new Set(fs.readdirSync(this.packs))
    for (const name of packFiles) {
      const indexed = name.startsWith('pack-') && packFiles.has(name.replace(/\.\w+$/, '.idx'))
      if (!indexed) removeFile(join(this.packs, name))
    }
    return this.generation() ?? this.#create()
  }

  async #create(): Promise<string> {
    await this.write(join(this.root, 'config'), CONFIG)
    await this.write(join(this.root, 'HEAD'), 'ref: refs/heads/main\n')
    const refs = dirname(this.refs)
    await Promise.all([refs, dirname(refs), this.objects, dirname(this.root)].map(syncFolder))
    return this.newGeneration()
  }

  tempFile(): string {
    return join(this.temp, randomUUID())
  }

  /** The file is whole or absent at every moment. Its name is durable once its folder is synced. */
  async place(path: string, content: Uint8Array | string): Promise<void> {
    const temp = this.tempFile()
    try {
      await createSynced(temp, content)
      fs.renameSync(temp, path)
    } catch (error) {
      removeFile(temp)
      throw error
    }
  }

  async write(path: string, content: Uint8Array | string): Promise<void> {
    await this.place(path, content)
    await syncFolder(dirname(path))
  }
}
