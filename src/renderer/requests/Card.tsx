import type { LucideIcon } from 'lucide-react'
import { useId, useRef, type MouseEvent, type ReactElement, type ReactNode } from 'react'
import type { Request } from '../../shared/requests.ts'
import { isTextField } from '../ui/fields.ts'
import styles from './Card.module.css'
import { useFocusWhenOpened } from './open-request.ts'

interface CardProps {
  request?: Request
  /** What "Waiting for you" knows it by, if it is no request. */
  waitingId?: string
  icon: LucideIcon
  title: string
  /** Quiet buttons at the right of the title. */
  tools?: ReactNode
  children: ReactNode
}

/** The second click of a double click could land on the next card, which has slid into place. */
function dropRepeatedClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest('button')) {
    return
  }
  event.preventDefault()
  event.stopPropagation()
}

/** The amber frame of everything that waits for the person. */
export function Card({
  request,
  waitingId,
  icon: Icon,
  title,
  tools,
  children,
}: CardProps): ReactElement {
  const titleId = useId()
  const card = useRef<HTMLDivElement>(null)
  useFocusWhenOpened(request?.id ?? waitingId, card)
  return (
    <div
      ref={card}
      role="group"
      tabIndex={-1}
      aria-labelledby={titleId}
      data-request-id={request?.id}
      className={styles.card}
      onClickCapture={dropRepeatedClick}
      // A button that a stray click had focused could be pressed by the next key typed.
      onMouseDownCapture={dropRepeatedClick}
      onKeyDown={(event) => {
        // Escape leaves a field first: stopping the turn would throw away what is in it.
        const inEditor = event.target instanceof Element && event.target.closest('[data-editing]')
        if (event.key !== 'Escape' || !(inEditor || isTextField(event.target))) return
        event.preventDefault()
        card.current?.focus()
      }}
    >
      <header className={styles.header}>
        <Icon aria-hidden />
        <h3 id={titleId}>{title}</h3>
        {tools}
      </header>
      {request?.subtask && <p className={styles.note}>Asked by a subagent: {request.subtask}</p>}
      {children}
    </div>
  )
}
