import { createStore } from 'zustand'
import { bringIntoView } from './bring-into-view.ts'

/** Scroll positions are fractional on a zoomed screen. */
const SLACK = 1.5

type Locate = (list: HTMLElement) => Element | Range | null

/** Decides what the list keeps in view while rows load and grow: its end, one thing, or nothing. */
export class Scroller {
  /** `heldPosition` is a row that must be drawn, however far away it is. */
  readonly state = createStore<{ following: boolean; heldPosition: number | null }>(() => ({
    following: true,
    heldPosition: null,
  }))
  #list: HTMLElement | null = null
  #held: Locate | null = null
  /** Where the list was last put or seen. Any other position is the person's doing. */
  #last = { top: 0, bottom: 0 }
  readonly #changes = new MutationObserver(() => this.settle())

  /** A ref for the scrolling element. */
  readonly attach = (list: HTMLDivElement): (() => void) => {
    this.#list = list
    const sizes = new ResizeObserver(this.settle)
    sizes.observe(list)
    const listening = new AbortController()
    const options = { signal: listening.signal, passive: true }
    list.addEventListener('scroll', () => this.#noticeScroll(list), options)
    list.addEventListener('wheel', (event) => this.#noticeWheel(list, event), options)
    list.addEventListener('pointerdown', () => this.#hold(null), options)
    return () => {
      listening.abort()
      sizes.disconnect()
      this.#changes.disconnect()
      this.#list = null
    }
  }

  /** Call whenever a size has changed. */
  readonly settle = (): void => {
    const list = this.#list
    if (!list) return
    const target = this.#held?.(list)
    if (target) bringIntoView(target)
    if (this.state.getState().following) list.scrollTop = list.scrollHeight
    else if ((target || !this.#held) && isAtEnd(list)) this.#setFollowing(true)
    this.#remember(list)
  }

  /** Like `settle`, outside a frame, when a scroll by the person may not have been reported yet. */
  readonly catchUp = (): void => {
    if (this.#list) this.#noticeScroll(this.#list)
    this.settle()
  }

  readonly follow = (): void => {
    this.#hold(null)
    this.#setFollowing(true)
    this.settle()
  }

  /** Stays where it is, even if the list grows. */
  release(): void {
    this.#hold(null)
    this.#setFollowing(false)
  }

  /** Shows something in the row at this position once it is drawn, until the person scrolls away. */
  show(position: number | null, locate: Locate): void {
    this.#hold(locate)
    this.state.setState({ following: false, heldPosition: position })
    this.settle()
  }

  #hold(locate: Locate | null): void {
    this.#held = locate
    if (locate && this.#list) this.#changes.observe(this.#list, { childList: true, subtree: true })
    else this.#changes.disconnect()
  }

  #setFollowing(following: boolean): void {
    if (following) this.#hold(null)
    if (this.state.getState().following !== following) this.state.setState({ following })
  }

  #remember({ scrollTop, clientHeight }: HTMLElement): void {
    this.#last = { top: scrollTop, bottom: scrollTop + clientHeight }
  }

  #noticeScroll(list: HTMLElement): void {
    const { top, bottom } = this.#last
    this.#remember(list)
    if (this.#last.top === top) return
    // A taller viewport moves the top edge too, but not the bottom one.
    if (
      this.#last.top < top &&
      this.#last.bottom > bottom - SLACK &&
      this.#last.bottom - this.#last.top !== bottom - top
    )
      return
    this.#hold(null)
    if (this.#last.top > top) {
      if (isAtEnd(list)) this.#setFollowing(true)
    } else if (!isAtEnd(list)) this.#setFollowing(false)
  }

  /** A wheel scrolls over several frames, and following would cancel it at the first. */
  #noticeWheel(list: HTMLElement, { deltaX, deltaY, ctrlKey, target }: WheelEvent): void {
    if (ctrlKey || -deltaY <= Math.abs(deltaX)) return
    let scrolled = target instanceof Element ? target : null
    while (scrolled?.scrollTop === 0) scrolled = scrolled.parentElement
    if (scrolled === list) this.release()
  }
}

const isAtEnd = (list: HTMLElement): boolean =>
  list.scrollHeight - list.clientHeight - list.scrollTop <= SLACK
