import {
  Activity,
  CalendarClock,
  FolderOpen,
  History,
  Inbox,
  Search,
  Settings,
  SquarePen,
} from 'lucide-react'
import type { KeyboardEvent, ReactElement } from 'react'
import { useHasUnseenEdits } from '../history/unseen.ts'
import { isTextField } from '../ui/fields.ts'
import { useCurrentProjectId } from '../workspace/current-project.ts'
import { CommandEntry, ViewEntry } from './Entries.tsx'
import { ProjectList } from './ProjectList.tsx'
import styles from './Sidebar.module.css'
import { WaitingList } from './WaitingList.tsx'

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 }

function moveBetweenRows({ key, target, currentTarget, nativeEvent }: KeyboardEvent): void {
  const step = STEPS[key]
  if (!step || isTextField(target)) return
  const rows = [...currentTarget.querySelectorAll<HTMLElement>('[data-row]')]
  const index = rows.findIndex((row) => row === target)
  if (index < 0) return
  nativeEvent.preventDefault()
  rows[index + step]?.focus()
}

export function Sidebar(): ReactElement {
  const projectId = useCurrentProjectId()
  return (
    <nav aria-label="Sidebar" className={styles.sidebar} onKeyDown={moveBetweenRows}>
      <div className={styles.entries}>
        {projectId && <CommandEntry icon={SquarePen} label="New thread" command="new-thread" />}
        <CommandEntry icon={Search} label="Search" command="search" />
        <CommandEntry icon={FolderOpen} label="Open a folder" command="open-folder" />
      </div>
      <WaitingList />
      <ProjectList />
      <div className={styles.entries}>
        {projectId && <HistoryEntries projectId={projectId} />}
        <ViewEntry icon={Inbox} label="Past sessions" view={{ type: 'sessions' }} />
        <ViewEntry icon={CalendarClock} label="Scheduled tasks" view={{ type: 'schedules' }} />
        <ViewEntry icon={Settings} label="Settings" view={{ type: 'settings' }} />
      </div>
    </nav>
  )
}

function HistoryEntries({ projectId }: { projectId: string }): ReactElement {
  const unseen = useHasUnseenEdits(projectId)
  return (
    <>
      <ViewEntry icon={Activity} label="Activity" view={{ type: 'activity', projectId }}>
        {unseen && <span role="img" aria-label="Unseen edits" className={styles.dot} />}
      </ViewEntry>
      <ViewEntry icon={History} label="Version history" view={{ type: 'versions', projectId }} />
    </>
  )
}
