import { Tabs } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import styles from './TabList.module.css'

interface TabListProps {
  label: string
  tabs: Record<string, { label: ReactNode }>
  className?: string
}

/** The tabs of the `Tabs.Root` around it, along the lower edge of a bar. */
export function TabList({ label, tabs, className = '' }: TabListProps): ReactElement {
  return (
    <Tabs.List aria-label={label} className={`${styles.tabs} ${className}`}>
      {Object.entries(tabs).map(([name, tab]) => (
        <Tabs.Trigger key={name} value={name}>
          {tab.label}
        </Tabs.Trigger>
      ))}
    </Tabs.List>
  )
}
