import { messageOf } from '../../../shared/errors.ts'
import type { Done, RestorePreview, Unrecorded } from '../../../shared/history.ts'
import { checkpointsAround } from '../lookup.ts'
import { oneLine } from '../text.ts'
import type { Invocation, Result } from '../types.ts'
import { describePreview, extentOf, notesOn, titlesOf } from './restore-wording.ts'

/** With nobody to ask again, a preview that has gone stale is made afresh only so often. */
const ATTEMPTS = 3

const refusal = (cause: string): Error => new Error(`Nothing was restored. ${cause}`)

/** The preview, cut down to what will be put back. */
async function previewOf(
  { engine, options, signal }: Invocation,
  checkpointId: string,
): Promise<RestorePreview> {
  const preview = await engine
    .work('restore.preview', { target: { checkpointId } })
    .catch((error: unknown) => {
      throw refusal(messageOf(signal.aborted ? signal.reason : error))
    })
  if (options['files-only']) {
    const notes = preview.databases.map(({ label }) => `The database ${label} stays as it is.`)
    return { ...preview, databases: [], notes: [...preview.notes, ...notes] }
  }
  // Files from then with a database from now may not work together, so that has to be asked for.
  const problems = preview.databases.flatMap(({ problem }) => problem ?? [])
  if (problems.length === 0) return preview
  throw refusal(
    `A database can't go back unless it is saved first. ${problems.join(' ')} Add --files-only to leave it as it is.`,
  )
}

/** Returns only if the restore may go ahead, and any busy threads be stopped. */
async function getConsent(
  { engine, terminal, options, signal }: Invocation,
  preview: RestorePreview,
  folder: string,
): Promise<void> {
  const { busy, files, databases } = preview
  if (options.yes) {
    if (busy.length === 0 || options['stop-threads']) return
    throw refusal(`${titlesOf(busy)} must first stop working in this folder. Add --stop-threads.`)
  }
  if (!terminal.canAsk) {
    if (!options.json) await terminal.print(describePreview(preview, folder))
    throw refusal(
      `This changes ${extentOf(preview)}, and there is no terminal to ask on. Add --yes.`,
    )
  }
  if (files.length + databases.length + busy.length === 0) return
  terminal.tell(describePreview(preview, folder))
  const question = `${busy.length > 0 ? 'Stop that work and restore' : 'Restore'}? This can be undone.`
  if (!(await engine.whileIdle(terminal.confirm(question, signal)))) throw refusal('')
}

function resultOf(
  { options }: Invocation,
  preview: RestorePreview,
  outcome: Done | Unrecorded,
  folder: string,
): Result {
  const { undo } = outcome
  const isDone = outcome.outcome === 'done'
  const problems = isDone ? outcome.problems : [`Belay could not record it: ${outcome.cause}`]
  const files = preview.files.map(({ path, kind, change }) => ({ path, kind, change }))
  const databases = preview.databases.map(({ label }) => label)
  const notes = notesOn(preview)
  const undoing = `To take this back: belay checkpoint restore ${undo}`
  return {
    json: { undo, folder, files, databases, notes, problems },
    lines: isDone ? [`${oneLine(outcome.text)}.`, undoing] : [undoing],
    // A person who was asked has read them already.
    warnings: options.yes ? notes : [],
    failure: problems.length > 0 ? `The files were restored. ${problems.join(' ')}` : undefined,
  }
}

export async function run(invocation: Invocation): Promise<Result> {
  const { engine, folder, operands, options, terminal } = invocation
  const { project, pick } = await checkpointsAround(engine, folder)
  const { id } = pick(operands[0] ?? '')
  for (let attempt = 0; !options.yes || attempt < ATTEMPTS; attempt++) {
    const preview = await previewOf(invocation, id)
    await getConsent(invocation, preview, project.folder)
    if (preview.busy.length > 0) await engine.call('restore.stopThreads', { projectId: project.id })
    const outcome = await engine.work('restore.confirm', {
      previewId: preview.id,
      scope: 'everything',
      files: [...preview.files.keys()],
      databases: preview.databases.map(({ key }) => key),
    })
    if (outcome.outcome === 'done' || outcome.outcome === 'unrecorded') {
      return resultOf(invocation, preview, outcome, project.folder)
    }
    if (!options.yes) terminal.tell(['That preview no longer holds, so nothing was written.', ''])
  }
  throw refusal('Files in the folder keep changing. Stop whatever writes to them, and try again.')
}
