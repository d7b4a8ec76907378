import { useEffect, type RefObject } from 'react'

const STEPS: Record<string, (at: number) => number> = {
  ArrowDown: (at) => at + 1,
  ArrowUp: (at) => Math.max(at - 1, 0),
  Home: () => 0,
  End: () => -1,
}

/**
 * Arrow keys move among a list's `data-row` buttons. When the focused thing leaves, as a file does
 * once it is staged, the focus goes to the row that takes its place.
 */
export function useRowFocus(list: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const root = list.current
    if (!root) return
    const rows = (): HTMLElement[] => [...root.querySelectorAll<HTMLElement>('[data-row]')]
    let last: { element: Element; row: HTMLElement | null; index: number } | undefined

    const onFocus = ({ target }: FocusEvent): void => {
      if (!(target instanceof Element) || !root.contains(target)) return (last = undefined)
      const row = target.closest('[data-file]')?.querySelector<HTMLElement>('[data-row]') ?? null
      last = { element: target, row, index: row ? rows().indexOf(row) : 0 }
    }
    const onKeyDown = (event: KeyboardEvent): void => {
      const at = rows().findIndex((row) => row === event.target)
      const step = STEPS[event.key]
      if (at === -1 || !step) return
      event.preventDefault()
      rows().at(step(at))?.focus()
    }
    const observer = new MutationObserver(() => {
      if (!last || last.element.isConnected || document.activeElement !== document.body) return
      const next = last.row?.isConnected ? last.row : (rows()[last.index] ?? rows().at(-1) ?? root)
      next.focus({ preventScroll: true })
    })
    observer.observe(root, { childList: true, subtree: true })
    document.addEventListener('focusin', onFocus)
    root.addEventListener('keydown', onKeyDown)
    return () => {
      observer.disconnect()
      document.removeEventListener('focusin', onFocus)
      root.removeEventListener('keydown', onKeyDown)
    }
  }, [list])
}
