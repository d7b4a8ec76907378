import { writeScript } from './mysql/scripts.ts'
import { restoreSqlite, saveSqlite } from './sqlite/backup.ts'
import { checksum, digest } from './storage/digests.ts'
import type { WorkerClient } from '../workers/client.ts'
import { serve } from '../workers/serve.ts'

const api = { saveSqlite, restoreSqlite, checksum, digest, writeScript }

export type BulkApi = typeof api
export type BulkWorker = WorkerClient<BulkApi>

serve(api)
