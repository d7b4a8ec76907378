import { ChevronDown, ChevronUp, MessageSquareText } from 'lucide-react'
import { useRef, useState, type ReactElement } from 'react'
import { plural } from '../../shared/format.ts'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { messageFrom, placeOf } from './comment-message.ts'
import { changeComments, useComments } from './comment-store.ts'
import { CommentField } from './CommentField.tsx'
import styles from './Comments.module.css'

/** All of a thread's comments, also those whose lines are no longer on show. */
export function CommentTray(): ReactElement | null {
  const { threadId, compose } = useThread()
  const comments = useComments(threadId)
  const [isOpen, setOpen] = useState(false)
  const toggle = useRef<HTMLButtonElement>(null)
  const count = comments.filter(({ text }) => text.trim() !== '').length
  if (comments.length === 0 || (count === 0 && !isOpen)) return null

  const collect = (): void => {
    compose({ text: messageFrom(comments), images: [] })
    changeComments(threadId, () => [])
    setOpen(false)
  }
  const Chevron = isOpen ? ChevronDown : ChevronUp
  return (
    <section aria-label="Comments" className={styles.tray}>
      <header>
        <button ref={toggle} type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <MessageSquareText aria-hidden />
          {plural(count, 'comment')}
          <Chevron aria-hidden />
        </button>
        <Button variant="primary" disabled={count === 0} onClick={collect}>
          Add to message
        </Button>
      </header>
      {isOpen && (
        <ul>
          {comments.map(({ at }) => (
            <li key={JSON.stringify(at)}>
              <code className="truncate" title={placeOf(at)}>
                {at.path}:{at.line} <span className="dim">{at.quote.trim()}</span>
              </code>
              <CommentField at={at} onDone={() => toggle.current?.focus()} />
            </li>
          ))}
        </ul>
      )}
    </section>
  )
}
