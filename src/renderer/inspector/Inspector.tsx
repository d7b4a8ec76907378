import { Tabs } from 'radix-ui'
import type { ComponentType, ReactElement, ReactNode } from 'react'
import { ChangesTab } from '../changes/ChangesTab.tsx'
import { FilesLabel, FilesTab } from '../review/FilesTab.tsx'
import { TabList } from '../ui/TabList.tsx'
import { ActionTab } from './ActionTab.tsx'
import { ContextTab } from './ContextTab.tsx'
import styles from './Inspector.module.css'
import { useInspector, type Tab } from './store.ts'

const TABS: Record<Tab, { label: ReactNode; Panel: ComponentType }> = {
  action: { label: 'Action', Panel: ActionTab },
  files: { label: <FilesLabel />, Panel: FilesTab },
  changes: { label: 'Changes', Panel: ChangesTab },
  context: { label: 'Context', Panel: ContextTab },
}

export function Inspector(): ReactElement {
  const tab = useInspector((inspector) => inspector.tab)
  const { Panel } = TABS[tab]
  return (
    <Tabs.Root
      asChild
      value={tab}
      onValueChange={(next) => useInspector.setState({ tab: next as Tab })}
    >
      <aside aria-label="Inspector" className={styles.inspector}>
        <TabList label="Inspector" tabs={TABS} className={styles.tabs} />
        <Tabs.Content key={tab} value={tab} tabIndex={-1} className={styles.content}>
          <Panel />
        </Tabs.Content>
      </aside>
    </Tabs.Root>
  )
}
