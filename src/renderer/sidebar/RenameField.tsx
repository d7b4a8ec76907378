import { useRef, type ReactElement } from 'react'
import { call } from '../bridge.ts'
import { attempt } from '../ui/toasts.ts'
import styles from './Sidebar.module.css'

interface RenameFieldProps {
  threadId: string
  title: string
  onDone: (byKeyboard: boolean) => void
}

export function RenameField({ threadId, title, onDone }: RenameFieldProps): ReactElement {
  // Taking the field away blurs it, which must not save after an Escape.
  const done = useRef(false)
  const finish = (typed: string, byKeyboard: boolean): void => {
    if (done.current) return
    done.current = true
    if (typed.trim() && typed !== title) attempt(call('threads.rename', { threadId, title: typed }))
    onDone(byKeyboard)
  }
  return (
    <div className={styles.rename}>
      <input
        autoFocus
        aria-label="Thread name"
        className="field"
        maxLength={200}
        defaultValue={title}
        onFocus={(event) => event.target.select()}
        onBlur={(event) => finish(event.target.value, false)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' && event.key !== 'Escape') return
          event.preventDefault()
          finish(event.key === 'Enter' ? event.currentTarget.value : title, true)
        }}
      />
    </div>
  )
}
