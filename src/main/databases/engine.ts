import type { Connection } from './connection.ts'
import type { Limits } from './limits.ts'

/** The digest of a database that holds nothing or doesn't exist. */
export const EMPTY_DIGEST = 'empty'

export interface Job {
  /** The snapshot's data: written by a save, read by a restore. */
  dataFile: string
  /** A private folder, deleted when the job ends. */
  scratchDir: string
  limits: Limits
  signal: AbortSignal
}

export interface Saved {
  /** False for a database that wasn't there; its data file stays empty. */
  existed: boolean
  digest: string
  /** What it takes to make the database again, such as its encoding. */
  settings: Record<string, string>
}

export const ABSENT: Saved = { existed: false, digest: EMPTY_DIGEST, settings: {} }

/** The server turned the connection down. Nothing has changed, so other credentials may be tried. */
export class ConnectionRefused extends Error {}

export interface Engine<Target extends Connection> {
  save(target: Target, job: Job): Promise<Saved>
  restore(target: Target, saved: Saved, job: Job): Promise<void>
}
