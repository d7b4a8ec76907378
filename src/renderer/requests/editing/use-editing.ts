import { useCallback, useEffect, useRef } from 'react'
import type { EditableCall, RequestOf, RevisionReview } from '../../../shared/requests.ts'
import { call } from '../../bridge.ts'
import { useThread } from '../../thread/context.ts'
import { showToast } from '../../ui/toasts.ts'
import { useLatest } from '../../ui/use-latest.ts'
import { useCardDraft } from '../card-drafts.ts'
import { isChanged, type EditDraft } from './draft.ts'
import { countHunks } from './hunks.ts'

export interface Editing {
  draft: EditDraft | undefined
  changed: boolean
  /** What the draft would do. It lags a moment behind the typing, until `fresh`. */
  review: RevisionReview | undefined
  fresh: boolean
  /** Why the draft can't be allowed. */
  problem: string | undefined
  /** The file is no longer the one that the draft was made from. */
  stale: boolean
  /** Starts from the proposal, dropping any draft. */
  begin: () => Promise<void>
  change: (patch: Partial<EditDraft>) => void
  discard: () => void
  recheck: () => void
  /** Whether a field that has just appeared should take the focus. True once after `begin`. */
  takeFocus: () => boolean
  /** What to send. Null if it would now do something other than the card says. */
  confirm: () => Promise<EditableCall | null>
}

export function useEditing({ id: requestId, preview }: RequestOf<'approval'>): Editing {
  const { threadId } = useThread()
  const [{ edit: draft }, changeCard] = useCardDraft(requestId)
  const wantsFocus = useRef(false)
  const revision = draft?.revision
  const load = useCallback(
    async () => revision && call('requests.review', { threadId, requestId, revision }),
    [threadId, requestId, revision],
  )
  const { value, error, fresh, reload } = useLatest(load)
  // The person may have been away changing the file.
  useEffect(() => {
    window.addEventListener('focus', reload)
    return () => window.removeEventListener('focus', reload)
  }, [reload])

  const review = draft && value
  const isProposedFile =
    review?.preview.type === 'diff' &&
    draft?.proposed.type === 'file' &&
    review.preview.diff.path === draft.proposed.path
  return {
    ...{ draft, review, fresh, problem: draft && error, recheck: reload },
    changed: draft !== undefined && isChanged(draft),
    stale: isProposedFile && review.version !== draft.version,
    async begin() {
      const start = await call('requests.editable', { threadId, requestId })
      const view = preview.type === 'diff' && countHunks(preview.diff) > 1 ? 'changes' : 'text'
      wantsFocus.current = true
      changeCard({ edit: { ...start, proposed: start.revision, view, startedAt: Date.now() } })
    },
    change: (patch) => draft && changeCard({ edit: { ...draft, ...patch } }),
    discard: () => changeCard({ edit: undefined }),
    takeFocus() {
      const stillHere = document.activeElement?.closest(`[data-request-id="${requestId}"]`)
      const wanted = wantsFocus.current && Boolean(stillHere)
      wantsFocus.current = false
      return wanted
    },
    async confirm() {
      const now = await load()
      if (!revision || !now) return null
      const { version, handsBack } = now
      if (version === review?.version && handsBack === review.handsBack)
        return { revision, version }
      reload()
      showToast('Nothing has run: the card was out of date. Look at it again.')
      return null
    },
  }
}
