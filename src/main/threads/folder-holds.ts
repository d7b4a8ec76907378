import { foldersOverlap } from '../projects/paths.ts'

/** Keeps agents from starting to write in a folder while files there are being put back. */
export class FolderHolds {
  readonly #holds = new Set<{ folder: string; released: Promise<void> }>()

  async holding<Value>(folder: string, work: () => Promise<Value>): Promise<Value> {
    const { promise: released, resolve: release } = Promise.withResolvers<undefined>()
    const hold = { folder, released }
    this.#holds.add(hold)
    try {
      return await work()
    } finally {
      this.#holds.delete(hold)
      release(undefined)
    }
  }

  async whenFree(folder: string): Promise<void> {
    for (;;) {
      const hold = [...this.#holds].find((held) => foldersOverlap(held.folder, folder))
      if (!hold) return
      await hold.released
    }
  }
}
