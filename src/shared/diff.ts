import { z } from 'zod'

export const lineCounts = z.object({ added: z.number(), removed: z.number() })
export type LineCounts = z.infer<typeof lineCounts>

export const fileDiff = lineCounts.extend({
  path: z.string(),
  change: z.enum(['created', 'modified', 'deleted']),
  /** Unified hunks, from the first `@@` on. Empty for a binary file or an unchanged text. */
  hunks: z.string(),
  binary: z.boolean(),
})
export type FileDiff = z.infer<typeof fileDiff>
