import { ChevronLeft, ChevronRight } from 'lucide-react'
import type { ReactElement } from 'react'
import { IconButton } from '../ui/Button.tsx'
import styles from './code.module.css'

interface PagerProps {
  /** Says what is shown, of how much. */
  note: string
  page: number
  pages: number
  onPage: (page: number) => void
}

/** States that a text is cut, and reaches the rest of it. */
export function Pager({ note, page, pages, onPage }: PagerProps): ReactElement | null {
  if (pages < 2) return null
  return (
    <div className={styles.pager} data-find-skip>
      <span>{note}</span>
      <div className={styles.pagerControls}>
        <IconButton
          icon={ChevronLeft}
          label="Earlier part"
          disabled={page === 0}
          onClick={() => onPage(page - 1)}
        />
        <input
          type="range"
          aria-label="Part shown"
          min={1}
          max={pages}
          value={page + 1}
          onChange={(event) => onPage(event.target.valueAsNumber - 1)}
        />
        <IconButton
          icon={ChevronRight}
          label="Later part"
          disabled={page >= pages - 1}
          onClick={() => onPage(page + 1)}
        />
      </div>
    </div>
  )
}
