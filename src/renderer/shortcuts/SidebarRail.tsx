import { PanelLeft } from 'lucide-react'
import type { ReactElement } from 'react'
import { IconButton } from '../ui/Button.tsx'
import { waitingRequests } from '../workspace/selectors.ts'
import { useWorkspace } from '../workspace/store.ts'
import { keysFor } from './keys.ts'
import { toggleSidebar } from './panes.ts'
import styles from './SidebarRail.module.css'

/** What is left of a hidden sidebar: the way back, and whether anything waits in it. */
export function SidebarRail(): ReactElement {
  const waiting = useWorkspace(({ threads }) => waitingRequests(threads).length)
  return (
    <nav aria-label="Sidebar" className={styles.rail}>
      <IconButton
        icon={PanelLeft}
        label="Show the sidebar"
        title={`Show the sidebar (${keysFor('sidebar')})`}
        onClick={toggleSidebar}
      />
      {waiting > 0 && (
        <span role="img" aria-label={`${waiting} waiting for you`} className={styles.waiting}>
          {waiting}
        </span>
      )}
    </nav>
  )
}
