import { z } from 'zod'
import { fileDiff } from './diff.ts'
import { findHit } from './contract/find.ts'
import { actionItem, actionKind } from './items.ts'
import { id, time } from './workspace.ts'

const searchHit = z.object({
  itemId: id,
  part: findHit.shape.part,
  source: z.enum(['user', 'reply', 'reasoning', 'action', 'todos', 'notice']),
  kind: actionKind.nullable(),
  at: time,
  /** One line around the first match. */
  snippet: z.array(z.object({ text: z.string(), marked: z.boolean() })),
  /** What to find in the thread to show this match, and how often it was seen in this part. */
  find: z.object({ query: z.string(), count: z.number() }),
})
export type SearchHit = z.infer<typeof searchHit>

/** A thread's latest matches. */
const threadHits = z.object({ threadId: id, hits: z.array(searchHit), more: z.boolean() })
export type ThreadHits = z.infer<typeof threadHits>

/** `path` is relative if it is in the project, else whole. */
const projectFile = z.object({ projectId: id, path: z.string() })
export type ProjectFile = z.infer<typeof projectFile>

export const searchResults = z.object({
  threads: z.array(threadHits),
  /** Whether further threads match. */
  more: z.boolean(),
  /** Files that actions have written, and whose path matches. */
  files: z.array(projectFile),
})
export type SearchResults = z.infer<typeof searchResults>

/** An action that changed a file. */
export const fileTouch = z.object({
  threadId: id,
  action: actionItem,
  /** Null if only the action's words name the file. */
  change: fileDiff.shape.change.nullable(),
  /** An edit tool wrote it; a checkpoint shows that it changed while this ran; a command names it. */
  evidence: z.enum(['edit', 'checkpoint', 'command']),
  /** Why it may be another's work, as the end of a sentence. */
  doubt: z.string().nullable(),
})
export type FileTouch = z.infer<typeof fileTouch>
