import { z } from 'zod'
import * as review from '../review.ts'
import { id } from '../workspace.ts'
import { call } from './define.ts'

const thread = { threadId: id }
const change = { changeId: id }
const index = z.number().int().min(0)

export const reviewCalls = {
  /** Works out afresh what the thread changed. The next two calls answer from the latest result. */
  'review.thread': call({ ...thread, limit: index.max(5000).default(200) }, review.threadReview),
  /** Empty if nothing of the thread's work on that file stands. */
  'review.diff': call({ ...thread, path: z.string() }, z.array(review.changePart)),
  /** The files that it read or changed, in order of first access. */
  'review.files': call(
    { ...thread, from: index, limit: index.max(500) },
    z.array(review.accessedFile),
  ),
  /** Each thread's totals as last worked out, by thread id. */
  'review.totals': call({}, z.record(id, review.changeTotals)),

  /** Oldest first. */
  'instructions.changes': call({}, z.array(review.instructionChange)),
  'instructions.detail': call(change, review.instructionDetail),
  /** `at` is that of the change as it was shown. One that has grown since goes on waiting. */
  'instructions.keep': call({ changes: z.array(z.object({ id, at: z.number() })).min(1) }),
  /** Both reject with the reason, and write nothing, once something else has changed the file. */
  'instructions.putBack': call(change),
  'instructions.undoPutBack': call(change),
  /** The files that the thread's agent reads. `withheld` counts those of an untrusted folder. */
  'instructions.files': call(
    thread,
    z.object({ files: z.array(review.instructionFile), withheld: z.number() }),
  ),
  /** The whole path of an instruction file. Rejects any other file. */
  'instructions.locate': call({ projectId: id, path: z.string() }, z.string()),
}

export const reviewEvents = {
  'review.totals': z.object({ ...thread, totals: review.changeTotals }),
  'instructions.changed': z.object({}),
}
