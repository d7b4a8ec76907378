import { Trash2 } from 'lucide-react'
import type { KeyboardEvent, ReactElement } from 'react'
import { isKeyFor } from '../shortcuts/keys.ts'
import { useThread } from '../thread/context.ts'
import { IconButton } from '../ui/Button.tsx'
import type { Anchor } from './comment-message.ts'
import { changeComments, useComments } from './comment-store.ts'
import styles from './Comments.module.css'

interface CommentFieldProps {
  at: Anchor
  autoFocus?: boolean
  /** Moves the focus on, once the person has finished with it. */
  onDone: () => void
}

/** A comment is kept as it is typed, and goes if it is left empty. */
export function CommentField({ at, autoFocus, onDone }: CommentFieldProps): ReactElement {
  const { threadId } = useThread()
  const text = useComments(threadId).find((one) => one.at === at)?.text ?? ''
  const remove = (): void => changeComments(threadId, (all) => all.filter((one) => one.at !== at))
  const write = (next: string): void =>
    changeComments(threadId, (all) => all.map((one) => (one.at === at ? { at, text: next } : one)))
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' && !isKeyFor('submit', event.nativeEvent)) return
    // Elsewhere the same keys stop a turn and allow a request.
    event.preventDefault()
    onDone()
  }
  return (
    <div className={styles.field} onKeyDown={onKeyDown}>
      <textarea
        autoFocus={autoFocus}
        aria-label={`Comment on ${at.path}:${at.line}`}
        placeholder="Comment for the agent"
        value={text}
        onChange={(event) => write(event.target.value)}
        onBlur={() => text.trim() === '' && remove()}
      />
      <IconButton
        icon={Trash2}
        label="Remove the comment"
        onClick={() => {
          onDone()
          remove()
        }}
      />
    </div>
  )
}
