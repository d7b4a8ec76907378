import { isTouch } from './device.ts'

const isLost = (): boolean => document.activeElement === document.body

/** If nothing has the focus, gives it to the view: to its message box, or else its title. */
export function catchFocus(): void {
  // On a touch screen the message box would bring the keyboard up unasked.
  const landing = isTouch() ? 'main h1[tabindex]' : 'main :is(h1[tabindex], #message-box)'
  if (isLost()) document.querySelector<HTMLElement>(landing)?.focus({ preventScroll: true })
}

/** Gives the focus back to what opened a dialog. What the dialog did may remove that, now or soon. */
export function returnFocus(opener: Element | null): void {
  if (!isLost()) return
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true })
  if (!opener || isLost()) return catchFocus()
  // An element that is removed sends no event, but its size changes.
  const removal = new ResizeObserver(() => {
    if (document.activeElement === opener) return
    removal.disconnect()
    if (!opener.isConnected) catchFocus()
  })
  removal.observe(opener)
}

/** A ref that makes a box a tab stop for as long as it scrolls, so that keys can scroll it. */
export function stopIfScrolls(box: HTMLElement | null): (() => void) | undefined {
  if (!box) return
  const sizes = new ResizeObserver(() => {
    const scrolls = box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1
    if (scrolls) box.tabIndex = 0
    else box.removeAttribute('tabindex')
  })
  sizes.observe(box)
  return () => sizes.disconnect()
}
