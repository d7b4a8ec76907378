import { useCallback, useEffect, useState } from 'react'
import { createStore, type StoreApi } from 'zustand'
import type { Output } from '../../shared/contract/index.ts'
import { messageOf } from '../../shared/errors.ts'
import type { ThreadState } from '../../shared/thread-state.ts'
import { call, on } from '../bridge.ts'
import { adoptDraft } from '../composer/drafts.ts'
import { whenSettled } from '../ui/settled.ts'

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

/** The first thread's state, which lets the window be drawn in one go. */
let peeked: StoreApi<ThreadState> | undefined

export function adoptPeek({ state, draft }: Output<'threads.open'>): void {
  adoptDraft(state.threadId, draft)
  peeked = createStore(() => state)
}

/** Opens a thread, and keeps its state up to date. */
export function useLiveState(threadId: string): LiveState {
  const [round, setRound] = useState(0)
  const [early] = useState(peeked?.getState().threadId === threadId ? peeked : undefined)
  const [result, setResult] = useState<Omit<LiveState, 'retry'>>({ state: early })
  useEffect(() => {
    let current = true
    let store = early
    peeked = undefined
    let announced: ThreadState | undefined
    const stop = on('thread.state', (state) => {
      if (state.threadId !== threadId) return
      announced = state
      store?.setState(changedParts(store.getState(), state))
    })
    const open = (): undefined =>
      void call('threads.open', { threadId }).then(
        ({ state, draft }) => {
          if (!current) return
          adoptDraft(threadId, draft)
          // An event that came first may be the newer. If it isn't, another is on its way.
          const latest = announced ?? state
          if (store) store.setState(changedParts(store.getState(), latest))
          else store = createStore(() => latest)
          setResult({ state: store })
        },
        (error: unknown) => current && setResult({ error: messageOf(error) }),
      )
    // Opening starts the login shell and the folder's first checkpoint.
    const callOff = early ? whenSettled(open) : open()
    return () => {
      current = false
      callOff?.()
      stop()
    }
  }, [threadId, round, early])
  return { ...result, retry: useCallback(() => setRound((count) => count + 1), []) }
}
