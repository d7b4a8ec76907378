import { useState, type ReactElement } from 'react'
import { formatCount } from '../../shared/format.ts'
import type { Project, ThreadSummary } from '../../shared/workspace.ts'
import { createKept } from '../ui/storage.ts'
import { FolderLine } from '../workspace/FolderLine.tsx'
import { ProjectRow } from './ProjectRow.tsx'
import styles from './Sidebar.module.css'
import { ThreadRow } from './ThreadRow.tsx'

export const FIRST_PAGE = 12
const PAGE = 50

const useCollapsed = createKept<Record<string, boolean>>('collapsed-projects', {})

interface ThreadsProps {
  threads: ThreadSummary[]
  currentId: string | null
  now: number
}

export function ProjectSection(props: ThreadsProps & { project: Project }): ReactElement {
  const { project, threads, ...shared } = props
  const collapsed = useCollapsed((projects) => projects[project.id] ?? false)
  const [archiveOpen, setArchiveOpen] = useState(false)
  const archived = threads.filter((thread) => thread.archived)
  return (
    <section aria-label={project.name}>
      <ProjectRow
        project={project}
        collapsed={collapsed}
        onCollapse={(value) => useCollapsed.setState({ [project.id]: value })}
      />
      <FolderLine project={project} threads={threads} />
      {!collapsed && (
        <>
          {threads.length === 0 && <p className={styles.nothing}>No threads yet</p>}
          <Threads label="Threads" threads={threads.filter((one) => !one.archived)} {...shared} />
          {archived.length > 0 && (
            <button
              type="button"
              data-row
              aria-expanded={archiveOpen}
              className={styles.more}
              onClick={() => setArchiveOpen(!archiveOpen)}
            >
              {archiveOpen ? 'Hide' : 'Show'} {formatCount(archived.length)} archived
            </button>
          )}
          {archiveOpen && <Threads label="Archived threads" threads={archived} {...shared} />}
        </>
      )}
    </section>
  )
}

const callsForALook = ({ status, unread }: ThreadSummary): boolean =>
  unread || status === 'working' || status === 'waiting'

/** The latest threads, a page at a time, and any older one that is open or calls for a look. */
function Threads(props: ThreadsProps & { label: string }): ReactElement | null {
  const { label, threads, currentId, now } = props
  const [limit, setLimit] = useState(FIRST_PAGE)
  const shown = threads.filter(
    (thread, index) => index < limit || thread.id === currentId || callsForALook(thread),
  )
  const hidden = threads.length - shown.length
  if (shown.length === 0) return null
  return (
    <>
      <ul aria-label={label}>
        {shown.map((thread) => (
          <ThreadRow key={thread.id} thread={thread} current={thread.id === currentId} now={now} />
        ))}
      </ul>
      {hidden > 0 && (
        <button
          type="button"
          data-row
          className={styles.more}
          onClick={() => setLimit(limit + Math.max(PAGE, limit))}
        >
          Show older ({formatCount(hidden)})
        </button>
      )}
    </>
  )
}
