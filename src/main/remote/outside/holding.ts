import type { Work } from '../../history/works.ts'
import { abortable } from '../../threads/abortable.ts'
import type { ProjectCall } from './types.ts'

export const SAVING = 'Saving a checkpoint'

/** Waits for restores and other keys, and keeps agents from starting to write meanwhile. */
export async function holdingAlone<Value>(
  { threads, history, project, signal }: ProjectCall,
  task: (work: Work) => Promise<Value>,
): Promise<Value> {
  const progress = { hasBegun: false }
  const done = threads.holdingAlone(project.id, () => {
    signal.throwIfAborted()
    progress.hasBegun = true
    return history.works.run({ label: SAVING, signal }, task)
  })
  // The wait can be given up at once. Work that has begun is seen to its end.
  return abortable(done, signal).catch((error: unknown) => {
    if (progress.hasBegun) return done
    throw error
  })
}

/** The same, but refuses a change that checkpoints could not take back. */
export const holdingToEdit = <Value>(
  call: ProjectCall,
  task: (work: Work) => Promise<Value>,
): Promise<Value> =>
  holdingAlone(call, (work) => {
    refuseIfUncovered(call)
    return task(work)
  })

export function refuseIfUncovered({ store, project }: ProjectCall): void {
  const { name, settings, removedAt } = store.projects.get(project.id)
  if (removedAt !== null) throw new Error('The project has been removed from Belay.')
  if (settings.checkpoints) return
  throw new Error(
    `Checkpoints are switched off for ${name}, so this could not be taken back, and nothing was changed. The user can switch them on in Settings.`,
  )
}
