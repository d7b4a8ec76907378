import { Trash2 } from 'lucide-react'
import type { KeyboardEvent, ReactElement } from 'react'
import { useThread } from '../thread/context.ts'
import { IconButton } from '../ui/Button.tsx'
import { isShortcut } from '../ui/keys.ts'
import type { Comment } from './comment-message.ts'
import { changeComments } from './comment-store.ts'
import styles from './Comments.module.css'

interface CommentFieldProps {
  comment: Comment
  autoFocus?: boolean
  /** Moves the focus on, once the person has finished with it. */
  onDone: () => void
}

/** A comment is kept as it is typed, and goes if it is left empty. */
export function CommentField({ comment, autoFocus, onDone }: CommentFieldProps): ReactElement {
  const { threadId } = useThread()
  const { id, path, line, text } = comment
  const remove = (): void => changeComments(threadId, (all) => all.filter((one) => one.id !== id))
  const write = (next: string): void =>
    changeComments(threadId, (all) =>
      all.map((one) => (one.id === id ? { ...one, text: next } : one)),
    )
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' && !isShortcut(event.nativeEvent, 'Mod+Enter')) return
    // Elsewhere the same keys stop a turn and allow a request.
    event.preventDefault()
    onDone()
  }
  return (
    <div className={styles.field} onKeyDown={onKeyDown}>
      <textarea
        autoFocus={autoFocus}
        aria-label={`Comment on ${path}:${line}`}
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
