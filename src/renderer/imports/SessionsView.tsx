import { FolderInput, Inbox } from 'lucide-react'
import { useEffect, useRef, useState, type ReactElement } from 'react'
import type { Output } from '../../shared/contract/index.ts'
import { tildePath } from '../../shared/format.ts'
import { listSome } from '../../shared/history.ts'
import { call } from '../bridge.ts'
import { Button } from '../ui/Button.tsx'
import { isTouch } from '../ui/device.ts'
import { Empty, Failed, Loading } from '../ui/Status.tsx'
import { attempt } from '../ui/toasts.ts'
import { useLoad } from '../ui/use-load.ts'
import { ViewHeader } from '../ui/ViewHeader.tsx'
import { useWorkspace } from '../workspace/store.ts'
import { importFolder } from './actions.ts'
import styles from './imports.module.css'
import { SessionList } from './SessionList.tsx'

const list = (): Promise<Output<'imports.list'>> => call('imports.list', {})

/** The sessions that Claude Code and Codex have on this machine. */
export function SessionsView(): ReactElement {
  const { value, error, reload } = useLoad(list)
  const home = useWorkspace((workspace) => workspace.home)
  const [filter, setFilter] = useState('')
  const view = useRef<HTMLDivElement>(null)
  useEffect(() => {
    // The person may have started a session in a terminal meanwhile.
    window.addEventListener('focus', reload)
    return () => window.removeEventListener('focus', reload)
  }, [reload])
  const { sessions = [], places = [], problems = [] } = value ?? {}
  return (
    <div ref={view} className="fill">
      <ViewHeader title="Past sessions" about="from Claude Code and Codex">
        {sessions.length > 0 && (
          <input
            autoFocus={!isTouch()}
            aria-label="Filter sessions"
            placeholder="Filter by title or folder"
            className={`field ${styles.filter}`}
            value={filter}
            onChange={({ target }) => setFilter(target.value)}
            onKeyDown={(event) => {
              if (event.key !== 'ArrowDown' || event.nativeEvent.isComposing) return
              event.preventDefault()
              view.current?.querySelector<HTMLElement>('[data-row] [tabindex="0"]')?.focus()
            }}
          />
        )}
        <Button icon={FolderInput} onClick={() => attempt(importFolder())}>
          Import a folder
        </Button>
      </ViewHeader>
      {problems.length > 0 && (
        <p role="alert" className={styles.bar}>
          Some logs could not be read: {listSome(problems, 2)}
        </p>
      )}
      {error && (
        <Failed title="The sessions could not be listed" message={error} onRetry={reload} />
      )}
      {!error && !value && <Loading label="Looking for sessions…" />}
      {value && sessions.length > 0 && <SessionList sessions={sessions} filter={filter} />}
      {value && sessions.length === 0 && (
        <Empty icon={Inbox} title="No sessions from outside Belay">
          <p>
            Belay looked in {places.map((place) => tildePath(place, home)).join(', ')}. To import a
            log from elsewhere, drop it on this window.
          </p>
        </Empty>
      )}
    </div>
  )
}
