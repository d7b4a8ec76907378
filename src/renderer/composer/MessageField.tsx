import { useEffect, useRef, type KeyboardEvent, type ReactElement } from 'react'
import { flushSync } from 'react-dom'
import { isKeyFor } from '../shortcuts/keys.ts'
import { useThread, useThreadState } from '../thread/context.ts'
import { isTouch } from '../ui/device.ts'
import { isTextField } from '../ui/fields.ts'
import styles from './Composer.module.css'
import { changeDraft, useDraft } from './drafts.ts'
import { MESSAGE_BOX_ID } from './focus.ts'
import { pastedFiles } from './images.ts'
import { suggestionId, Suggestions, SUGGESTIONS_ID } from './Suggestions.tsx'
import { useCompletion } from './use-completion.ts'
import { useRecall } from './use-recall.ts'
import { useTabPassage } from './use-tab-passage.ts'

interface MessageFieldProps {
  onSend: () => void
  onCycleMode: () => void
  onImages: (files: File[]) => void
}

export function MessageField({ onSend, onCycleMode, onImages }: MessageFieldProps): ReactElement {
  const { threadId, agentName } = useThread()
  const { text } = useDraft(threadId)
  const queues = useThreadState(({ turn, trustQuestion }) => Boolean(turn ?? trustQuestion))
  const field = useRef<HTMLTextAreaElement>(null)

  const replace = (next: string, caret = next.length): void => {
    flushSync(() => changeDraft(threadId, { text: next }))
    field.current?.setSelectionRange(caret, caret)
  }
  const completion = useCompletion(text, replace)
  const recalls = useRecall(replace)
  const passage = useTabPassage()

  useEffect(() => {
    if (isTouch()) return
    const focused = document.activeElement
    if (isTextField(focused) || focused?.closest('[data-request-id], [role=menu]')) return
    field.current?.focus()
    field.current?.setSelectionRange(field.current.textLength, field.current.textLength)
  }, [])

  const takesKey = (event: KeyboardEvent<HTMLTextAreaElement>): boolean => {
    if (passage.letsThrough(event)) return false
    if (completion.takesKey(event) || recalls(event)) return true
    // A touch keyboard has no Shift+Enter, so there Enter breaks the line.
    if (isTouch()) return false
    const action = isKeyFor('send', event.nativeEvent)
      ? onSend
      : isKeyFor('cycle-mode', event.nativeEvent) && onCycleMode
    if (action && !event.repeat) action()
    return Boolean(action)
  }

  const prompt = queues ? 'Queue a message' : `Ask ${agentName}`
  const suggesting = completion.trigger !== null
  return (
    <>
      {suggesting && <Suggestions {...completion} />}
      <textarea
        ref={field}
        id={MESSAGE_BOX_ID}
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={suggesting ? SUGGESTIONS_ID : undefined}
        aria-activedescendant={
          suggesting && completion.active >= 0 ? suggestionId(completion.active) : undefined
        }
        placeholder={isTouch() ? prompt : `${prompt}, @ for files, / for commands`}
        className={styles.field}
        value={text}
        onChange={({ target }) => {
          changeDraft(threadId, { text: target.value })
          completion.follow(target, true)
        }}
        onSelect={({ currentTarget }) => completion.follow(currentTarget, false)}
        onBlur={() => {
          completion.close()
          passage.end()
        }}
        onKeyUp={passage.onKeyUp}
        onPointerDown={passage.end}
        onKeyDown={(event) => takesKey(event) && event.preventDefault()}
        onPaste={(event) => {
          const files = pastedFiles(event.clipboardData)
          if (files.length === 0) return
          event.preventDefault()
          onImages(files)
        }}
      />
    </>
  )
}
