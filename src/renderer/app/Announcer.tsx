import { useEffect, useMemo, useState, type ReactElement } from 'react'
import { useWaitingChanges } from '../instructions/store.ts'
import { useConfirmations } from '../outside/confirmations.ts'
import { useNavigation } from '../workspace/navigation.ts'
import { waitingRequests } from '../workspace/selectors.ts'
import { useWorkspace } from '../workspace/store.ts'

/** Counts the turns that end on screen. A failure is an alert of its own. */
function useTurnsEnded(): number {
  const [count, setCount] = useState(0)
  useEffect(
    () =>
      useWorkspace.subscribe((now, before) => {
        const { view } = useNavigation.getState()
        if (view.type !== 'thread' || now.threads[view.threadId]?.status !== 'idle') return
        if (before.threads[view.threadId]?.status === 'working') setCount((ended) => ended + 1)
      }),
    [],
  )
  return count
}

/**
 * Tells a screen reader of what waits, since nothing takes the focus, and of a turn's end, since
 * streamed text is not read out. A line is read once, when it is added.
 */
export function Announcer(): ReactElement {
  const threads = useWorkspace((workspace) => workspace.threads)
  const requests = useMemo(() => waitingRequests(threads), [threads])
  const confirmations = useConfirmations((state) => state.waiting)
  const hasChanges = useWaitingChanges().length > 0
  const turnsEnded = useTurnsEnded()
  return (
    <div role="log" aria-live="polite" aria-label="Announcements" className="visually-hidden">
      {requests.map(({ requestId, thread, title }) => (
        <Line key={requestId} text={`${thread.title} is waiting: ${title}`} />
      ))}
      {confirmations.map(({ id, keyName, title }) => (
        <Line key={id} text={`${keyName} is waiting: ${title}`} />
      ))}
      {hasChanges && <p>A change to instructions is waiting for you.</p>}
      {turnsEnded > 0 && <p key={turnsEnded}>The turn has ended.</p>}
    </div>
  )
}

/** Keeps its first words, or a thread that is renamed would be announced again. */
function Line({ text }: { text: string }): ReactElement {
  const [first] = useState(text)
  return <p>{first}</p>
}
