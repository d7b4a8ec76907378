import type { ReactElement, ReactNode } from 'react'
import { Button } from '../../ui/Button.tsx'
import { useOpen } from '../row-state.ts'
import { openingOf, type FoldSize } from './fold.ts'
import styles from './messages.module.css'

interface FoldedProps {
  itemId: string
  text: string
  size: FoldSize
  openByDefault?: boolean
  /** Text that is still arriving has no fold. */
  growing?: boolean
  children: (shown: string) => ReactNode
}

/** Draws only the opening of a long text, until "Show more" is pressed. */
export function Folded(props: FoldedProps): ReactElement {
  const { itemId, text, size, openByDefault = false, growing, children } = props
  const [open, toggle] = useOpen(itemId, openByDefault)
  const opening = growing ? null : openingOf(text, size)
  const folded = opening !== null && !open
  return (
    <>
      <div className={folded ? styles.folded : undefined}>{children(folded ? opening : text)}</div>
      {opening !== null && (
        <Button variant="quiet" className={styles.more} aria-expanded={open} onClick={toggle}>
          {open ? 'Show less' : 'Show more'}
        </Button>
      )}
    </>
  )
}
