import type { ReactElement } from 'react'
import type { ChangePart } from '../../shared/review.ts'
import { DiffView } from '../diff/DiffView.tsx'
import styles from './review.module.css'

/** A diff, or a file's whole text where there is nothing to compare it with, and so nothing to count. */
export function PartView({ caption, diff }: ChangePart): ReactElement {
  return (
    <div className={styles.part} data-uncounted={diff.added + diff.removed === 0}>
      <DiffView diff={diff} caption={caption} />
    </div>
  )
}
