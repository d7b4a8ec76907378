import { ChevronDown, ChevronRight } from 'lucide-react'
import type { ReactElement } from 'react'
import { formatDuration } from '../../../shared/format.ts'
import type { ItemOf } from '../../../shared/items.ts'
import { useOpen } from '../row-state.ts'
import { Prose } from './Prose.tsx'
import styles from './rows.module.css'

export function Reasoning({ item }: { item: ItemOf<'reasoning'> }): ReactElement {
  const [open, toggle] = useOpen(item.id, false)
  const Chevron = open ? ChevronDown : ChevronRight
  const thought =
    item.durationMs === null ? 'Thought' : `Thought for ${formatDuration(item.durationMs)}`
  return (
    <div data-item-id={item.id}>
      <button type="button" className={styles.thought} aria-expanded={open} onClick={toggle}>
        <Chevron aria-hidden />
        {item.streaming ? 'Thinking…' : thought}
      </button>
      {open && (
        <div className={styles.reasoning}>
          {item.text || item.streaming ? (
            <Prose item={item} text={item.text} />
          ) : (
            'The agent did not share its reasoning.'
          )}
        </div>
      )}
    </div>
  )
}
