import { ArrowDown } from 'lucide-react'
import {
  useCallback,
  useLayoutEffect,
  useMemo,
  useState,
  type FocusEvent,
  type ReactElement,
} from 'react'
import { Virtualizer, type CustomContainerComponentProps } from 'virtua'
import { useStore } from 'zustand'
import { RequestCards } from '../requests/RequestCards.tsx'
import { useThreadState } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { useConversation } from './context.ts'
import styles from './Conversation.module.css'
import { LiveLine } from './LiveLine.tsx'
import { NewThread } from './NewThread.tsx'
import { useReveal } from './reveal.ts'
import { Row } from './rows/Row.tsx'

const TOP_MARGIN = 12
const USUAL_ROW_HEIGHT = 44
const DRAWN_AHEAD = 500

/** What follows the items. It is never unmounted, so a half-filled card keeps its text and focus. */
function Tail(): ReactElement {
  const { scroller } = useConversation()
  const measure = useCallback(
    (tail: HTMLDivElement) => {
      // The list may only shrink here, where that can be told from the person scrolling up.
      const sizes = new ResizeObserver(() => {
        tail.parentElement?.style.setProperty('min-height', `${tail.offsetHeight}px`)
        scroller.settle()
      })
      sizes.observe(tail)
      return () => sizes.disconnect()
    },
    [scroller],
  )
  return (
    <div>
      <div ref={measure} className={`${styles.column} ${styles.tail}`}>
        <LiveLine />
        <RequestCards />
      </div>
    </div>
  )
}

function ToEndButton(): ReactElement | null {
  const { scroller } = useConversation()
  const away = useStore(scroller.state, (state) => state.awayFromEnd)
  const waiting = useThreadState(({ requests }) => requests.length > 0)
  if (!away) return null
  return (
    <Button
      icon={ArrowDown}
      className={styles.toEnd}
      data-waiting={waiting}
      onClick={scroller.follow}
    >
      {waiting ? 'Waiting for you' : 'Jump to the end'}
    </Button>
  )
}

/** The virtual list turns the pointer off while it scrolls, which is always during a stream. */
function Rows({ style, ...rest }: CustomContainerComponentProps): ReactElement {
  return <div {...rest} style={{ ...style, pointerEvents: undefined }} />
}

const drawRow = (_: unknown, position: number): ReactElement => (
  <div key={position} className={styles.column} data-position={position}>
    <Row parentId={null} position={position} />
  </div>
)

export function ItemList({ total }: { total: number }): ReactElement {
  const { scroller } = useConversation()
  const { attach, settle, catchUp } = scroller
  const busy = useThreadState(({ turn, queue }) => turn !== null || queue.length > 0)
  const held = useStore(scroller.state, (state) => state.heldPosition)
  const isJumping = useStore(scroller.state, (state) => state.isJumping)
  const [focused, setFocused] = useState<number | null>(null)
  const rows = useMemo(() => ({ length: total }), [total])
  useLayoutEffect(catchUp, [catchUp, total])
  useReveal(scroller)

  const keepFocusedRow = ({ target }: FocusEvent<HTMLElement>): void => {
    const position = target.closest<HTMLElement>('[data-position]')?.dataset.position
    setFocused(position === undefined ? null : Number(position))
  }

  return (
    <div className={styles.frame}>
      {total === 0 && !busy && <NewThread />}
      <div
        ref={attach}
        role="log"
        aria-label="Conversation"
        aria-live="off"
        tabIndex={total > 0 ? 0 : -1}
        className={styles.list}
        style={{ paddingTop: TOP_MARGIN }}
        onFocus={keepFocusedRow}
      >
        <Virtualizer
          as={Rows}
          data={rows}
          itemSize={USUAL_ROW_HEIGHT}
          bufferSize={isJumping ? 0 : DRAWN_AHEAD}
          startMargin={TOP_MARGIN}
          keepMounted={[held, focused].filter((position) => position !== null)}
          onResize={settle}
        >
          {drawRow}
        </Virtualizer>
        <Tail />
      </div>
      <ToEndButton />
    </div>
  )
}
