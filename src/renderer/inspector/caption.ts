import type { ActionBody, DiffBasis } from '../../shared/action-detail.ts'
import type { ActionItem } from '../../shared/items.ts'

const CAPTIONS: Record<DiffBasis, string> = {
  fragment: 'against the replaced fragment',
  written: 'against the version written earlier in this session',
  read: 'against the version read earlier in this session',
  new: 'a new file',
  unknown: "its earlier version isn't known",
}

/** What an edit's diff was computed against, or that it was only proposed. */
export function captionFor(
  { diff, basis }: Extract<ActionBody, { type: 'edit' }>,
  status: ActionItem['status'],
): string {
  if (status === 'error' || status === 'denied') return 'proposed, and not applied'
  if (status !== 'done') return 'as proposed'
  if (basis) return CAPTIONS[basis]
  return diff.change === 'created' ? CAPTIONS.new : 'against the file as it was before this action'
}
