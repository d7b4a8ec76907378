import type { ReactElement } from 'react'
import { Spinner } from '../ui/Status.tsx'
import type { ActionStatus } from './action-status.ts'
import styles from './rows/rows.module.css'

export function StatusLabel({ label, tone }: ActionStatus): ReactElement {
  return (
    <span className={styles.status} data-tone={tone}>
      {tone === 'busy' && <Spinner />}
      {label}
    </span>
  )
}
