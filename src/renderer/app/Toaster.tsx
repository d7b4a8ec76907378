import { CircleAlert, X } from 'lucide-react'
import { useEffect, useRef, useState, type ReactElement } from 'react'
import { flushSync } from 'react-dom'
import { useInspector } from '../inspector/store.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { returnFocus, stopIfScrolls } from '../ui/focus.ts'
import { dismissToast, useToasts, type Toast } from '../ui/toasts.ts'
import { useNavigation } from '../workspace/navigation.ts'
import styles from './Toaster.module.css'

const READ_MS = 5000
const DECIDE_MS = 15_000

export function Toaster(): ReactElement {
  const toasts = useToasts((state) => state.toasts)
  // A `:has` on the body would restyle much of the page whenever an element is added.
  const isThread = useNavigation(({ view }) => view.type === 'thread')
  const isClosed = useInspector(({ open }) => isThread && !open)
  return (
    <section
      aria-label="Notifications"
      aria-live="polite"
      className={styles.toaster}
      data-inspector={isClosed ? 'closed' : undefined}
    >
      {toasts.map((toast) => (
        <ToastBox key={toast.key} toast={toast} />
      ))}
    </section>
  )
}

function ToastBox({ toast }: { toast: Toast }): ReactElement {
  const { key, text, tone, actions } = toast
  const [hovered, setHovered] = useState(false)
  const [focused, setFocused] = useState(false)
  const cameFrom = useRef<Element>(null)
  const stays = tone === 'error' || hovered || focused
  useEffect(() => {
    if (stays) return
    const lasts = toast.actions.length > 0 ? DECIDE_MS : READ_MS
    const timer = setTimeout(() => dismissToast(toast.key), lasts)
    return () => clearTimeout(timer)
  }, [toast, stays])
  const dismiss = (): void => {
    flushSync(() => dismissToast(key))
    returnFocus(cameFrom.current)
  }

  return (
    <div
      role={tone === 'error' ? 'alert' : 'status'}
      className={styles.toast}
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
      onFocus={({ relatedTarget, currentTarget }) => {
        if (!currentTarget.contains(relatedTarget)) cameFrom.current = relatedTarget
        setFocused(true)
      }}
      onBlur={() => setFocused(false)}
    >
      {tone === 'error' && <CircleAlert aria-hidden className={styles.error} />}
      <div className={styles.body}>
        <p ref={stopIfScrolls}>{text}</p>
        <div className={styles.actions}>
          {actions.map(({ label, run }) => (
            <Button
              key={label}
              variant="quiet"
              className={styles.action}
              onClick={() => {
                dismiss()
                run()
              }}
            >
              {label}
            </Button>
          ))}
        </div>
      </div>
      <IconButton icon={X} label="Close" onClick={dismiss} />
    </div>
  )
}
