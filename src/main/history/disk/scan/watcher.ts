import type { FSWatcher } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { isMissing } from '../../../../shared/errors.ts'
import { fs } from '../fs.ts'
import { childOf, fromBytes, onDisk } from '../paths.ts'
import type { StoredPath } from '../types.ts'

/** Well below the size of inotify's queue, which overflows in silence. */
const MAX_EVENTS = 4000
/** The system's watches are shared with the person's editor and dev server. */
const MAX_WATCHES = 20_000
/** Elsewhere one watch covers a whole tree. */
const PER_FOLDER = process.platform === 'linux'

/** Hints at what changed. It is never the truth: a full scan doesn't rely on it. */
export class Watcher {
  readonly #folder: string
  readonly #watches = new Map<StoredPath, FSWatcher>()
  #hints = new Set<StoredPath>()
  #events = 0
  #gaveUp = false

  constructor(folder: string) {
    this.#folder = folder
  }

  /** Call before listing a folder. A watch follows the inode, so a changed folder gets a new one. */
  watch(path: StoredPath, hasChanged: boolean): void {
    const old = this.#watches.get(path)
    if (this.#gaveUp || (path && !PER_FOLDER) || (old && !(hasChanged && PER_FOLDER))) return
    if (this.#watches.size >= MAX_WATCHES) return this.close()
    try {
      const options = { persistent: false, recursive: !PER_FOLDER, encoding: 'buffer' } as const
      const watch = fs.watch(onDisk(this.#folder, path), options, (_, name) =>
        this.#hint(path, name),
      )
      this.#watches.set(
        path,
        watch.on('error', () => this.close()),
      )
      old?.close()
    } catch (error) {
      // Without watches every save is a full scan: slower, and just as right.
      if (!isMissing(error)) this.close()
    }
  }

  unwatch(path: StoredPath): void {
    this.#watches.get(path)?.close()
    this.#watches.delete(path)
  }

  /** The paths hinted at since the last call; null if some may have been missed. */
  async takeHints(): Promise<Set<StoredPath> | null> {
    // Two turns of the event loop take in whatever the system had already queued.
    await setImmediate()
    await setImmediate()
    const hints = this.#gaveUp || this.#events > MAX_EVENTS ? null : this.#hints
    this.#hints = new Set()
    this.#events = 0
    return hints
  }

  close(): void {
    this.#gaveUp = true
    for (const watch of this.#watches.values()) watch.close()
    this.#watches.clear()
  }

  #hint(folder: StoredPath, name: Buffer | null): void {
    if (name === null) this.#events = Infinity
    else if (++this.#events <= MAX_EVENTS) {
      const path = fromBytes(name)
      this.#hints.add(
        childOf(folder, process.platform === 'win32' ? path.replaceAll('\\', '/') : path),
      )
    }
  }
}
