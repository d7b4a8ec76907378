import { useMemo, type ReactElement } from 'react'
import { waitingRequests } from '../workspace/selectors.ts'
import { useWorkspace } from '../workspace/store.ts'

/** Tells a screen reader of the newest request, since its card takes no focus. */
export function Announcer(): ReactElement {
  const threads = useWorkspace((workspace) => workspace.threads)
  const newest = useMemo(() => waitingRequests(threads).at(-1), [threads])
  return (
    <div role="log" aria-live="polite" aria-label="Announcements" className="visually-hidden">
      {newest && (
        <p key={newest.requestId}>
          {newest.thread.title} is waiting: {newest.title}
        </p>
      )}
    </div>
  )
}
