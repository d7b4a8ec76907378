import type { FileDiff } from '../../shared/diff.ts'
import { diffContents } from './text-diff.ts'

export interface Replacement {
  old: string
  new: string
  all: boolean
}

/** `path` is absolute. */
export type ProposedEdit = { path: string } & (
  | { content: string }
  | { replacements: Replacement[] }
)

const withCrlf = (text: string): string => text.replace(/\r?\n/g, '\r\n')

function replace(text: string, replacement: Replacement): string | null {
  // Models write LF, and edit tools keep a file's own line ends.
  const adapt = text.includes('\r\n') ? withCrlf : (same: string): string => same
  const old = text.includes(replacement.old) ? replacement.old : adapt(replacement.old)
  if (!text.includes(old)) return null
  const put = (): string => adapt(replacement.new)
  return replacement.all && old ? text.replaceAll(old, put) : text.replace(old, put)
}

/** What a file would hold after an edit. Null if the edit doesn't fit it. */
export function contentAfter(current: string | null, edit: ProposedEdit): string | null {
  if ('content' in edit) return edit.content
  return edit.replacements.reduce<string | null>(
    (text, replacement) => (text === null ? null : replace(text, replacement)),
    current ?? '',
  )
}

/** What an edit would do to a file that now holds `current`, or doesn't exist. */
export function diffOfProposal(
  label: string,
  current: Uint8Array | null,
  edit: ProposedEdit,
): FileDiff {
  if ('content' in edit) return diffContents(label, current, Buffer.from(edit.content))
  const text = contentAfter(current && Buffer.from(current).toString(), edit)
  if (text !== null) return diffContents(label, current, Buffer.from(text))
  // The tool may still match it loosely, so show what would be swapped for what.
  const side = (key: 'old' | 'new'): Buffer =>
    Buffer.from(edit.replacements.map((replacement) => `${replacement[key]}\n`).join(''))
  return diffContents(label, side('old'), side('new'))
}
