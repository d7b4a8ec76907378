import { ChevronDown, ChevronRight, ChevronUp } from 'lucide-react'
import { useEffect, type ReactElement } from 'react'
import { plural } from '../../../shared/format.ts'
import type { ActionItem } from '../../../shared/items.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { CHILDREN_SHOWN } from '../reveal.ts'
import { keepOpen, setRowState, useOpen, useRowStates } from '../row-state.ts'
import { ActionLine } from './ActionRow.tsx'
import styles from './cards.module.css'

interface SubtaskProps {
  action: ActionItem
  drawChild: (position: number) => ReactElement
}

function Steps({ action: { id, childCount }, drawChild }: SubtaskProps): ReactElement {
  const latest = Math.max(0, childCount - CHILDREN_SHOWN)
  const first = Math.min(useRowStates((rows) => rows[id]?.firstChild) ?? latest, latest)
  const count = Math.min(CHILDREN_SHOWN, childCount)
  const showFrom = (from: number): void =>
    setRowState(id, { firstChild: from >= latest ? undefined : Math.max(0, from) })
  return (
    <div className={styles.steps}>
      {first > 0 && (
        <Button variant="quiet" icon={ChevronUp} onClick={() => showFrom(first - CHILDREN_SHOWN)}>
          {plural(first, 'earlier step')}
        </Button>
      )}
      {Array.from({ length: count }, (_, index) => drawChild(first + index))}
      {first < latest && (
        <Button variant="quiet" icon={ChevronDown} onClick={() => showFrom(first + CHILDREN_SHOWN)}>
          {plural(latest - first, 'later step')}
        </Button>
      )}
    </div>
  )
}

/** A subagent's work, under the call that started it. */
export function SubtaskCard({ action, drawChild }: SubtaskProps): ReactElement {
  const running = action.status === 'running'
  const [open, toggle] = useOpen(action.id, running)
  useEffect(() => {
    if (running) keepOpen(action.id)
  }, [running, action.id])
  const hasSteps = action.childCount > 0
  return (
    <div role="group" aria-label={`Subtask: ${action.object}`} className={styles.card}>
      <div className={styles.subtaskHeader}>
        <ActionLine action={action} />
        {hasSteps && (
          <IconButton
            icon={open ? ChevronDown : ChevronRight}
            label={open ? 'Hide steps' : 'Show steps'}
            aria-expanded={open}
            onClick={toggle}
          />
        )}
      </div>
      {open && hasSteps && <Steps action={action} drawChild={drawChild} />}
    </div>
  )
}
