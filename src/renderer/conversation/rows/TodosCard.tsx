import { ListChecks, PanelRight } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ItemOf } from '../../../shared/items.ts'
import { findable } from '../../find/matches.ts'
import { useSeek } from '../../find/store.ts'
import { inspectAction } from '../../inspector/store.ts'
import { useThread, useThreadState } from '../../thread/context.ts'
import { IconButton } from '../../ui/Button.tsx'
import { useOpen } from '../row-state.ts'
import styles from './cards.module.css'
import { TodoList } from './TodoList.tsx'

export function TodosCard({
  item: { id, todos, actionId },
}: {
  item: ItemOf<'todos'>
}): ReactElement {
  const { threadId } = useThread()
  const latest = useThreadState((state) => state.latestTodosId === id)
  const [open, toggle] = useOpen(id, latest)
  const seek = useSeek(id, 'row')
  const done = todos.filter(({ status }) => status === 'done').length
  const active = todos.find(({ status }) => status === 'active')
  return (
    <div role="group" aria-label="Task list" className={styles.card} data-item-id={id}>
      <div className={styles.todosTop}>
        <button type="button" className={styles.todosHeader} aria-expanded={open} onClick={toggle}>
          <ListChecks aria-hidden />
          <span className="truncate">{(!open && active?.text) || 'Tasks'}</span>
          <small>
            {done} of {todos.length} done
          </small>
          <progress aria-hidden value={done} max={Math.max(1, todos.length)} />
        </button>
        {actionId && (
          <IconButton
            icon={PanelRight}
            label="Show the call in the inspector"
            onClick={() => inspectAction(threadId, actionId)}
          />
        )}
      </div>
      {open && (
        <div {...findable(seek)}>
          <TodoList todos={todos} />
        </div>
      )}
    </div>
  )
}
