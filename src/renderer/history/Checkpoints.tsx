import { Bookmark, Clock, Database, History, LifeBuoy, MessageSquare, Tag } from 'lucide-react'
import { useCallback, useState, type ReactElement } from 'react'
import type { Checkpoint } from '../../shared/history.ts'
import { call } from '../bridge.ts'
import { Empty, Failed, Loading } from '../ui/Status.tsx'
import { useWorkspace } from '../workspace/store.ts'
import { Comparison } from './Comparison.tsx'
import { RowList } from './RowList.tsx'
import { useHistory } from './use-history.ts'
import styles from './views.module.css'
import { formatWhen } from './when.ts'

const ICONS = {
  ...{ turn: MessageSquare, 'turn-end': MessageSquare, action: MessageSquare },
  ...{ safety: LifeBuoy, manual: Bookmark, automatic: Clock },
}

interface CheckpointRowProps {
  checkpoint: Checkpoint
  selected: boolean
  tabIndex: 0 | -1
  onSelect: () => void
}

function CheckpointRow(props: CheckpointRowProps): ReactElement {
  const { checkpoint, selected, tabIndex, onSelect } = props
  const { kind, name, label, at, threadId, hasDatabase } = checkpoint
  const title = useWorkspace(({ threads }) => threads[threadId ?? '']?.title)
  const Icon = name ? Tag : ICONS[kind]
  return (
    <button
      type="button"
      className={styles.entry}
      tabIndex={tabIndex}
      aria-current={selected}
      onClick={onSelect}
    >
      <Icon aria-hidden data-kind={name ? 'edit' : undefined} />
      <span className={styles.words}>
        <span className="truncate">{name ?? label}</span>
        <small className="truncate">
          {[formatWhen(at), kind === 'safety' ? 'safety checkpoint' : title]
            .filter(Boolean)
            .join(' · ')}
        </small>
      </span>
      {hasDatabase && <Database role="img" aria-label="With the database" />}
    </button>
  )
}

export function Checkpoints({ projectId }: { projectId: string }): ReactElement {
  const { value, error, reload } = useHistory(
    projectId,
    useCallback(() => call('checkpoints.list', { projectId }), [projectId]),
  )
  const [selectedId, select] = useState<string>()
  if (error) return <Failed title="The checkpoints didn't load" message={error} onRetry={reload} />
  if (!value) return <Loading />
  const selected = value.find(({ id }) => id === selectedId) ?? value[0]
  if (!selected) {
    return (
      <Empty icon={History} title="No checkpoints yet">
        One is saved before every turn. You can also save one yourself.
      </Empty>
    )
  }
  // The selection must not follow each new checkpoint that arrives at the top.
  if (selected.id !== selectedId) select(selected.id)
  return (
    <div className={styles.columns}>
      <RowList
        label="Checkpoints"
        rows={value}
        rowHeight={52}
        className={`${styles.scroller} ${styles.side}`}
        keyOf={({ id }) => id}
      >
        {(checkpoint, _, tabIndex) => (
          <CheckpointRow
            {...{ checkpoint, tabIndex }}
            selected={checkpoint === selected}
            onSelect={() => select(checkpoint.id)}
          />
        )}
      </RowList>
      <Comparison key={selected.id} projectId={projectId} checkpoint={selected} all={value} />
    </div>
  )
}
