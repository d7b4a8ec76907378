import { dirname } from 'node:path'
import type { PromiseFsClient } from 'isomorphic-git'
import { allDone, fs, syncFolder } from '../fs.ts'
import type { StoreDir } from './store-dir.ts'

/**
 * The file system that isomorphic-git writes through. Left to itself it writes in place, never
 * syncs, and trusts any file that exists, even one that a crash left empty.
 */
export class DurableFs implements PromiseFsClient {
  readonly promises: PromiseFsClient['promises']
  readonly #unsynced = new Set<string>()

  constructor(dir: StoreDir) {
    const gitdir = fs.statSync(dir.root)
    const missing = Object.assign(new Error('Not there.'), { code: 'ENOENT' })
    this.promises = {
      ...fs.promises,
      // Only what is absent or damaged is ever handed over, so nothing counts as already there.
      stat: (path: string) =>
        path === dir.root ? Promise.resolve(gitdir) : Promise.reject(missing),
      writeFile: async (path: string, content: Uint8Array | string) => {
        if (fs.mkdirSync(dirname(path), { recursive: true })) {
          this.#unsynced.add(dirname(dirname(path)))
        }
        await dir.place(path, content)
        this.#unsynced.add(dirname(path))
      },
    }
  }

  /** Makes the names of the files written so far durable. */
  async sync(): Promise<void> {
    const folders = [...this.#unsynced]
    this.#unsynced.clear()
    await allDone(folders.map(syncFolder))
  }
}
