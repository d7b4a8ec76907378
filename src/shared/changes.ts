import { z } from 'zod'
import { fileDiff, lineCounts } from './diff.ts'
import { id, time } from './workspace.ts'

export const FILES_PER_PAGE = 100

/** A whole thread's changes come from its review. */
export const scope = z.discriminatedUnion('type', [
  /** With no `turnId`, the latest turn. */
  z.object({ type: z.literal('turn'), turnId: id.nullable() }),
  z.object({ type: z.literal('uncommitted') }),
  z.object({ type: z.literal('branch') }),
])
export type Scope = z.infer<typeof scope>

/** Uncommitted changes fall into the first three groups. Every other scope is one group. */
export const groupName = z.enum(['conflicted', 'staged', 'unstaged', 'branch', 'turn', 'thread'])
export type GroupName = z.infer<typeof groupName>

export const fileRef = z.object({
  /** From the project's folder. A staged file elsewhere in the repository starts with `../`. */
  path: z.string().min(1),
  /** The path that it was renamed from. */
  from: z.string().nullable(),
})
export type FileRef = z.infer<typeof fileRef>

const fileRow = fileRef.extend({
  change: z.enum(['created', 'modified', 'deleted', 'renamed', 'conflicted']),
  /** Differs whenever either side of the change does. */
  version: z.string(),
  /** Null where there is no text to count. */
  counts: lineCounts.nullable(),
  /** What the lines don't show, such as "now executable". */
  remark: z.string().nullable(),
})
export type FileRow = z.infer<typeof fileRow>

export const fileGroup = z.object({
  name: groupName,
  total: z.number(),
  /** Stands for all of its files, on every page. */
  version: z.string(),
  page: z.number(),
  files: z.array(fileRow),
  /** Sentences about the group as a whole. */
  notes: z.array(z.string()),
})
export type FileGroup = z.infer<typeof fileGroup>

/** The page wanted of each group; the first, if left out. */
export const pages = z.partialRecord(groupName, z.number().int().min(0))
export type Pages = z.infer<typeof pages>

export const fileChanges = z.object({
  version: z.string(),
  /** More than one where others changed the file between a thread's edits. */
  parts: z.array(fileDiff.extend({ caption: z.string().optional() })),
  /** An id for each hunk, if hunks can be staged or discarded one by one. */
  hunkIds: z.array(z.string()),
})
export type FileChanges = z.infer<typeof fileChanges>

/** What an action is for, exactly as it was shown. */
export const selection = z.discriminatedUnion('type', [
  z.object({ type: z.literal('group'), version: z.string() }),
  fileRef.extend({ type: z.literal('file'), version: z.string() }),
  fileRef.extend({ type: z.literal('hunk'), hunkId: z.string() }),
])
export type Selection = z.infer<typeof selection>

export const repositoryState = z.object({
  /** Null with a detached HEAD. */
  branch: z.string().nullable(),
  /** Null before the first commit. */
  commit: z.string().nullable(),
  inProgress: z.enum(['merge', 'rebase', 'cherry-pick', 'revert']).nullable(),
  /** Where a push goes. `distance` is null while the remote isn't known to have the branch. */
  push: z
    .object({
      remote: z.string(),
      branch: z.string(),
      distance: z.object({ ahead: z.number(), behind: z.number() }).nullable(),
    })
    .nullable(),
  /** The branch that this one would be merged into. `commits` are those that it lacks. */
  base: z
    .object({ remote: z.string().nullable(), branch: z.string(), commits: z.number() })
    .nullable(),
})
export type RepositoryState = z.infer<typeof repositoryState>

export const turnChoice = z.object({ id, prompt: z.string().nullable(), at: time })
export type TurnChoice = z.infer<typeof turnChoice>

/** How a program that the person started has ended. `output` is in its own words. */
export const commandOutcome = z.object({
  outcome: z.enum(['done', 'failed', 'cancelled']),
  output: z.string(),
})
export type CommandOutcome = z.infer<typeof commandOutcome>

export const pullRequestPlan = z.object({
  head: z.string(),
  base: z.string(),
  title: z.string(),
  body: z.string(),
  hasGh: z.boolean(),
  /** Null if the remote has no web address, as with a folder. */
  compareUrl: z.string().nullable(),
})
export type PullRequestPlan = z.infer<typeof pullRequestPlan>

/** The wanted page of a list, or its last if the list has shrunk. */
export function pageOf<Item>(items: Item[], wanted = 0): { page: number; shown: Item[] } {
  const page = Math.max(0, Math.min(wanted, Math.ceil(items.length / FILES_PER_PAGE) - 1))
  return { page, shown: items.slice(page * FILES_PER_PAGE, (page + 1) * FILES_PER_PAGE) }
}

/** "origin/main", or "main" for a local branch. */
export const branchLabel = (at: { remote: string | null; branch: string }): string =>
  at.remote === null ? at.branch : `${at.remote}/${at.branch}`
