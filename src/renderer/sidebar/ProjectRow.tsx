import {
  ChevronDown,
  ChevronRight,
  FolderMinus,
  Settings,
  ShieldCheck,
  ShieldOff,
  SquarePen,
} from 'lucide-react'
import type { ReactElement } from 'react'
import { tildePath } from '../../shared/format.ts'
import type { Project } from '../../shared/workspace.ts'
import { call } from '../bridge.ts'
import { showOverlay } from '../palette/store.ts'
import { showProjectSettings } from '../settings/pages.ts'
import { MenuItem, MenuSeparator } from '../ui/Menu.tsx'
import { attempt } from '../ui/toasts.ts'
import { startThread } from '../workspace/actions.ts'
import { useWorkspace } from '../workspace/store.ts'
import { RowMenu } from './RowMenu.tsx'
import styles from './Sidebar.module.css'

interface ProjectRowProps {
  project: Project
  collapsed: boolean
  onCollapse: (collapsed: boolean) => void
}

export function ProjectRow({ project, collapsed, onCollapse }: ProjectRowProps): ReactElement {
  const { id: projectId, name, folder, trusted } = project
  const home = useWorkspace((workspace) => workspace.home)
  const Chevron = collapsed ? ChevronRight : ChevronDown
  const items = (
    <>
      <MenuItem
        icon={SquarePen}
        label="New thread"
        onSelect={() => {
          onCollapse(false)
          attempt(startThread(projectId))
        }}
      />
      <MenuItem
        icon={Settings}
        label="Project settings"
        onSelect={() => showProjectSettings(projectId)}
      />
      {trusted !== null && (
        <MenuItem
          icon={trusted ? ShieldOff : ShieldCheck}
          label={trusted ? 'Stop trusting this folder' : 'Trust this folder'}
          description={`Its own agent settings and hooks will ${trusted ? 'not ' : ''}be loaded. Its working threads stop.`}
          onSelect={() => attempt(call('projects.trust', { projectId, trusted: !trusted }))}
        />
      )}
      <MenuSeparator />
      <MenuItem
        icon={FolderMinus}
        label="Remove…"
        danger
        onSelect={() => showOverlay({ type: 'remove-project', projectId })}
      />
    </>
  )
  return (
    <RowMenu label="Project options" description={name} items={items}>
      <button
        type="button"
        data-row
        aria-expanded={!collapsed}
        title={tildePath(folder, home)}
        className={styles.heading}
        onClick={() => onCollapse(!collapsed)}
      >
        <Chevron aria-hidden />
        <span className="truncate">{name}</span>
      </button>
    </RowMenu>
  )
}
