import { dirname, join } from 'node:path'
import { workerData } from 'node:worker_threads'
import { messageOf } from '../../shared/errors.ts'
import type { FindPoint } from '../../shared/find.ts'
import { openReadOnly } from '../store/database.ts'
import { serve } from '../workers/serve.ts'
import { Copies, type Kind } from './find/copies.ts'
import { Finder } from './find/finder.ts'
import { locateInOutput } from './find/in-output.ts'
import { stretchesOf } from './find/stretches.ts'
import { Timelines } from './timeline.ts'

/** Copying gives way this often, so that a question need not wait for all of it. */
const STEP_MS = 20

const db = openReadOnly(workerData as string)
const timelines = new Timelines(db)
const copies = new Copies(db, join(dirname(db.file), 'find'))
let finder: Finder | undefined

/** In one transaction, so that a reply that completes meanwhile is seen exactly once. */
function finding<Value>(threadId: string, query: string, ask: (finder: Finder) => Value): Value {
  const asked = (finder =
    finder?.threadId === threadId && finder.query === query
      ? finder
      : new Finder(db, copies, threadId, query))
  return db.transaction(() => ask(asked))
}

const api = {
  timeline: (threadId: string, segments: number) => timelines.of(threadId, segments),
  find: (threadId: string, query: string) => finding(threadId, query, (found) => found.all()),
  tally: (threadId: string, query: string, point?: FindPoint) =>
    finding(threadId, query, (found) => found.tally(point)),
  step: (threadId: string, query: string, point: FindPoint | undefined, by: 1 | -1) =>
    finding(threadId, query, (found) => found.step(point, by)),
  /** Brings a thread's copy up to date, from one stretch on. Gives where to go on, or null at the end. */
  copy: (threadId: string, kind: Kind, from: number): number | null =>
    db.transaction(() => {
      const stretches = stretchesOf(db, threadId).slice(from)
      const until = performance.now() + STEP_MS
      copies.failure = undefined
      for (const stretch of stretches) {
        if (stretch.index > from && performance.now() > until) return stretch.index
        copies.ensure(stretch, kind)
        if (copies.failure) {
          throw new Error(
            `Find will be slow, as it can't keep a copy: ${messageOf(copies.failure)}`,
          )
        }
      }
      copies.prune(threadId)
      return null
    }),
  prune: () => copies.prune(),
  locate: (actionId: string, query: string, nth: number) =>
    locateInOutput(db, actionId, query, nth),
}
export type ReaderApi = typeof api

serve(api)
