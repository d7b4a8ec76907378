import { MousePointerClick } from 'lucide-react'
import { useCallback, useEffect, type ReactElement } from 'react'
import { call, on } from '../bridge.ts'
import { useThread } from '../thread/context.ts'
import { Empty, Failed, Loading } from '../ui/Status.tsx'
import { useLatest } from '../ui/use-latest.ts'
import { ActionView } from './ActionView.tsx'
import styles from './Inspector.module.css'
import { stepOnArrowKey } from './step.ts'
import { useInspector } from './store.ts'

function SelectedAction({ actionId }: { actionId: string }): ReactElement {
  const { value, error, reload } = useLatest(
    useCallback(() => call('actions.detail', { actionId }), [actionId]),
  )
  const turnId = value?.action.turnId
  useEffect(
    () =>
      on('thread.items', ({ items }) => {
        // The end of its turn brings the turn's duration.
        if (
          items.some(
            (item) => item.id === actionId || (item.type === 'turn-end' && item.turnId === turnId),
          )
        )
          reload()
      }),
    [actionId, turnId, reload],
  )
  if (error) return <Failed title="The action did not load" message={error} onRetry={reload} />
  return value ? <ActionView key={value.action.id} detail={value} /> : <Loading />
}

export function ActionTab(): ReactElement {
  const { threadId } = useThread()
  const actionId = useInspector(({ selected }) => selected[threadId])
  if (!actionId) {
    return (
      <Empty icon={MousePointerClick} title="No action selected">
        Select a row in the conversation to see exactly what went in and what came out.
      </Empty>
    )
  }
  return (
    <div
      role="group"
      aria-label="Selected action"
      tabIndex={0}
      className={styles.content}
      onKeyDown={(event) => stepOnArrowKey(event, threadId, actionId)}
    >
      <SelectedAction actionId={actionId} />
    </div>
  )
}
