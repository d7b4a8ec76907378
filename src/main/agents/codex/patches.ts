import { applyPatch } from 'diff'
import { firstLine } from '../../../shared/format.ts'
import { displayPath } from '../../projects/paths.ts'
import { readForDiff } from '../../review/read-for-diff.ts'
import { describeTool } from '../tools/describe.ts'
import { withFiles, type Files } from '../tools/edits.ts'
import type { Place } from '../tools/place.ts'
import type { ToolCall } from '../types.ts'
import type { FileChange } from './protocol.ts'

const pathsOf = ({ path, kind }: FileChange): string[] =>
  kind.move_path ? [path, kind.move_path] : [path]

async function filesAfter({ path, kind, diff }: FileChange): Promise<Files> {
  if (kind.type !== 'update') return [{ path, content: kind.type === 'add' ? diff : null }]
  const movedTo = kind.move_path
  const hunks = movedTo ? diff.slice(0, diff.lastIndexOf('\n\nMoved to: ')) : diff
  const current = Buffer.from((await readForDiff(path)) ?? []).toString()
  const content = applyPatch(current, hunks, { autoConvertLineEndings: false })
  if (content === false) throw new Error(`${path} has changed since the patch was made.`)
  if (!movedTo || movedTo === path) return [{ path, content }]
  return [
    { path, content: null },
    { path: movedTo, content },
  ]
}

/** A patch, by the changes that Codex worked out from it. */
export function patchCall(id: string, changes: FileChange[], place: Place): ToolCall {
  const paths = [...new Set(changes.flatMap(pathsOf))]
  const names = changes.map((change) =>
    pathsOf(change)
      .map((path) => displayPath(place.folder, path))
      .join(' → '),
  )
  return {
    ...describeTool(id, 'apply_patch', { changes }, place),
    object: firstLine(
      `${names.length > 3 ? `${names.length} files: ` : ''}${names.join(', ')}`,
      400,
    ),
    intent: { type: 'edit', paths },
    path: paths.length === 1 ? paths[0] : undefined,
  }
}

/** The call with what its files would hold. Where that can't be told, its card shows Codex's own hunks. */
export async function withContents(call: ToolCall, changes: FileChange[]): Promise<ToolCall> {
  const files = await Promise.all(changes.map(filesAfter)).then(
    (each) => each.flat(),
    () => [],
  )
  if (files.length === 0 || new Set(files.map(({ path }) => path)).size < files.length) return call
  return withFiles(call, files)
}
