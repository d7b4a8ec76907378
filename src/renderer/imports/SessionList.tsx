import { ChevronDown, ChevronRight, SearchX } from 'lucide-react'
import { useMemo, useState, type ReactElement } from 'react'
import { formatAge, formatBytes, formatCount, plural, tildePath } from '../../shared/format.ts'
import type { FoundSession } from '../../shared/imports.ts'
import { RowList } from '../history/RowList.tsx'
import { Empty, Spinner } from '../ui/Status.tsx'
import { attempt } from '../ui/toasts.ts'
import { useWorkspace } from '../workspace/store.ts'
import { openLog } from './actions.ts'
import styles from './imports.module.css'
import { sessionRows, type SessionRow, type Shown } from './session-rows.ts'

function Session({ session, tabIndex }: { session: FoundSession; tabIndex: number }): ReactElement {
  const { path, agentId, title, updatedAt, bytes, threadId } = session
  const agent = useWorkspace(({ agents }) => agents[agentId]?.name ?? agentId)
  const [opening, setOpening] = useState(false)
  const [now] = useState(Date.now)
  const open = (): void => {
    setOpening(true)
    attempt(openLog(path).finally(() => setOpening(false)))
  }
  return (
    <button
      type="button"
      className={styles.session}
      tabIndex={tabIndex}
      title={path}
      onClick={open}
    >
      <span className={`truncate ${styles.words}`}>{title}</span>
      {opening ? <Spinner /> : threadId && <small>imported</small>}
      <small className={styles.agent}>{agent}</small>
      <small>{formatBytes(bytes)}</small>
      <small>{formatAge(updatedAt, now)}</small>
    </button>
  )
}

export function SessionList({
  sessions,
  filter,
}: {
  sessions: FoundSession[]
  filter: string
}): ReactElement {
  const home = useWorkspace((workspace) => workspace.home)
  const [shown, setShown] = useState<Shown>(new Map())
  const rows = useMemo(() => sessionRows(sessions, filter, shown), [sessions, filter, shown])
  const show = (folder: string, choice: 'none' | 'all'): void =>
    setShown(new Map(shown).set(folder, choice))

  const draw = (row: SessionRow, _: number, tabIndex: number): ReactElement => {
    if (row.type === 'session') return <Session session={row.session} tabIndex={tabIndex} />
    const { folder, count } = row
    if (row.type === 'more') {
      return (
        <button
          type="button"
          className={`dim ${styles.session}`}
          tabIndex={tabIndex}
          onClick={() => show(folder, 'all')}
        >
          Show {formatCount(count)} more
        </button>
      )
    }
    return (
      <button
        type="button"
        className={styles.project}
        tabIndex={tabIndex}
        aria-expanded={row.open}
        onClick={() => show(folder, row.open ? 'none' : 'all')}
      >
        {row.open ? <ChevronDown aria-hidden /> : <ChevronRight aria-hidden />}
        <strong>{folder.split(/[\\/]/).findLast(Boolean) ?? (folder || 'Unknown folder')}</strong>
        <span className={`dim truncate ${styles.words}`}>{tildePath(folder, home)}</span>
        <small>{plural(count, 'session')}</small>
      </button>
    )
  }

  if (rows.length === 0) return <Empty icon={SearchX} title="No title or folder matches" />
  return (
    <RowList
      label="Sessions"
      rows={rows}
      rowHeight={32}
      className={styles.list}
      keyOf={(row) => (row.type === 'session' ? row.session.path : `${row.type} ${row.folder}`)}
    >
      {draw}
    </RowList>
  )
}
