import { useRef, type KeyboardEvent } from 'react'

interface TabPassage {
  /** Whether this key press only moves the focus on. */
  letsThrough: (event: KeyboardEvent) => boolean
  onKeyUp: (event: KeyboardEvent) => void
  end: () => void
}

/**
 * Shift+Tab in the message box changes the mode. Someone who came in by Tab and has typed nothing
 * is only passing through, and must be neither trapped nor put in Full mode.
 */
export function useTabPassage(): TabPassage {
  const visit = useRef<'new' | 'passing' | 'staying'>('new')
  return {
    letsThrough({ key, repeat }) {
      if (key === 'Tab' && (visit.current === 'passing' || (repeat && visit.current === 'new')))
        return true
      if (key !== 'Shift') visit.current = 'staying'
      return false
    },
    // The Tab that brought the focus here went down elsewhere.
    onKeyUp({ key, ctrlKey }) {
      if (key === 'Tab' && !ctrlKey && visit.current === 'new') visit.current = 'passing'
    },
    end: () => (visit.current = 'new'),
  }
}
