import { resolve } from 'node:path'
import { plural } from '../../../shared/format.ts'
import { columns, safePath, safeText } from '../text.ts'
import type { Invocation, Result } from '../types.ts'

export async function run({ engine, folder, operands }: Invocation): Promise<Result> {
  const paths = operands.map((path) => resolve(folder, path))
  const result = await engine.work('imports.run', { paths })
  // A running engine may be of a version that has no `skippedFiles`.
  const { threads, notes, problems, cancelled, skippedFiles = [] } = result
  const failure = cancelled
    ? 'Cancelled. What was read is stored, and importing again adds the rest.'
    : problems.at(-1)
  if (failure && threads.length === 0 && problems.length <= 1) throw new Error(failure)

  const rows = threads.map(({ title, folder, actions, skippedLines }) => [
    safeText(title),
    folder === null ? '' : safePath(folder),
    plural(actions, 'action') + (skippedLines ? `, ${plural(skippedLines, 'line')} skipped` : ''),
  ])
  return {
    json: { threads, skippedFiles },
    lines: [`Imported ${plural(threads.length, 'thread')}.`, ...(rows.length ? columns(rows) : [])],
    warnings: [...notes, ...problems.filter((problem) => problem !== failure)],
    failure,
  }
}
