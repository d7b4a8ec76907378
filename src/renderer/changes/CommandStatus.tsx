import { CircleAlert, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { call } from '../bridge.ts'
import { useThread } from '../thread/context.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Spinner } from '../ui/Status.tsx'
import { attempt } from '../ui/toasts.ts'
import styles from './Changes.module.css'
import { useCommands } from './commands.ts'

/** The commit, push or pull request in progress, or what it said when it failed. */
export function CommandStatus(): ReactElement | null {
  const { projectId } = useThread()
  const command = useCommands((commands) => commands[projectId])
  if (!command) return null
  if ('running' in command) {
    return (
      <div role="status" className={styles.bar}>
        <Spinner />
        <span className={styles.grow}>{command.running}</span>
        <Button variant="quiet" onClick={() => attempt(call('repository.cancel', { projectId }))}>
          Stop
        </Button>
      </div>
    )
  }
  return (
    <div role="alert" className={styles.failure}>
      <div className={styles.bar}>
        <CircleAlert aria-hidden />
        <strong className={styles.grow}>{command.failed}</strong>
        <IconButton
          icon={X}
          label="Dismiss"
          onClick={() => useCommands.setState({ [projectId]: undefined })}
        />
      </div>
      <pre tabIndex={0}>{command.output}</pre>
    </div>
  )
}
