import { useEffect, type RefObject } from 'react'
import { create } from 'zustand'
import { showThread } from '../workspace/navigation.ts'

const useOpened = create<{ requestId: string | null; focused: boolean }>(() => ({
  requestId: null,
  focused: true,
}))

/** Goes to a card at the person's wish, which is the only time that a card gets the focus. */
export function openRequest(threadId: string, requestId: string): void {
  showThread(threadId, { requestId })
  useOpened.setState({ requestId, focused: false })
}

export const lastOpenedRequest = (): string | null => useOpened.getState().requestId

export function useFocusWhenOpened(
  requestId: string | undefined,
  card: RefObject<HTMLElement | null>,
): void {
  const due = useOpened((opened) => opened.requestId === requestId && !opened.focused)
  useEffect(() => {
    if (!due) return
    card.current?.focus({ preventScroll: true })
    useOpened.setState({ focused: true })
  }, [due, card])
}
