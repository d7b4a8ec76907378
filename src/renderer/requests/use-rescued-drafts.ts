import { useEffect } from 'react'
import { addToDraft } from '../composer/drafts.ts'
import { useThread, useThreadState } from '../thread/context.ts'
import { showToast } from '../ui/toasts.ts'
import { forgetCardDraft, typedIn, useCardDrafts } from './card-drafts.ts'

/** A stop, a crash or a restart ends a card unanswered. What was typed in it goes to the message box. */
export function useRescuedDrafts(): void {
  const { threadId } = useThread()
  const requests = useThreadState((state) => state.requests)
  useEffect(() => {
    const rescue = (): void => {
      const orphan = Object.entries(useCardDrafts.getState()).find(
        ([requestId, draft]) =>
          draft.threadId === threadId &&
          !draft.answered &&
          !requests.some(({ id }) => id === requestId),
      )
      if (!orphan) return
      const [requestId, draft] = orphan
      const text = typedIn(draft)
      addToDraft(threadId, { text, images: [] })
      if (text) showToast('The card closed unanswered. What you typed in it is in the message box.')
      // This change of the drafts brings on the next one.
      forgetCardDraft(requestId)
    }
    const stop = useCardDrafts.subscribe(rescue)
    rescue()
    return stop
  }, [threadId, requests])
}
