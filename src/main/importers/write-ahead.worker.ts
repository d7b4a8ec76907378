import { workerData } from 'node:worker_threads'
import Database from 'better-sqlite3'
import { serve } from '../workers/serve.ts'

const api = {
  /** Copies the write-ahead log into the database. This takes no lock that a writer needs. */
  checkpoint(): void {
    const connection = new Database(workerData as string)
    try {
      connection.pragma('synchronous = NORMAL')
      connection.pragma('wal_checkpoint(PASSIVE)')
    } finally {
      connection.close()
    }
  },
}
export type WriteAheadApi = typeof api

serve(api)
