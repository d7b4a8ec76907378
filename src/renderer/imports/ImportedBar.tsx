import { CircleAlert, Inbox } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import { plural } from '../../shared/format.ts'
import type { ImportStatus } from '../../shared/imports.ts'
import { call, on } from '../bridge.ts'
import { useThread } from '../thread/context.ts'
import { Button } from '../ui/Button.tsx'
import { attempt } from '../ui/toasts.ts'
import { useWorkspace } from '../workspace/store.ts'
import { useMarkBeingImported } from './being-imported.ts'
import styles from './imports.module.css'

/** Has the thread's log followed for as long as the thread is on screen. */
function useFollowedLog(threadId: string): ImportStatus | null {
  const [status, setStatus] = useState<ImportStatus | null>(null)
  useEffect(() => {
    const stop = on('imports.changed', (next) => next.threadId === threadId && setStatus(next))
    // An event that came first is the newer.
    attempt(call('imports.follow', { threadId }).then((first) => setStatus((now) => now ?? first)))
    return () => {
      stop()
      attempt(call('imports.unfollow', { threadId }))
    }
  }, [threadId])
  return status
}

function Unfinished({ threadId, state, share, problem }: ImportStatus): ReactElement {
  const percent = `${Math.floor(share * 100)}%`
  if (state === 'reading') {
    return (
      <>
        <p className={styles.words}>Importing… {percent}</p>
        <progress aria-label="Imported so far" value={share} />
        <Button variant="quiet" onClick={() => attempt(call('imports.cancel', { threadId }))}>
          Cancel
        </Button>
      </>
    )
  }
  return (
    <>
      <p className={styles.words}>
        {state === 'done'
          ? "The log's latest lines are not imported."
          : `The import stopped at ${percent}.`}{' '}
        {problem}
      </p>
      <Button variant="quiet" onClick={() => attempt(call('imports.carryOn', { threadId }))}>
        {problem ? 'Try again' : 'Import the rest'}
      </Button>
    </>
  )
}

function Imported({ live, skippedLines, folderMissing }: ImportStatus): ReactElement {
  const { folder, projectId } = useThread()
  // The status is not sent again when the folder is located.
  const isLost = useWorkspace(({ projects }) => projects[projectId]?.trouble !== undefined)
  return (
    <>
      <p className={styles.words}>
        There are no checkpoints from before the import.
        {folderMissing && isLost && (
          <span title={folder}> Its folder isn&apos;t on this machine.</span>
        )}
        {skippedLines > 0 && (
          <span title="They are damaged, or of a kind that Belay doesn't know.">
            {` ${plural(skippedLines, 'line')} of the log ${skippedLines === 1 ? 'was' : 'were'} skipped.`}
          </span>
        )}
      </p>
      {live && (
        <span className={styles.live} title="What the session logs next shows here at once.">
          Following live
        </span>
      )}
    </>
  )
}

export function ImportedBar(): ReactElement | null {
  const status = useFollowedLog(useThread().threadId)
  useMarkBeingImported(status)
  if (!status) return null
  const { state, problem } = status
  return (
    <section aria-label="Import" className={styles.bar} data-failed={problem !== null}>
      {problem ? <CircleAlert aria-hidden /> : <Inbox aria-hidden />}
      {state === 'done' && !problem ? <Imported {...status} /> : <Unfinished {...status} />}
    </section>
  )
}
