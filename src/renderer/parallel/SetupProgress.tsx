import { ChevronDown, ChevronRight, CircleAlert, CircleCheck, CircleStop, X } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { formatDuration } from '../../shared/format.ts'
import type { SetupRun } from '../../shared/worktrees.ts'
import { call } from '../bridge.ts'
import { useThread } from '../thread/context.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { stopIfScrolls } from '../ui/focus.ts'
import { Spinner } from '../ui/Status.tsx'
import { attempt } from '../ui/toasts.ts'
import { useNow } from '../ui/use-now.ts'
import styles from './worktree.module.css'

const STATES = {
  running: { words: 'Setting up', Icon: Spinner },
  done: { words: 'Set-up finished', Icon: CircleCheck },
  failed: { words: 'Set-up failed', Icon: CircleAlert },
  stopped: { words: 'Set-up was stopped', Icon: CircleStop },
}

function Elapsed({ since }: { since: number }): ReactElement {
  return <span className={styles.elapsed}>{formatDuration(useNow(1000) - since)}</span>
}

export function SetupProgress({ setup }: { setup: SetupRun }): ReactElement {
  const { projectId } = useThread()
  const { command, state, startedAt, ending, output } = setup
  const [chosen, setChosen] = useState<boolean>()
  const isOpen = output !== '' && (chosen ?? state !== 'done')
  const { words, Icon } = STATES[state]
  const ask = (what: 'runSetup' | 'stopSetup' | 'dismissSetup') => () =>
    attempt(call(`worktrees.${what}`, { projectId }))
  return (
    <section aria-label="Worktree set-up" className={styles.card} data-state={state}>
      <div className={styles.line}>
        <Icon aria-hidden />
        <span role="status">{ending ? `${words}: ${ending}` : words}</span>
        <code className={`truncate dim ${styles.grow}`} title={command}>
          {command}
        </code>
        {state === 'running' && <Elapsed since={startedAt} />}
        {output && (
          <Button
            variant="quiet"
            icon={isOpen ? ChevronDown : ChevronRight}
            aria-expanded={isOpen}
            onClick={() => setChosen(!isOpen)}
          >
            Output
          </Button>
        )}
        {state === 'running' ? (
          <Button variant="quiet" onClick={ask('stopSetup')}>
            Stop the set-up
          </Button>
        ) : (
          <>
            {state !== 'done' && (
              <Button variant="quiet" onClick={ask('runSetup')}>
                Run again
              </Button>
            )}
            <IconButton icon={X} label="Dismiss" onClick={ask('dismissSetup')} />
          </>
        )}
      </div>
      {isOpen && (
        <div ref={stopIfScrolls} className={styles.output}>
          <pre>{output}</pre>
        </div>
      )}
    </section>
  )
}
