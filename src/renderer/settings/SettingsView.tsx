import { Tabs } from 'radix-ui'
import type { ComponentType, ReactElement } from 'react'
import { TabList } from '../ui/TabList.tsx'
import { ViewHeader } from '../ui/ViewHeader.tsx'
import { AgentsPage } from './AgentsPage.tsx'
import { ConnectPage } from './ConnectPage.tsx'
import { GeneralPage } from './GeneralPage.tsx'
import { useSettingsPage, type SettingsPage } from './pages.ts'
import { ProjectsPage } from './ProjectsPage.tsx'
import styles from './Settings.module.css'

const PAGES: Record<SettingsPage, { label: string; Page: ComponentType }> = {
  general: { label: 'General', Page: GeneralPage },
  projects: { label: 'Projects', Page: ProjectsPage },
  agents: { label: 'Agents & MCP', Page: AgentsPage },
  connect: { label: 'Connect', Page: ConnectPage },
}

export function SettingsView(): ReactElement {
  const { page } = useSettingsPage()
  const { Page } = PAGES[page]
  return (
    <Tabs.Root
      className="fill"
      value={page}
      onValueChange={(next) => useSettingsPage.setState({ page: next as SettingsPage })}
    >
      <ViewHeader title="Settings" tabs={<TabList label="Settings" tabs={PAGES} />} />
      <Tabs.Content key={page} value={page} tabIndex={-1} className={styles.scroller}>
        <div className={styles.column}>
          <Page />
        </div>
      </Tabs.Content>
    </Tabs.Root>
  )
}
