import { firstLine } from '../../shared/format.ts'
import type { Additions } from './rows/types.ts'
import type { SessionLog } from './types.ts'

/** A command or a thought can keep a running session's log still for this long. */
export const QUIET_MS = 10 * 60_000

export const isRecent = (at: number): boolean => Math.abs(Date.now() - at) < QUIET_MS

export const titleFor = (words: string): string => firstLine(words, 60) || 'Untitled session'

/** How much of one file is stored. */
export interface Cursor {
  path: string
  /** Its size when it was last read to its end. */
  bytes: number
  records: number
  /** Tells the last of those records from another. */
  mark: string
  /** The latest of their times. */
  at: number
  /** For a file that was found rewritten: up to when it was stored by then. */
  storedUntil?: number
}

/** Stored as JSON. The counts are of the log as far as it has been read. */
export interface Progress {
  cursors: Record<string, Cursor>
  complete: boolean
  share: number
  title: string
  lastAt: number
  actions: number
  outputTokens: number
  damagedLines: number
  unfinishedLines: number
  unknownRecords: number
}

export interface ReadingSpec {
  log: SessionLog
  home: string
  /** For the ids of its rows. */
  prefix: string
  stored: Progress | null
}

export interface Batch extends Additions {
  progress: Progress
}
