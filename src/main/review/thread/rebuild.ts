import { applyPatch, parsePatch, reversePatch, type StructuredPatch } from 'diff'
import type { FileDiff } from '../../../shared/diff.ts'

/** A file's text, or null where there is no file. */
export type Text = string | null

function patchOf({ hunks, binary }: FileDiff): StructuredPatch | undefined {
  try {
    return binary ? undefined : parsePatch(`${hunks}\n`)[0]
  } catch {
    // Hunks that aren't well formed can't be replayed, and are then shown as they are.
    return undefined
  }
}

/** Undefined if the edit doesn't fit the text. */
function step(text: Text, edit: FileDiff, direction: 'forwards' | 'backwards'): Text | undefined {
  const [starts, ends] = direction === 'forwards' ? ['created', 'deleted'] : ['deleted', 'created']
  const patch = patchOf(edit)
  if (!patch || (text === null) !== (edit.change === starts)) return undefined
  const result = applyPatch(text ?? '', direction === 'forwards' ? patch : reversePatch(patch))
  if (result === false) return undefined
  if (edit.change !== ends) return result
  return result === '' ? null : undefined
}

function replay(
  text: Text,
  edits: FileDiff[],
  direction: 'forwards' | 'backwards',
): Text | undefined {
  let current: Text | undefined = text
  for (const edit of edits) if (current !== undefined) current = step(current, edit, direction)
  return current
}

/** The text with these edits made, oldest first. Undefined if one doesn't fit. */
export const withEdits = (text: Text, edits: FileDiff[]): Text | undefined =>
  replay(text, edits, 'forwards')

/** The text with these edits taken out again, and everyone else's left in. */
export const withoutEdits = (text: Text, edits: FileDiff[]): Text | undefined =>
  replay(text, edits.toReversed(), 'backwards')
