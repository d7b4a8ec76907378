import Database from 'better-sqlite3'
import { serve } from '../workers/serve.ts'
import { makeCopy } from './copies.ts'
import { repair } from './repair/repair.ts'

const api = {
  copy(file: string): void {
    const connection = new Database(file, { readonly: true })
    try {
      makeCopy(connection, 'daily')
    } finally {
      connection.close()
    }
  },
  repair,
}
export type StoreWorkerApi = typeof api

serve(api)
