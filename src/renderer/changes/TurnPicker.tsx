import { useCallback, type ReactElement } from 'react'
import { formatClock } from '../../shared/format.ts'
import { call } from '../bridge.ts'
import { useThread } from '../thread/context.ts'
import { Failed } from '../ui/Status.tsx'
import { useLive } from './use-live.ts'
import { changeView } from './view.ts'

/** The latest turn is no fixed one: it moves on with the thread. */
export function TurnPicker({ turnId }: { turnId: string | null }): ReactElement | null {
  const { threadId } = useThread()
  const load = useCallback(() => call('repository.turns', { threadId }), [threadId])
  const { value: turns, error, reload } = useLive(load, false)
  if (error) return <Failed title="The turns didn't load" message={error} onRetry={reload} />
  if (!turns?.length) return null
  const choose = (id: string): void =>
    changeView(threadId, () => ({ scope: { type: 'turn', turnId: id || null }, pages: {} }))
  return (
    <select
      aria-label="Which turn"
      className="field truncate"
      value={turnId ?? ''}
      onChange={(event) => choose(event.target.value)}
    >
      {turns.map(({ id, prompt, at }, index) => (
        <option key={id} value={index === 0 ? '' : id}>
          {index === 0 ? 'Latest turn' : `Turn ${turns.length - index}`} · {formatClock(at)} ·{' '}
          {prompt ?? 'started by the agent'}
        </option>
      ))}
    </select>
  )
}
