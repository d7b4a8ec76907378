import { ChevronDown, ChevronRight } from 'lucide-react'
import { useId, useState, type ReactElement } from 'react'
import { plural } from '../../shared/format.ts'
import type { ThreadReview } from '../../shared/review.ts'
import { RowList } from '../history/RowList.tsx'
import { useInspector } from '../inspector/store.ts'
import { LineCounts } from '../ui/LineCounts.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { ChangeRow } from './ChangeRow.tsx'
import styles from './review.module.css'
import { useReview } from './store.ts'

const TITLE = 'What this session changed'

/** With no file to explain, a note can only say why some may have been missed. */
function countOf({ totals, notes }: ThreadReview): string {
  if (totals.files > 0) return plural(totals.files, 'file')
  return notes.length > 0 ? 'no known files' : 'no files'
}

function Rows({ changes, totals, notes }: ThreadReview): ReactElement {
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set())
  const leftOut = totals.files - changes.length
  const rows = leftOut > 0 ? [...changes, null] : changes
  return (
    <>
      {rows.length > 0 && (
        <RowList
          label="Changed files"
          rows={rows}
          rowHeight={28}
          className={styles.changes}
          keyOf={(file) => file?.path ?? ''}
        >
          {(file, _, tabIndex) =>
            file ? (
              <ChangeRow
                file={file}
                tabIndex={tabIndex}
                open={opened.has(file.path)}
                onToggle={() => setOpened(opened.symmetricDifference(new Set([file.path])))}
              />
            ) : (
              <LeftOut count={leftOut} tabIndex={tabIndex} />
            )
          }
        </RowList>
      )}
      <p className={styles.basis}>
        {notes.join(' ') || (rows.length === 0 && "No file holds a change of this thread's.")}
      </p>
    </>
  )
}

function LeftOut({ count, tabIndex }: { count: number; tabIndex: 0 | -1 }): ReactElement {
  return (
    <button
      type="button"
      className={`${styles.row} ${styles.leftOut}`}
      tabIndex={tabIndex}
      onClick={() => useInspector.setState({ open: true, tab: 'files' })}
    >
      {plural(count, 'more file is', 'more files are')} left out. See them all in the Files tab.
    </button>
  )
}

export function SessionChanges(): ReactElement {
  const { value, error, reload } = useReview()
  const [open, setOpen] = useState(false)
  const bodyId = useId()
  const Chevron = open ? ChevronDown : ChevronRight
  const toggle = (): void => {
    if (!open) reload()
    setOpen(!open)
  }
  return (
    <div className={styles.frame}>
      <section aria-label={TITLE} className={styles.card}>
        <button
          type="button"
          className={styles.header}
          aria-expanded={open}
          aria-controls={open ? bodyId : undefined}
          onClick={toggle}
        >
          <Chevron aria-hidden />
          <span className="truncate">{TITLE}</span>
          {error && <small className={styles.failed}>could not be read</small>}
          {value && <small>{countOf(value)}</small>}
          {value && value.totals.files > 0 && <LineCounts {...value.totals} />}
        </button>
        {open && (
          <div id={bodyId} className={styles.body}>
            {error && (
              <Failed title="The changes could not be read" message={error} onRetry={reload} />
            )}
            {value ? <Rows {...value} /> : !error && <Loading />}
          </div>
        )}
      </section>
    </div>
  )
}
