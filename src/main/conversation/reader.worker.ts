import { workerData } from 'node:worker_threads'
import { openReadOnly } from '../store/database.ts'
import { serve } from '../workers/serve.ts'
import { findInThread, locateInOutput } from './find.ts'
import { Timelines } from './timeline.ts'

const db = openReadOnly(workerData as string)

const timelines = new Timelines(db)

const api = {
  timeline: (threadId: string, segments: number) => timelines.of(threadId, segments),
  // One transaction, so that a reply that completes meanwhile is seen exactly once.
  find: (threadId: string, query: string) =>
    db.transaction(() => findInThread(db, threadId, query)),
  locate: (actionId: string, query: string, nth: number) =>
    locateInOutput(db, actionId, query, nth),
}
export type ReaderApi = typeof api

serve(api)
