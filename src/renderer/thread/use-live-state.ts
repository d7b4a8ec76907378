import { useCallback, useEffect, useState } from 'react'
import { createStore, type StoreApi } from 'zustand'
import { messageOf } from '../../shared/errors.ts'
import type { ThreadState } from '../../shared/thread-state.ts'
import { call, on } from '../bridge.ts'
import { adoptDraft } from '../composer/drafts.ts'

interface LiveState {
  state?: StoreApi<ThreadState>
  error?: string
  retry: () => void
}

/** Every event is a fresh copy. Keeping the parts that are equal spares their components. */
function changedParts(before: ThreadState, after: ThreadState): Partial<ThreadState> {
  const differs = ([key, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(before[key as keyof ThreadState])
  return Object.fromEntries(Object.entries(after).filter(differs))
}

/** Opens a thread, and keeps its state up to date. */
export function useLiveState(threadId: string): LiveState {
  const [round, setRound] = useState(0)
  const [result, setResult] = useState<Omit<LiveState, 'retry'>>({})
  useEffect(() => {
    let current = true
    let store: StoreApi<ThreadState> | undefined
    let announced: ThreadState | undefined
    const stop = on('thread.state', (state) => {
      if (state.threadId !== threadId) return
      announced = state
      store?.setState(changedParts(store.getState(), state))
    })
    call('threads.open', { threadId }).then(
      ({ state, draft }) => {
        if (!current) return
        adoptDraft(threadId, draft)
        // An event that came first may be the newer. If it isn't, another is on its way.
        store = createStore(() => announced ?? state)
        setResult({ state: store })
      },
      (error: unknown) => current && setResult({ error: messageOf(error) }),
    )
    return () => {
      current = false
      stop()
    }
  }, [threadId, round])
  return { ...result, retry: useCallback(() => setRound((count) => count + 1), []) }
}
