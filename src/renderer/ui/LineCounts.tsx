import type { ReactElement } from 'react'
import type { LineCounts as Counts } from '../../shared/diff.ts'
import styles from './LineCounts.module.css'

export function LineCounts({ added, removed }: Counts): ReactElement {
  return (
    <code className={styles.counts}>
      <span className={styles.added}>+{added}</span>{' '}
      <span className={styles.removed}>−{removed}</span>
    </code>
  )
}
