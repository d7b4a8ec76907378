import type { ReactElement, ReactNode } from 'react'
import { useStore } from 'zustand'
import { verbOf } from '../../../shared/action-verb.ts'
import { plural } from '../../../shared/format.ts'
import type { ActionItem } from '../../../shared/items.ts'
import { findable } from '../../find/matches.ts'
import { useSeek } from '../../find/store.ts'
import { stepOnArrowKey } from '../../inspector/step.ts'
import { inspectAction, useInspector } from '../../inspector/store.ts'
import { useThread } from '../../thread/context.ts'
import { LineCounts } from '../../ui/LineCounts.tsx'
import { ActionIcon, ActionObject } from '../ActionLook.tsx'
import { statusOf } from '../action-status.ts'
import { failureOf } from '../checkpoint-mark.ts'
import { useConversation } from '../context.ts'
import { StatusLabel } from '../StatusLabel.tsx'
import styles from './rows.module.css'

function Outcome({ action }: { action: ActionItem }): ReactElement {
  const { kind, effect, summary, checkpoint, reverted, childCount } = action
  const status = statusOf(action)
  const failure = failureOf(checkpoint)
  const changed = effect && effect.files > 0 ? effect : null
  return (
    <span className={styles.outcome}>
      {failure !== null && (
        <span className={styles.failed} title={failure}>
          no checkpoint
        </span>
      )}
      {reverted && <span>reverted</span>}
      {childCount > 0 && <span>{plural(childCount, 'step')}</span>}
      {changed && (kind !== 'edit' || changed.files > 1) && (
        <span>{plural(changed.files, 'file')}</span>
      )}
      {changed && <LineCounts added={changed.added} removed={changed.removed} />}
      {status.tone !== 'good' ? (
        <StatusLabel {...status} />
      ) : (
        !changed && summary && <span className="truncate">{summary}</span>
      )}
    </span>
  )
}

/** The one line that stands for an action, and opens it in the inspector. */
export function ActionLine({ action }: { action: ActionItem }): ReactElement {
  const { threadId } = useThread()
  const selected = useInspector(({ open, selected }) => open && selected[threadId] === action.id)
  const seek = useSeek(action.id, 'row')
  return (
    <button
      type="button"
      className={styles.action}
      aria-current={selected}
      data-action-row
      data-item-id={action.id}
      data-status={action.status}
      data-reverted={action.reverted}
      onClick={() => inspectAction(threadId, action.id)}
      onKeyDown={(event) => stepOnArrowKey(event, threadId, action.id)}
    >
      <ActionIcon action={action} />
      <span className={styles.verb}>{verbOf(action)}</span>
      <span className={styles.object} title={action.object} {...findable(seek)}>
        <ActionObject action={action} />
      </span>
      <Outcome action={action} />
    </button>
  )
}

export function ActionRow({ action }: { action: ActionItem }): ReactNode {
  const { items } = useConversation()
  const { threadId } = useThread()
  const selected = useInspector(({ selected }) => selected[threadId] === action.id)
  const sought = useSeek(action.id, 'row')
  const rightAboveItsCard = useStore(
    items.status,
    ({ total }) => action.status === 'waiting' && !action.parentId && action.position + 1 === total,
  )
  const shownAsTaskList =
    action.kind === 'todos' &&
    action.status === 'done' &&
    action.summary !== null &&
    !action.parentId
  return (rightAboveItsCard || shownAsTaskList) && !selected && !sought ? (
    <div data-item-id={action.id} />
  ) : (
    <ActionLine action={action} />
  )
}
