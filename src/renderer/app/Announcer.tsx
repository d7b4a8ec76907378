import { useEffect, useState, type ReactElement } from 'react'
import { on } from '../bridge.ts'
import { useWorkspace } from '../workspace/store.ts'

/** Tells a screen reader of a new request, since its card takes no focus. */
export function Announcer(): ReactElement {
  const [latest, setLatest] = useState<{ requestId: string; text: string }>()
  useEffect(
    () =>
      on('thread.attention', ({ threadId, requestId, text }) => {
        if (!requestId) return
        const title = useWorkspace.getState().threads[threadId]?.title ?? 'A thread'
        setLatest({ requestId, text: `${title} is waiting: ${text}` })
      }),
    [],
  )
  return (
    <div aria-live="polite" aria-label="Announcements" role="log" className="visually-hidden">
      {latest && <p key={latest.requestId}>{latest.text}</p>}
    </div>
  )
}
