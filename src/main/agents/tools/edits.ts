import type { ProposedEdit, Replacement } from '../../review/proposed-edit.ts'
import type { ToolCall } from '../types.ts'
import { field, firstText, list } from './fields.ts'
import { absolute, type Place } from './place.ts'

const OLD_FIELDS = 'old_string oldString oldText old_text'
const NEW_FIELDS = 'new_string newString newText new_text'
const PATCH_FILE = /^(?:\*\*\* (?:Update|Add|Delete) File: |\+\+\+ (?:b\/)?)(.+)$/gm

/** Each hunk of a patch swaps its old side for its new side. */
function hunksOf(patch: string): Replacement[] {
  const side = (hunk: string, mark: string): string =>
    hunk
      .split('\n')
      .filter((line) => line.startsWith(' ') || line.startsWith(mark))
      .map((line) => line.slice(1))
      .join('\n')
  const firstChange = patch.search(/^(@@|\*\*\* \w+ File: )/m)
  return patch
    .slice(Math.max(0, firstChange))
    .split(/^@@.*$/m)
    .map((hunk) => ({ old: side(hunk, '-'), new: side(hunk, '+'), all: false }))
    .filter((hunk) => hunk.old !== hunk.new)
}

function patchEdit(input: unknown, named: string, place: Place): ProposedEdit | undefined {
  const patch = typeof input === 'string' ? input : firstText(input, 'patch patchText diff input')
  const files = [...patch.matchAll(PATCH_FILE)].map((match) => match[1] ?? '')
  const file = named || files[0]
  if (!patch || !file || files.length > 1) return undefined
  return { path: absolute(file, place), replacements: hunksOf(patch) }
}

/** The change that an edit tool's input asks for, if it is to one file and can be told. */
export function proposedEdit(
  input: unknown,
  named: string,
  place: Place,
): ProposedEdit | undefined {
  const path = absolute(named, place)
  const replacements = (field(input, 'edits') ? list(input, 'edits') : [input])
    .map((edit) => ({
      old: firstText(edit, OLD_FIELDS),
      new: firstText(edit, NEW_FIELDS),
      all: field(edit, 'replace_all') === true || field(edit, 'replaceAll') === true,
    }))
    .filter((replacement) => replacement.old !== replacement.new)
  const content = field(input, 'content')
  // With both, there is no telling which the tool will use.
  if (typeof content === 'string' && replacements.length > 0) return undefined
  if (named && typeof content === 'string') return { path, content }
  return named && replacements.length > 0 ? { path, replacements } : patchEdit(input, named, place)
}

export type Files = NonNullable<ToolCall['files']>

/** One file that is to stay is the call's `edit`. Several, or a deletion, are its `files`. */
export function withFiles(call: ToolCall, files: Files): ToolCall {
  const [first] = files
  return first && first.content !== null && files.length === 1
    ? { ...call, edit: { path: first.path, content: first.content } }
    : { ...call, files }
}
