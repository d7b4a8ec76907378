import { dirname } from 'node:path'
import { readOrNull, removeFile, syncFolder } from '../fs.ts'
import type { StoreDir } from '../objects/store-dir.ts'
import type { Entry, FileChange, SnapshotId, StoredPath } from '../types.ts'

/** On disk from before the first write of a restore until after its last. */
export interface Journal {
  label: string
  safety: SnapshotId
  /** Part of the name of every staged file. */
  token: string
  changes: FileChange[]
  /** Each folder that the changes could make, remove or alter; null if there was none before. */
  folders: [StoredPath, Entry | null][]
}

export function writeJournal(dir: StoreDir, journal: Journal): Promise<void> {
  return dir.write(dir.journal, JSON.stringify(journal))
}

export function readJournal(dir: StoreDir): Journal | null {
  const file = readOrNull(dir.journal)
  return file && (JSON.parse(file.toString()) as Journal)
}

export async function clearJournal(dir: StoreDir): Promise<void> {
  removeFile(dir.journal)
  await syncFolder(dirname(dir.journal))
}
