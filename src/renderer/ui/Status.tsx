import { CircleAlert, LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { Button } from './Button.tsx'
import styles from './Status.module.css'

export function Spinner(): ReactElement {
  return <LoaderCircle aria-hidden className={styles.spinner} />
}

/** Fades in late, so that a quick load doesn't flash. */
export function Loading({ label = 'Loading…' }: { label?: string }): ReactElement {
  return (
    <div role="status" className={`${styles.status} ${styles.late}`}>
      <Spinner />
      {label}
    </div>
  )
}

interface EmptyProps {
  icon: LucideIcon
  title: string
  children?: ReactNode
}

export function Empty({ icon: Icon, title, children }: EmptyProps): ReactElement {
  return (
    <div className={styles.status}>
      <Icon aria-hidden className={styles.icon} />
      <strong>{title}</strong>
      {children}
    </div>
  )
}

interface FailedProps {
  title: string
  message: string
  onRetry?: () => void
}

export function Failed({ title, message, onRetry }: FailedProps): ReactElement {
  return (
    <div role="alert" className={styles.status}>
      <CircleAlert aria-hidden className={`${styles.icon} ${styles.failed}`} />
      <strong>{title}</strong>
      <p>{message}</p>
      {onRetry && <Button onClick={onRetry}>Try again</Button>}
    </div>
  )
}
