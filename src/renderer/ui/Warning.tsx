import { TriangleAlert } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import styles from './Warning.module.css'

interface WarningProps {
  failed?: boolean
  children: ReactNode
}

/** What the person should know before they go on, or why they could not. */
export function Warning({ failed, children }: WarningProps): ReactElement {
  return (
    <div role={failed ? 'alert' : 'status'} className={styles.warning} data-failed={failed}>
      <TriangleAlert aria-hidden />
      {children}
    </div>
  )
}
