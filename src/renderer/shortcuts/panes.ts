import { flushSync } from 'react-dom'
import { focusMessageBox, MESSAGE_BOX_ID } from '../composer/focus.ts'
import { createKept } from '../ui/storage.ts'

export const useSidebar = createKept('sidebar', { open: true })

const FOCUSABLE = ':is(button, a[href], input, textarea, select):not(:disabled), [tabindex="0"]'

/** In reading order, each with where the focus lands in it. The last two lie inside `main`. */
const PANES = [
  ['nav[aria-label=Sidebar]', '[aria-current=page]'],
  ['main', `#${MESSAGE_BOX_ID}`],
  ['[data-terminal-pane]', 'textarea'],
  ['aside[aria-label=Inspector]', '[role=tab][aria-selected=true]'],
] as const

export function movePaneFocus(step: 1 | -1): void {
  const panes = PANES.flatMap(([selector, landing]) => {
    const pane = document.querySelector(selector)
    const target =
      pane?.querySelector<HTMLElement>(landing) ?? pane?.querySelector<HTMLElement>(FOCUSABLE)
    return pane && target ? [{ pane, target }] : []
  })
  const at = panes.findLastIndex(({ pane }) => pane.contains(document.activeElement))
  panes.at((at < 0 ? Math.min(step, 0) : at + step) % panes.length)?.target.focus()
}

/** Shows or hides a pane, without losing the focus if that was in it. */
export function togglePane(toggle: () => void): void {
  const focused = document.activeElement
  flushSync(toggle)
  if (!focused?.isConnected) focusMessageBox()
}

export const toggleSidebar = (): void =>
  togglePane(() => useSidebar.setState(({ open }) => ({ open: !open })))
