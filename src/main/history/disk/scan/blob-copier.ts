import { join } from 'node:path'
import { syncFolder } from '../fs.ts'
import type { Git } from '../git.ts'
import { hasRoomFor, MAX_FILE_BYTES } from '../limits.ts'
import type { StoreDir } from '../objects/store-dir.ts'
import type { Repository } from './repository.ts'

/** Fewer than this are written sooner than git would start. */
const WORTH_COPYING = 500
const ARGS = ['pack-objects', '-q', '--window=0', '--compression=1', '--delta-base-offset']

/**
 * For a first checkpoint: copies tracked files' blobs, already compressed, while the scan goes on.
 * The index only suggests what to copy. What each file holds is decided by hashing it, and
 * whatever git doesn't deliver is written like any other content.
 */
export class BlobCopier {
  readonly #dir: StoreDir
  readonly #git: Git
  readonly #fileLimit: number
  readonly #stop = new AbortController()
  #copying: Promise<unknown> = Promise.resolve()

  constructor(dir: StoreDir, git: Git, fileLimit: number) {
    this.#dir = dir
    this.#git = git
    this.#fileLimit = fileLimit
  }

  copyFrom(repository: Repository): void {
    const known = repository.knownBlobs()
    const blobs = known?.blobs.filter(({ size }) => size > 0 && size <= MAX_FILE_BYTES) ?? []
    if (!known || blobs.length < WORTH_COPYING || blobs.length > this.#fileLimit) return
    const input = blobs.map(({ oid }) => `${oid}\n`).join('')
    const bytes = blobs.reduce((sum, { size }) => sum + size, 0)
    const { root, packs } = this.#dir
    this.#copying = this.#copying.then(async () => {
      if (!hasRoomFor(root, bytes)) return
      const options = { input, borrowFrom: known.objects, signal: this.#stop.signal }
      await this.#git.inStore(root, [...ARGS, join(packs, 'pack')], options)
      await syncFolder(packs)
    })
    // A failure waits for `finished`.
    void Promise.allSettled([this.#copying])
  }

  async finished(signal: AbortSignal | undefined): Promise<void> {
    const stop = (): void => this.#stop.abort()
    signal?.addEventListener('abort', stop)
    await this.#copying.finally(() => signal?.removeEventListener('abort', stop))
  }

  async stop(): Promise<void> {
    this.#stop.abort()
    await Promise.allSettled([this.#copying])
  }
}
