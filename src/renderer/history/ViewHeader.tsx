import type { ReactElement, ReactNode } from 'react'
import { useWorkspace } from '../workspace/store.ts'
import styles from './views.module.css'

interface ViewHeaderProps {
  title: string
  projectId: string
  children?: ReactNode
}

export function ViewHeader({ title, projectId, children }: ViewHeaderProps): ReactElement {
  const name = useWorkspace(({ projects }) => projects[projectId]?.name)
  return (
    <header className={styles.header}>
      <h1>{title}</h1>
      <span className="dim truncate">{name}</span>
      {children}
    </header>
  )
}
