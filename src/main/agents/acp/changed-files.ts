import { contentAfter, type ProposedEdit } from '../../review/proposed-edit.ts'
import { readForDiff } from '../../review/read-for-diff.ts'
import { withFiles, type Files } from '../tools/edits.ts'
import { absolute, type Place } from '../tools/place.ts'
import type { ToolCall } from '../types.ts'
import type { Reading } from './reading.ts'

const SECTION = /^\*\*\* (Add|Update|Delete) File:(.*)\n(?:\*\*\* Move to:(.*)\n)?/
const END_OF_FILE = '*** End of File'

async function textOf(path: string): Promise<string | null> {
  const bytes = await readForDiff(path)
  return bytes && Buffer.from(bytes).toString()
}

const side = (lines: string[], mark: string): string[] =>
  lines.filter((line) => ['', ' ', mark].includes(line.charAt(0))).map((line) => line.slice(1))

/** Each hunk is sought after the one before, and after the line that its "@@" names. */
function applyHunks(current: string, body: string): string | null {
  const lineEnd = current.includes('\r\n') ? '\r\n' : '\n'
  let lines = current.replace(/\r?\n$/, '').split(lineEnd)
  let from = 0
  for (const hunk of body.split(/^(?=@@)/m)) {
    const said = hunk.replace(/\n+$/, '').split('\n')
    const anchor = hunk.startsWith('@@') ? said.shift()?.slice(2).trim() : ''
    if (anchor) from = lines.findIndex((line, at) => at >= from && line.trim() === anchor) + 1
    if (anchor && from === 0) return null
    if (said.length === 0) continue
    const [old, put] = [side(said, '-'), side(said, '+')]
    if (said.includes(END_OF_FILE)) from = Math.max(from, lines.length - old.length)
    const at = lines.findIndex(
      (_, start) => start >= from && old.every((line, index) => lines[start + index] === line),
    )
    // Agents differ on where a hunk with no context goes.
    if (at < 0 || old.length === 0) return null
    lines = [...lines.slice(0, at), ...put, ...lines.slice(at + old.length)]
    from = at + put.length
  }
  return lines.join(lineEnd) + lineEnd
}

async function afterSection(section: string, place: Place): Promise<Files | null> {
  const [header = '', type, name = '', movedTo] = SECTION.exec(section) ?? []
  const [path, body] = [absolute(name, place), section.slice(header.length)]
  if (type === 'Delete') return [{ path, content: null }]
  if (type === 'Add') {
    const added = body.split('\n').filter((line) => line.startsWith('+'))
    return [{ path, content: added.map((line) => `${line.slice(1)}\n`).join('') }]
  }
  const current = type ? await textOf(path) : null
  const content = current === null ? null : applyHunks(current, body)
  if (content === null) return null
  if (!movedTo) return [{ path, content }]
  return [
    { path, content: null },
    { path: absolute(movedTo, place), content },
  ]
}

async function afterEdit(edit: ProposedEdit): Promise<Files | null> {
  const content = contentAfter(await textOf(edit.path), edit)
  return content === null ? null : [{ path: edit.path, content }]
}

/** The call with what its files would hold. Where that can't be told, its card shows all of its input. */
export async function withContents(
  call: ToolCall,
  reading: Reading,
  place: Place,
): Promise<ToolCall> {
  const { intent } = call
  const isKnown = call.edit && 'content' in call.edit
  if (reading.does !== 'edit' || intent.type !== 'edit' || isKnown) return call
  const sections = reading.patch?.split(/^(?=\*\*\* (?:Add|Update|Delete) File:)/m).slice(1)
  const changes =
    sections?.map((section) => afterSection(section, place)) ?? reading.edits?.map(afterEdit)
  if (!changes) return call
  // A file that can't be read has no diff.
  const each = await Promise.all(changes).catch(() => [null])
  const files = each.flatMap((some) => some ?? [])
  const isWhole =
    !each.includes(null) &&
    files.length === intent.paths.length &&
    intent.paths.every((named) => files.some(({ path }) => path === named))
  if (files.length === 0 || !isWhole) return { ...call, edit: undefined }
  return withFiles(call, files)
}
