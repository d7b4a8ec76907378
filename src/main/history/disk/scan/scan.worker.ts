import { workerData } from 'node:worker_threads'
import { serve } from '../../../workers/serve.ts'
import { PackWriter } from '../objects/pack-writer.ts'
import { StoreDir } from '../objects/store-dir.ts'
import { onDisk } from '../paths.ts'
import type { StoredPath } from '../types.ts'
import { readFile, type Reading } from './read-file.ts'
import { sweep, type RowUpdates } from './stamps.ts'

const { folder, storeDir } = workerData as { folder: string; storeDir: string }
const rowPaths: (string | Buffer | null)[] = []

const scratch = Buffer.allocUnsafeSlow(4 * 1024 * 1024)
const borrow = (size: number): Buffer =>
  size <= scratch.length ? scratch : Buffer.allocUnsafe(size)

const api = {
  ready: (): void => undefined,

  sweep({ rows, paths }: RowUpdates, stamps: Float64Array, next: Int32Array): number[] {
    rows.forEach((row, index) => {
      const path = paths[index] ?? null
      rowPaths[row] = path === null ? null : onDisk(folder, path)
    })
    return sweep(rowPaths, stamps, next)
  },

  hash: (paths: StoredPath[]): Reading[] =>
    paths.map((path) => readFile(folder, path, borrow).reading),

  async pack(paths: StoredPath[]): Promise<Reading[]> {
    const pack = new PackWriter()
    const readings = paths.map((path) => {
      const { reading, content } = readFile(folder, path, borrow)
      if (reading.oid) pack.add(reading.oid, { type: 'blob', content })
      return reading
    })
    await pack.write(new StoreDir(storeDir))
    return readings
  },
}

export type ScanApi = typeof api

serve(api)
