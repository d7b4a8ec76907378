import type { ReactElement, ReactNode } from 'react'
import { plural } from '../../shared/format.ts'
import { listSome } from '../../shared/history.ts'
import type { Sample } from '../../shared/worktrees.ts'
import { stopIfScrolls } from '../ui/focus.ts'
import { Spinner } from '../ui/Status.tsx'
import { Warning } from '../ui/Warning.tsx'
import styles from './dialogs.module.css'

const NAMED = 3

/** "a, b, c and 12 more". */
export const inBrief = ({ names, total }: Sample): string =>
  total > NAMED
    ? `${names.slice(0, NAMED).join(', ')} and ${plural(total - NAMED, 'more', 'more')}`
    : listSome(names)

export function Doing({ what }: { what: string | null }): ReactElement | null {
  if (!what) return null
  return (
    <span role="status" className={styles.doing}>
      <Spinner />
      {what}
    </span>
  )
}

export function Failure({ text }: { text: string | null }): ReactElement | null {
  if (!text) return null
  return (
    <Warning failed>
      <p ref={stopIfScrolls} className={styles.failure}>
        {text}
      </p>
    </Warning>
  )
}

interface NamesProps {
  title: string
  of: Sample
  /** They are sentences, not paths. */
  prose?: boolean
}

export function Names({ title, of: { names, total }, prose }: NamesProps): ReactElement | null {
  if (total === 0) return null
  return (
    <section aria-label={title} className={styles.names}>
      <h3>{title}</h3>
      <ul ref={stopIfScrolls} data-prose={prose}>
        {names.map((name, index) => (
          <li key={index} className="truncate" title={name}>
            {name}
          </li>
        ))}
        {total > names.length && (
          <li className="dim">and {plural(total - names.length, 'more', 'more')}</li>
        )}
      </ul>
    </section>
  )
}

interface TickProps {
  checked: boolean
  disabled: boolean
  onChange: (checked: boolean) => void
  children: ReactNode
}

export function Tick({ onChange, children, ...state }: TickProps): ReactElement {
  return (
    <label className={styles.tick}>
      <input type="checkbox" {...state} onChange={(event) => onChange(event.target.checked)} />
      {children}
    </label>
  )
}
