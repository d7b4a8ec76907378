import { Archive, ArchiveRestore, CircleAlert, GitBranch, Pencil, Trash2 } from 'lucide-react'
import { memo, useRef, useState, type ReactElement } from 'react'
import { flushSync } from 'react-dom'
import { formatAge } from '../../shared/format.ts'
import { describeStarter, STARTER_LABELS } from '../../shared/starters.ts'
import type { ThreadSummary } from '../../shared/workspace.ts'
import { call } from '../bridge.ts'
import { showOverlay } from '../palette/store.ts'
import { ParallelMenuItems } from '../parallel/ParallelMenuItems.tsx'
import { useThreadTotals } from '../review/totals.ts'
import { isKeyFor } from '../shortcuts/keys.ts'
import { LineCounts } from '../ui/LineCounts.tsx'
import { MenuItem, MenuSeparator } from '../ui/Menu.tsx'
import { Spinner } from '../ui/Status.tsx'
import { attempt } from '../ui/toasts.ts'
import { showThread } from '../workspace/navigation.ts'
import { useWorkspace } from '../workspace/store.ts'
import { RenameField } from './RenameField.tsx'
import { RowMenu } from './RowMenu.tsx'
import styles from './Sidebar.module.css'

const NEEDS = { approval: 'needs approval', question: 'has a question', plan: 'has a plan' }

interface State {
  words: string
  className?: string
  mark: ReactElement
}

function stateOf({ status, waiting, unread }: ThreadSummary): State | null {
  const dot = <span className={styles.dot} data-status={status} />
  if (status === 'waiting') {
    const words = waiting[0] ? NEEDS[waiting[0].type] : 'needs an answer'
    return { words, className: styles.wait, mark: dot }
  }
  if (status === 'working') return { words: 'working', mark: <Spinner /> }
  if (status === 'failed') {
    const mark = <CircleAlert aria-hidden className={styles.failed} />
    return { words: 'failed', className: styles.failed, mark }
  }
  return unread ? { words: 'unread', mark: dot } : null
}

function WorktreeMark({ branch, gone }: { branch: string; gone: boolean }): ReactElement {
  const label = gone ? `Its worktree ${branch} is gone` : `In the worktree ${branch}`
  return (
    <span role="img" aria-label={label} title={label} className={styles.worktree} data-gone={gone}>
      <GitBranch aria-hidden />
    </span>
  )
}

interface ThreadRowProps {
  thread: ThreadSummary
  current: boolean
  now: number
}

export const ThreadRow = memo(function ThreadRow({ thread, current, now }: ThreadRowProps) {
  const { id: threadId, title, archived, startedBy } = thread
  const agentName = useWorkspace(({ agents }) => agents[thread.agentId]?.name ?? thread.agentId)
  const worktree = useWorkspace(({ projects }) => projects[thread.projectId]?.worktree)
  const [renaming, setRenaming] = useState(false)
  const button = useRef<HTMLButtonElement>(null)
  const state = stateOf(thread)
  const totals = useThreadTotals((all) => all[threadId])
  const counts = totals && totals.added + totals.removed > 0 && <LineCounts {...totals} />
  const busy = thread.status === 'working' || thread.status === 'waiting'

  if (renaming) {
    const finish = (refocus: boolean): void => {
      flushSync(() => setRenaming(false))
      if (refocus) button.current?.focus()
    }
    return (
      <li className={styles.item}>
        <RenameField threadId={threadId} title={title} onDone={finish} />
      </li>
    )
  }

  const items = (
    <>
      <MenuItem icon={Pencil} label="Rename" onSelect={() => setRenaming(true)} />
      {!thread.empty && (
        <MenuItem
          icon={archived ? ArchiveRestore : Archive}
          label={archived ? 'Unarchive' : 'Archive'}
          description={busy && !archived ? 'This stops its work' : undefined}
          onSelect={() => attempt(call('threads.archive', { threadId, archived: !archived }))}
        />
      )}
      <ParallelMenuItems threadId={threadId} />
      <MenuSeparator />
      <MenuItem
        icon={Trash2}
        label="Delete…"
        danger
        onSelect={() => showOverlay({ type: 'delete', threadId })}
      />
    </>
  )
  return (
    <li className={styles.item}>
      <RowMenu label="Thread options" description={title} items={items}>
        <button
          ref={button}
          type="button"
          data-row
          data-unread={thread.unread}
          // Tab passes through the open thread only. The arrow keys reach the others.
          tabIndex={current ? 0 : -1}
          aria-current={current ? 'page' : undefined}
          title={startedBy ? `${title}\nStarted by ${describeStarter(startedBy)}` : title}
          className={styles.row}
          onClick={() => showThread(threadId)}
          onKeyDown={(event) => isKeyFor('rename', event.nativeEvent) && setRenaming(true)}
        >
          <span className="truncate">{title}</span>
          <span className={styles.mark}>{state?.mark ?? counts}</span>
          <small>
            {worktree && <WorktreeMark {...worktree} />}
            <span className="truncate">
              {thread.imported && !state && 'imported · '}
              {startedBy && `${STARTER_LABELS[startedBy.type]} · `}
              {state && <span className={state.className}>{state.words}</span>}
              {state ? ` · ${agentName}` : `${agentName} · ${formatAge(thread.updatedAt, now)}`}
            </span>
          </small>
        </button>
      </RowMenu>
    </li>
  )
})
