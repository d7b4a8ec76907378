import { useEffect, useEffectEvent } from 'react'

const IS_MAC = navigator.userAgent.includes('Mac')

// While an input method composes, its Enter and Escape are its own. Stopping them here, ahead of
// every other listener, covers all fields, dialogs and menus at once.
window.addEventListener(
  'keydown',
  (event) => {
    if (event.isComposing || event.key === 'Process') event.stopImmediatePropagation()
  },
  { capture: true },
)

/** Whether a key press is this shortcut, such as "Mod+Shift+Z". Mod is Cmd on a Mac, else Ctrl. */
export function isShortcut(event: KeyboardEvent, shortcut: string): boolean {
  const parts = shortcut.split('+')
  return (
    event.key.toLowerCase() === parts.at(-1)?.toLowerCase() &&
    (IS_MAC ? event.metaKey : event.ctrlKey) === parts.includes('Mod') &&
    event.shiftKey === parts.includes('Shift') &&
    !event.altKey
  )
}

export const shortcutLabel = (shortcut: string): string =>
  shortcut
    .replace('Mod+', IS_MAC ? '⌘' : 'Ctrl+')
    .replace('Shift+', IS_MAC ? '⇧' : 'Shift+')
    .replace('Enter', '↵')

/**
 * A shortcut for the whole window. It yields to open dialogs, and to any handler that called
 * `preventDefault`. Return false to let the key go on to its usual meaning.
 */
export function useShortcut(shortcut: string, run: (event: KeyboardEvent) => unknown): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || !isShortcut(event, shortcut)) return
    if (document.querySelector('[role=dialog]')) return
    if (run(event) !== false) event.preventDefault()
  })
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event)
    window.addEventListener('keydown', listener)
    return () => window.removeEventListener('keydown', listener)
  }, [])
}
