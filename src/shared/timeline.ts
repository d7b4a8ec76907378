import { z } from 'zod'
import { actionKind } from './items.ts'
import { id } from './workspace.ts'

/** One action on the timeline, or in a long thread a run of them. */
export const segment = z.object({
  /** In a run: the first that waits, else the first that failed, else the longest. */
  actionId: id,
  label: z.string(),
  /** In a run, the kind that took longest. */
  kind: actionKind,
  count: z.number(),
  failed: z.number(),
  waiting: z.boolean(),
  durationMs: z.number(),
  startsTurn: z.boolean(),
})
export type Segment = z.infer<typeof segment>
