import { messageOf } from '../../../shared/errors.ts'
import type { PreviewDatabase } from '../../../shared/history.ts'
import type { DatabaseRef, DatabaseSnapshot } from '../../databases/types.ts'
import type { Folder } from '../folders.ts'
import type { CheckpointRecord } from '../records/checkpoints.ts'
import type { Services } from '../services.ts'
import type { Work } from '../works.ts'

export interface DatabaseOffer {
  snapshot: DatabaseSnapshot
  row: PreviewDatabase
  /** The other threads that use it. */
  threadIds: string[]
}

function whyMissing(services: Services, checkpoint: CheckpointRecord, ref: DatabaseRef): string {
  if (checkpoint.databaseNote) return checkpoint.databaseNote
  if (!services.databases.isAllowed(checkpoint.projectId, ref)) {
    return 'Its server is not on this machine. You can opt in to it in Settings.'
  }
  if (!services.store.settings.read().databaseInCheckpoints) {
    return '“Database in checkpoints” is off in Settings.'
  }
  return checkpoint.kind === 'action'
    ? 'It is saved before each message, not before each action.'
    : "It was not saved as the app's database then."
}

/** A sentence for each of the app's databases that a restore of this checkpoint leaves alone. */
export function databaseNotes(
  services: Services,
  { discovery }: Folder,
  checkpoint: CheckpointRecord,
): string[] {
  const saved = services.checkpoints.databases(checkpoint.id).map(({ database }) => database.key)
  const opening = saved.length === 0 ? 'Only files go back: the' : 'The'
  return [
    ...discovery.databases
      .filter(({ key }) => !saved.includes(key))
      .map(
        (ref) =>
          `${opening} database ${ref.label} stays as it is. ${whyMissing(services, checkpoint, ref)}`,
      ),
    ...discovery.notCovered.map(({ label, reason }) => `${label} is not covered. ${reason}`),
  ]
}

/** The checkpoint's databases, less those that hold just what they held then. */
export async function offerDatabases(
  { store, checkpoints, databases }: Services,
  checkpoint: CheckpointRecord,
  threadId: string | null,
  work: Work,
): Promise<DatabaseOffer[]> {
  const offers: DatabaseOffer[] = []
  for (const snapshot of checkpoints.databases(checkpoint.id)) {
    const { key, label } = snapshot.database
    let problem: string | null = null
    try {
      const present = await databases.digest(checkpoint.projectId, snapshot.database, work)
      if (present === snapshot.digest) continue
    } catch (error) {
      if (work.signal.aborted) throw error
      problem = messageOf(error)
    }
    const users = checkpoints
      .threadsUsing(key)
      .map((id) => store.threads.get(id))
      .filter(({ archived, updatedAt }) => !archived || updatedAt > checkpoint.at)
      .filter(({ id }) => id !== threadId)
    const sharedWith = users
      .filter(({ id }) => id !== checkpoint.threadId)
      .map(({ title }) => title)
    const threadIds = users.map(({ id }) => id)
    offers.push({ snapshot, row: { key, label, sharedWith, problem }, threadIds })
  }
  return offers
}
