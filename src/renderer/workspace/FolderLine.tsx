import { FolderLock, FolderX } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Project, ThreadSummary } from '../../shared/workspace.ts'
import { attempt } from '../ui/toasts.ts'
import { startThread } from './actions.ts'
import styles from './FolderLine.module.css'
import { showThread } from './navigation.ts'

interface FolderLineProps {
  project: Project
  threads: ThreadSummary[]
}

/** Under a project's name in the sidebar. It leads to a thread, where the remedies are. */
export function FolderLine({ project, threads }: FolderLineProps): ReactElement | null {
  const { id, trouble } = project
  if (!trouble || trouble === 'absent') return null
  const thread = threads.find(({ projectId, archived }) => projectId === id && !archived)
  const Icon = trouble === 'missing' ? FolderX : FolderLock
  return (
    <button
      type="button"
      data-row
      data-trouble={trouble}
      className={styles.line}
      onClick={() => (thread ? showThread(thread.id) : attempt(startThread(id)))}
    >
      <Icon aria-hidden />
      <span className="truncate">
        {trouble === 'missing' ? 'Folder is gone' : 'Folder is read-only'}
      </span>
    </button>
  )
}
