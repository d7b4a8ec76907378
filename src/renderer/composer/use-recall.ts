import { useRef, type KeyboardEvent } from 'react'
import { call } from '../bridge.ts'
import { isKeyFor } from '../shortcuts/keys.ts'
import { useThread } from '../thread/context.ts'
import { attempt } from '../ui/toasts.ts'
import { draftOf } from './drafts.ts'

interface Browsing {
  messages: Promise<string[]>
  /** From -1, the empty box, to the oldest. */
  index: number
  shown: string
}

/**
 * Up and Down walk through earlier messages. The walk starts only from an empty box and ends at
 * the first edit, so it never replaces what the person typed. Gives whether the key was taken.
 */
export function useRecall(
  show: (text: string) => void,
): (event: KeyboardEvent<HTMLTextAreaElement>) => boolean {
  const { threadId } = useThread()
  const browsing = useRef<Browsing>(null)

  const step = async (walk: Browsing, by: number): Promise<void> => {
    const messages = await walk.messages.catch((error: unknown) => {
      browsing.current = null
      throw error
    })
    if (draftOf(threadId).text !== walk.shown) return
    walk.index = Math.max(-1, Math.min(walk.index + by, messages.length - 1))
    walk.shown = messages[walk.index] ?? ''
    show(walk.shown)
  }

  return ({ nativeEvent, currentTarget: { value, selectionStart } }) => {
    const isBack = isKeyFor('recall', nativeEvent)
    if (!isBack && !isKeyFor('recall-later', nativeEvent)) return false
    if (selectionStart !== value.length) return false
    if (value === '' && isBack) {
      browsing.current = { messages: call('threads.recall', { threadId }), index: -1, shown: '' }
    }
    if (browsing.current?.shown !== value) return false
    attempt(step(browsing.current, isBack ? 1 : -1))
    return true
  }
}
