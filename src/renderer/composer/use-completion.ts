import { useState, type KeyboardEvent } from 'react'
import { complete, triggerAt, type Suggestion, type Trigger } from './completion.ts'
import { useSuggestions, type Suggested } from './use-suggestions.ts'

export interface Completion extends Suggested {
  trigger: Trigger | null
  active: number
  setActive: (index: number) => void
  accept: (suggestion: Suggestion) => void
  /** Call as the person types or moves the caret. Text that came any other way suggests nothing. */
  follow: (field: HTMLTextAreaElement, typed: boolean) => void
  close: () => void
  /** Whether the key was the popup's. */
  takesKey: (event: KeyboardEvent) => boolean
}

/** The popup of `/` commands and `@` files. */
export function useCompletion(
  text: string,
  replace: (text: string, caret: number) => void,
): Completion {
  const [typing, setTyping] = useState<{ text: string; caret: number } | null>(null)
  const [highlighted, setActive] = useState(0)
  const trigger = typing?.text === text ? triggerAt(text, typing.caret) : null
  const suggested = useSuggestions(trigger)
  const { items, stale } = suggested
  const active = Math.min(highlighted, items.length - 1)

  const close = (): void => setTyping(null)
  const follow = ({ value, selectionEnd: caret }: HTMLTextAreaElement, typed: boolean): void => {
    if (typed) setActive(0)
    setTyping((before) => (typed || before?.text === value ? { text: value, caret } : null))
  }
  const accept = (suggestion: Suggestion): void => {
    if (!trigger) return
    const completed = complete(text, trigger, suggestion)
    close()
    replace(completed.text, completed.caret)
  }
  const takesKey = ({ key, shiftKey }: KeyboardEvent): boolean => {
    if (!trigger || shiftKey) return false
    const item = items[active]
    if (key === 'Escape') close()
    else if (!item) return false
    else if (key === 'ArrowDown') setActive((active + 1) % items.length)
    else if (key === 'ArrowUp') setActive((active + items.length - 1) % items.length)
    else if (key === 'Tab') accept(item)
    // Enter sends when there is nothing left to complete.
    else if (key !== 'Enter' || item.text === text.slice(trigger.from, trigger.to)) return false
    // And it never picks a match for what was typed a moment ago.
    else if (!stale) accept(item)
    return true
  }
  return { ...suggested, trigger, active, setActive, accept, follow, close, takesKey }
}
