import { refuseHomeFolder } from '../../history/disk/limits.ts'
import { UsageError } from '../errors.ts'
import { projectAround } from '../lookup.ts'
import { safePath } from '../text.ts'
import type { Invocation, Result } from '../types.ts'

const MAX_NAME_LENGTH = 200

export async function run({ engine, folder, options, signal }: Invocation): Promise<Result> {
  const name = typeof options.name === 'string' ? options.name.trim() : undefined
  if (name && name.length > MAX_NAME_LENGTH) {
    throw new UsageError(`A name can have at most ${MAX_NAME_LENGTH} characters.`)
  }
  // The save would refuse it too, but only after it had become a project.
  refuseHomeFolder(folder, process.env)
  const around = await projectAround(engine, folder)
  const { id: projectId } = await engine.call('projects.open', { folder })
  const { id, problems } = await engine.work('checkpoints.save', { projectId, name })

  const warnings = problems.map((problem) => `The files are saved, but not a database. ${problem}`)
  if (around && around.id !== projectId) {
    warnings.push(
      `${folder} is now a project of its own. To work on all of ${around.folder}, name it with -C.`,
    )
  }
  return {
    json: { id, folder, problems },
    lines: [`Saved checkpoint ${id} of ${safePath(folder)}`],
    warnings,
    failure: signal.aborted && problems.length > 0 ? 'Cancelled.' : undefined,
  }
}
