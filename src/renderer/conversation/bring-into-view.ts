const MARGIN = 12

/** How far to scroll so that a stretch shows: centred if it fits, else from its start. */
function distance(start: number, end: number, viewStart: number, viewSize: number): number {
  if (start >= viewStart && end <= viewStart + viewSize) return 0
  return start - viewStart - Math.max(MARGIN, (viewSize - (end - start)) / 2)
}

const scrolls = (overflow: string): boolean => overflow === 'auto' || overflow === 'scroll'

/** Like `scrollIntoView`, but also for a range of text, and it leaves alone what already shows. */
export function bringIntoView(target: Element | Range): void {
  let parent = (target instanceof Range ? target.startContainer : target).parentElement
  for (; parent; parent = parent.parentElement) {
    const { overflowX, overflowY } = getComputedStyle(parent)
    if (!scrolls(overflowX) && !scrolls(overflowY)) continue
    const box = target.getBoundingClientRect()
    const view = parent.getBoundingClientRect()
    parent.scrollBy(
      distance(box.left, box.right, view.left, parent.clientWidth),
      distance(box.top, box.bottom, view.top, parent.clientHeight),
    )
  }
}
