import { MessageSquarePlus } from 'lucide-react'
import type { KeyboardEvent, ReactElement } from 'react'
import styles from './DiffView.module.css'
import type { DiffLine } from './extras.ts'

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20 }

function step(event: KeyboardEvent<HTMLElement>): void {
  const by = STEPS[event.key]
  if (!by) return
  event.preventDefault()
  const diff = event.currentTarget.closest('figure')
  const buttons = [...(diff?.querySelectorAll<HTMLElement>('[data-comment]') ?? [])]
  const next = buttons.indexOf(event.currentTarget) + by
  buttons[Math.min(Math.max(next, 0), buttons.length - 1)]?.focus()
}

interface CommentButtonProps {
  id: string
  line: DiffLine
  /** Tab stops at one line of each hunk, and the arrow keys reach the rest. */
  isTabStop: boolean
  onComment: (line: DiffLine) => void
}

export function CommentButton({
  id,
  line,
  isTabStop,
  onComment,
}: CommentButtonProps): ReactElement {
  const label = `Comment on ${line.removed ? 'removed ' : ''}line ${line.number}`
  return (
    <button
      type="button"
      id={id}
      data-comment
      className={styles.comment}
      aria-label={label}
      title={label}
      tabIndex={isTabStop ? 0 : -1}
      onClick={() => onComment(line)}
      onKeyDown={step}
    >
      <MessageSquarePlus aria-hidden />
    </button>
  )
}
