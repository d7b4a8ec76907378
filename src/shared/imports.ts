import { z } from 'zod'
import { id, time } from './workspace.ts'

/** A session in an agent's own folder. */
export const foundSession = z.object({
  path: z.string(),
  agentId: id,
  title: z.string(),
  /** Null if the log doesn't say. */
  folder: z.string().nullable(),
  updatedAt: time,
  bytes: z.number(),
  /** Set once it has been imported. */
  threadId: id.nullable(),
})
export type FoundSession = z.infer<typeof foundSession>

/** The counts are of the whole log, however much of it was new. */
const importedThread = z.object({
  id,
  title: z.string(),
  folder: z.string().nullable(),
  actions: z.number(),
  outputTokens: z.number(),
  /** Damaged, unfinished or of an unknown kind. */
  skippedLines: z.number(),
  unknownRecords: z.number(),
})
export type ImportedThread = z.infer<typeof importedThread>

export const importResult = z.object({
  threads: z.array(importedThread),
  /** Why a file gives no thread. */
  notes: z.array(z.string()),
  /** The `.jsonl` files in a folder that are part of no session. Each has a note. */
  skippedFiles: z.array(z.string()),
  /** What could not be imported, and why. */
  problems: z.array(z.string()),
  cancelled: z.boolean(),
})
export type ImportResult = z.infer<typeof importResult>

export const importStatus = z.object({
  threadId: id,
  /** `partial` is an import that was cancelled or failed. */
  state: z.enum(['reading', 'partial', 'done']),
  /** How much of the log is stored, from 0 to 1. */
  share: z.number(),
  /** The log was written a moment ago, and Belay is watching it. */
  live: z.boolean(),
  skippedLines: z.number(),
  folderMissing: z.boolean(),
  problem: z.string().nullable(),
})
export type ImportStatus = z.infer<typeof importStatus>
