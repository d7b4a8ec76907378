import { useEffect, type ReactElement, type ReactNode } from 'react'
import { catchFocus } from './focus.ts'
import styles from './ViewHeader.module.css'

/** Takes the focus when the view that had it has gone. */
export function ViewTitle({ children }: { children: string }): ReactElement {
  useEffect(() => catchFocus(), [])
  return <h1 tabIndex={-1}>{children}</h1>
}

interface ViewHeaderProps {
  title: string
  /** A few quiet words after the title. */
  about?: string
  /** A `TabList`. */
  tabs?: ReactNode
  /** What stands at the far end. */
  children?: ReactNode
}

export function ViewHeader({ title, about, tabs, children }: ViewHeaderProps): ReactElement {
  return (
    <header className={styles.header} data-tabs={tabs !== undefined}>
      <ViewTitle>{title}</ViewTitle>
      {about && <span className={styles.about}>{about}</span>}
      {tabs}
      {children && <div className={styles.tools}>{children}</div>}
    </header>
  )
}
