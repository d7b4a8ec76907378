import { createStore } from 'zustand'
import { bringIntoView } from './bring-into-view.ts'

/** Scroll positions are fractional on a zoomed screen. */
const SLACK = 1.5

const JUMP_MS = 300

type Locate = (list: HTMLElement) => Element | Range | null

interface ScrollState {
  awayFromEnd: boolean
  /** A row that must be drawn, however far away it is. */
  heldPosition: number | null
  /** For a moment after a far row was asked for, only the rows in view are worth drawing. */
  isJumping: boolean
}

function isNear(list: HTMLElement, position: number): boolean {
  const row = list.querySelector(`[data-position="${position}"]`)?.getBoundingClientRect()
  const { top, bottom, height } = list.getBoundingClientRect()
  return row !== undefined && row.bottom > top - height && row.top < bottom + height
}

const isAtEnd = (list: HTMLElement): boolean =>
  list.scrollHeight - list.clientHeight - list.scrollTop <= SLACK

/** Decides what the list keeps in view while rows load and grow: its end, one thing, or nothing. */
export class Scroller {
  readonly state = createStore<ScrollState>(() => ({
    awayFromEnd: false,
    heldPosition: null,
    isJumping: false,
  }))
  #jumpTimer: number | undefined
  #list: HTMLElement | null = null
  #kept: 'end' | Locate | null = 'end'
  /** Where the list was last put or seen. Any other position is the person's doing. */
  #last = { top: 0, height: 0 }
  readonly #changes = new MutationObserver(() => {
    const { top, height } = this.#last
    this.settle()
    // The browser would report the jump only with the next frame, and the rows there can be drawn now.
    if (Math.abs(this.#last.top - top) > height) this.#list?.dispatchEvent(new Event('scroll'))
  })

  /** A ref for the scrolling element. */
  readonly attach = (list: HTMLDivElement): (() => void) => {
    this.#list = list
    const sizes = new ResizeObserver(this.settle)
    sizes.observe(list)
    const listening = new AbortController()
    const options = { signal: listening.signal, passive: true }
    list.addEventListener('scroll', () => this.#noticeScroll(list), options)
    list.addEventListener('wheel', (event) => this.#noticeWheel(list, event), options)
    list.addEventListener('pointerdown', this.stopShowing, options)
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
    if (this.#kept === 'end') list.scrollTop = list.scrollHeight
    else if (this.#kept) {
      const target = this.#kept(list)
      if (target) bringIntoView(target)
    } else if (isAtEnd(list)) this.#keep('end')
    this.#remember(list)
  }

  /** Like `settle`, outside a frame, when a scroll by the person may not have been reported yet. */
  readonly catchUp = (): void => {
    if (this.#list) this.#noticeScroll(this.#list)
    this.settle()
  }

  readonly follow = (): void => {
    this.#keep('end')
    this.settle()
  }

  /** Stays where it is, even if the list grows. */
  release(): void {
    this.#keep(null)
  }

  /** Shows something in the row at this position once it is drawn, until the person scrolls away. */
  show(position: number, locate: Locate): void {
    this.#keep(locate)
    const isJumping = this.#list !== null && !isNear(this.#list, position)
    this.state.setState({ heldPosition: position, isJumping })
    clearTimeout(this.#jumpTimer)
    this.#jumpTimer = window.setTimeout(() => this.state.setState({ isJumping: false }), JUMP_MS)
    this.settle()
  }

  readonly stopShowing = (): void => {
    if (this.#kept !== 'end' && this.#list) this.#keep(isAtEnd(this.#list) ? 'end' : null)
  }

  #keep(kept: 'end' | Locate | null): void {
    this.#kept = kept
    if (typeof kept !== 'function' || !this.#list) return this.#changes.disconnect()
    this.#changes.observe(this.#list, {
      childList: true,
      subtree: true,
      attributeFilter: ['data-find-nth'],
    })
  }

  #remember(list: HTMLElement): void {
    this.#last = { top: list.scrollTop, height: list.clientHeight }
    const awayFromEnd = this.#kept !== 'end' && !isAtEnd(list)
    if (awayFromEnd !== this.state.getState().awayFromEnd) this.state.setState({ awayFromEnd })
  }

  #noticeScroll(list: HTMLElement): void {
    const moved = list.scrollTop - this.#last.top
    // At the end, a viewport that grows pulls the list up by as much.
    const pulled = Math.max(0, list.clientHeight - this.#last.height)
    if (moved > 0 && this.#kept !== 'end') this.stopShowing()
    else if (moved < 0 && (pulled === 0 || -moved > pulled + SLACK) && !isAtEnd(list))
      this.release()
    this.#remember(list)
  }

  /** A wheel scrolls over several frames, and following would cancel it at the first. */
  #noticeWheel(list: HTMLElement, { deltaX, deltaY, ctrlKey, target }: WheelEvent): void {
    if (ctrlKey || -deltaY <= Math.abs(deltaX)) return
    let scrolled = target instanceof Element ? target : null
    while (scrolled?.scrollTop === 0) scrolled = scrolled.parentElement
    if (scrolled === list) this.release()
  }
}
