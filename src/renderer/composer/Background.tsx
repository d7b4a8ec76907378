import { Bot, ChevronDown, ChevronRight, SquareTerminal } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { formatDuration } from '../../shared/format.ts'
import type { ThreadState } from '../../shared/thread-state.ts'
import { call } from '../bridge.ts'
import { CommandOutput } from '../inspector/CommandOutput.tsx'
import { useThread, useThreadState } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { attempt } from '../ui/toasts.ts'
import { useNow } from '../ui/use-now.ts'
import { showThread } from '../workspace/navigation.ts'
import styles from './Tray.module.css'

type Job = ThreadState['background'][number]

/** Commands and subagents that go on by themselves. */
export function Background(): ReactElement | null {
  const jobs = useThreadState((state) => state.background)
  if (jobs.length === 0) return null
  return (
    <section aria-label="In the background" className={styles.tray}>
      <ul>
        {jobs.map((job) => (
          <BackgroundJob key={job.actionId} job={job} />
        ))}
      </ul>
    </section>
  )
}

function BackgroundJob({ job }: { job: Job }): ReactElement {
  const { threadId } = useThread()
  const { actionId, kind, title, since } = job
  const [open, setOpen] = useState(false)
  const command = kind === 'command'
  const Chevron = open ? ChevronDown : ChevronRight
  return (
    <li>
      <div className={styles.row}>
        {command ? <SquareTerminal aria-hidden /> : <Bot aria-hidden />}
        <span className={`truncate ${styles.grow}`} title={title}>
          {command ? <code>{title}</code> : title}
        </span>
        <Elapsed since={since} />
        {command ? (
          <Button
            variant="quiet"
            icon={Chevron}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            Output
          </Button>
        ) : (
          // A subagent's output is its calls, which stand in the conversation.
          <Button variant="quiet" onClick={() => showThread(threadId, { itemId: actionId })}>
            Show
          </Button>
        )}
        <Button
          variant="quiet"
          aria-label={`Stop ${title}`}
          onClick={({ detail }) => {
            if (detail < 2) attempt(call('background.stop', { threadId, actionId }))
          }}
        >
          Stop
        </Button>
      </div>
      {open && (
        <div className={styles.output}>
          <CommandOutput actionId={actionId} />
        </div>
      )}
    </li>
  )
}

function Elapsed({ since }: { since: number }): ReactElement {
  return <small>{formatDuration(useNow(1000) - since)}</small>
}
