import { z } from 'zod'
import { busyThread } from './history.ts'
import { id, time } from './workspace.ts'

/** The first few of a list that may be very long. */
const sample = z.object({ names: z.array(z.string()), total: z.number() })
export type Sample = z.infer<typeof sample>

/** What a new worktree would start from, or why the project can't have one. */
export const worktreeOffer = z.union([
  z.object({ refusal: z.string() }),
  z.object({
    /** A branch's name, or the start of a commit's id. */
    from: z.string(),
    /** A name that is free. */
    branch: z.string(),
    /** The main folder's, which stay there. */
    uncommitted: sample,
    envFiles: sample,
  }),
])
export type WorktreeOffer = z.infer<typeof worktreeOffer>

export const setupRun = z.object({
  command: z.string(),
  state: z.enum(['running', 'done', 'failed', 'stopped']),
  startedAt: time,
  /** How it ended, such as "exit code 1". */
  ending: z.string().nullable(),
  /** The end of what it printed. */
  output: z.string(),
})
export type SetupRun = z.infer<typeof setupRun>

/** Why a merge can't go ahead. */
const mergeObstacle = z.discriminatedUnion('type', [
  z.object({ type: z.literal('conflict'), files: sample }),
  /** Files that the merge would write, and that hold uncommitted work in the main folder. */
  z.object({ type: z.literal('in-the-way'), files: sample }),
  z.object({ type: z.literal('state'), text: z.string() }),
])
export type MergeObstacle = z.infer<typeof mergeObstacle>

export const mergePreview = z.object({
  version: z.string(),
  /** The branch that the main folder is on. */
  into: z.string().nullable(),
  /** Subjects, newest first. */
  commits: sample,
  uncommitted: sample,
  /** Changed in the worktree, and never merged, as Git ignores them. */
  envFiles: sample,
  /** For the commits as they are, without the uncommitted work. */
  obstacle: mergeObstacle.nullable(),
  busy: z.array(busyThread),
})
export type MergePreview = z.infer<typeof mergePreview>

export const mergeOutcome = z.discriminatedUnion('outcome', [
  z.object({ outcome: z.literal('merged'), text: z.string(), checkpointId: id }),
  /** The preview no longer holds, so nothing was merged. */
  z.object({ outcome: z.literal('stale') }),
  z.object({ outcome: z.literal('blocked'), obstacle: mergeObstacle, committed: z.boolean() }),
  z.object({ outcome: z.literal('failed'), step: z.enum(['commit', 'merge']), output: z.string() }),
])
export type MergeOutcome = z.infer<typeof mergeOutcome>

export const removalPreview = z.object({
  version: z.string(),
  /** Whether work is lost even with the branch kept. */
  losesWork: z.boolean(),
  uncommitted: sample,
  envFiles: sample,
  /** Commits that only the worktree's branch holds. They stay unless that is deleted too. */
  unmerged: sample,
  /** Commits that no branch holds. */
  loose: sample,
  /** Sentences about what else may be lost. */
  doubts: z.array(z.string()),
  /** Such as `node_modules/`. These go unasked. */
  ignored: sample,
  busy: z.array(busyThread),
})
export type RemovalPreview = z.infer<typeof removalPreview>
