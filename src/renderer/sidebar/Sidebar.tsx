import { Activity, FolderOpen, History, Settings, SquarePen, type LucideIcon } from 'lucide-react'
import type { KeyboardEvent, ReactElement, ReactNode } from 'react'
import { SchedulesEntry } from '../automations/SchedulesEntry.tsx'
import { useHasUnseenEdits } from '../history/unseen.ts'
import { SessionsEntry } from '../imports/SessionsEntry.tsx'
import { SearchEntry } from '../palette/SearchEntry.tsx'
import { keysFor } from '../shortcuts/keys.ts'
import { runCommand } from '../shortcuts/registry.ts'
import { isTextField } from '../ui/fields.ts'
import { inBrowser } from '../ui/device.ts'
import { useCurrentProjectId } from '../workspace/current-project.ts'
import { showView, useNavigation } from '../workspace/navigation.ts'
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
  const shown = useNavigation((navigation) => navigation.view.type)
  return (
    <nav aria-label="Sidebar" className={styles.sidebar} onKeyDown={moveBetweenRows}>
      <div className={styles.entries}>
        {projectId && (
          <Entry icon={SquarePen} label="New thread" onClick={() => runCommand('new-thread')}>
            {/* A browser keeps this key for a new window. */}
            {!inBrowser && <kbd aria-hidden>{keysFor('new-thread')}</kbd>}
          </Entry>
        )}
        <SearchEntry />
        <Entry icon={FolderOpen} label="Open a folder" onClick={() => runCommand('open-folder')}>
          <kbd aria-hidden>{keysFor('open-folder')}</kbd>
        </Entry>
      </div>
      <WaitingList />
      <ProjectList />
      <div className={styles.entries}>
        {projectId && <HistoryEntries projectId={projectId} />}
        <SessionsEntry />
        <SchedulesEntry />

        <Entry
          icon={Settings}
          label="Settings"
          current={shown === 'settings'}
          onClick={() => runCommand('settings')}
        />
      </div>
    </nav>
  )
}

function HistoryEntries({ projectId }: { projectId: string }): ReactElement {
  const shown = useNavigation((navigation) => navigation.view.type)
  const unseen = useHasUnseenEdits(projectId)
  return (
    <>
      <Entry
        icon={Activity}
        label="Activity"
        current={shown === 'activity'}
        onClick={() => showView({ type: 'activity', projectId })}
      >
        {unseen && <span role="img" aria-label="Unseen edits" className={styles.dot} />}
      </Entry>
      <Entry
        icon={History}
        label="Version history"
        current={shown === 'versions'}
        onClick={() => showView({ type: 'versions', projectId })}
      />
    </>
  )
}

interface EntryProps {
  icon: LucideIcon
  label: string
  current?: boolean
  onClick: () => void
  children?: ReactNode
}

function Entry({ icon: Icon, label, current, onClick, children }: EntryProps): ReactElement {
  return (
    <button
      type="button"
      data-row
      aria-current={current ? 'page' : undefined}
      className={styles.entry}
      onClick={onClick}
    >
      <Icon aria-hidden />
      <span className={`truncate ${styles.grow}`}>{label}</span>
      {children}
    </button>
  )
}
