import type { Folder } from './folders.ts'
import type { NewCheckpoint } from './records/checkpoints.ts'
import type { Services } from './services.ts'
import type { Work } from './works.ts'

/** A full checkpoint, with the app's databases. A dump that fails is one of its `problems`. */
export async function saveCheckpoint(
  services: Services,
  about: NewCheckpoint,
  work: Work,
): Promise<{ id: string; problems: string[] }> {
  const { folders, checkpoints, databases, events } = services
  const { projectId } = about
  const folder = await folders.covered(projectId)
  const id = checkpoints.add(await folder.snapshot(work), about)
  const { snapshots, problems } = await databases.saveAll(
    projectId,
    folder.discovery.databases,
    work,
  )
  checkpoints.addDatabases(id, snapshots, problems.join(' ') || null)
  events.emit('history.changed', { projectId })
  return { id, problems }
}

/** Saves the folder as it is found, unless the latest checkpoint already holds that. */
export async function saveOnOpening(services: Services, folder: Folder, work: Work): Promise<void> {
  const { checkpoints, events } = services
  const { projectId } = folder
  const snapshot = await folder.snapshot(work)
  if (checkpoints.latest(projectId)?.snapshot === snapshot.id) return
  checkpoints.add(snapshot, { projectId, kind: 'automatic', label: 'Project opened' })
  events.emit('history.changed', { projectId })
}
