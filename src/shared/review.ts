import { z } from 'zod'
import { fileDiff, lineCounts } from './diff.ts'
import { plural } from './format.ts'
import { id, time } from './workspace.ts'

const change = fileDiff.shape.change

/** What a change is measured against: checkpoints, the last commit before the thread, or its own edits. */
const basis = z.enum(['checkpoints', 'commit', 'edits'])

/** What still stands of a thread's work on one file. */
const threadChange = z.object({
  /** Relative if it is in the project, else whole. */
  path: z.string(),
  change,
  /** Null for a file with no text, or one whose earlier content is unknown. */
  lines: lineCounts.nullable(),
  basis,
  /** Others changed it too, and only this thread's part is counted. */
  shared: z.boolean(),
  /** Why it may be another's work, as the end of a sentence. */
  doubt: z.string().nullable(),
  earlierUnknown: z.boolean(),
  /** Differs whenever its diff does. */
  version: z.string(),
})
export type ThreadChange = z.infer<typeof threadChange>

export const changeTotals = lineCounts.extend({ files: z.number() })
export type ChangeTotals = z.infer<typeof changeTotals>

export const threadReview = z.object({
  totals: changeTotals,
  /** The first of `totals.files`, by path. */
  changes: z.array(threadChange),
  /** Sentences that say which bases are in use. */
  notes: z.array(z.string()),
  /** How many files the thread read or changed. */
  accessed: z.number(),
})
export type ThreadReview = z.infer<typeof threadReview>

/** A file has more than one part if others changed it between this thread's edits. */
export const changePart = z.object({ caption: z.string(), diff: fileDiff })
export type ChangePart = z.infer<typeof changePart>

export const accessedFile = z.object({
  path: z.string(),
  state: z.enum([...change.options, 'read']),
  created: z.boolean(),
  modifications: z.number(),
  reads: z.number(),
  /** Summed over the writes that still stand; null if there is nothing to count. */
  lines: lineCounts.nullable(),
  /** How many of its writes were reverted or restored. */
  takenBack: z.enum(['none', 'some', 'all']),
  /** It changed while others could write too. */
  doubted: z.boolean(),
  lastActionId: id,
})
export type AccessedFile = z.infer<typeof accessedFile>

export function captionOf({ state, created, modifications, reads }: AccessedFile): string {
  if (state === 'read') return `read ${plural(reads, 'time')}`
  const steps = [
    created && 'created',
    modifications > 0 && `modified ${plural(modifications, 'time')}`,
    state === 'deleted' && 'deleted',
  ]
  return steps.filter(Boolean).join(', then ')
}

/** A change to a file that steers agents, made while a thread's action ran. */
export const instructionChange = z.object({
  id,
  /** Relative if it is in the project, else whole. */
  path: z.string(),
  change,
  projectId: id,
  threadId: id.nullable(),
  itemId: id.nullable(),
  /** Ends "Changed …", such as "while npm install ran". */
  how: z.string(),
  at: time,
  /** One that was put back no longer waits, and is kept so that that can be undone. */
  putBack: z.boolean(),
})
export type InstructionChange = z.infer<typeof instructionChange>

export const instructionDetail = z.object({
  /** Null if the file is too large to show. */
  part: changePart.nullable(),
  /** Why it can't be put back, or why putting it back can't be undone. */
  refusal: z.string().nullable(),
  /** Whether there is a file to open. */
  exists: z.boolean(),
})
export type InstructionDetail = z.infer<typeof instructionDetail>

export const instructionFile = z.object({
  path: z.string(),
  level: z.enum(['user', 'project']),
})
export type InstructionFile = z.infer<typeof instructionFile>
