import { useCallback, useEffect, useRef } from 'react'
import type { FindPoint, FindTally } from '../../shared/find.ts'
import { call, on } from '../bridge.ts'
import { useIsBeingImported } from '../imports/being-imported.ts'
import { useThreadState } from '../thread/context.ts'
import { attempt } from '../ui/toasts.ts'
import { useLatest } from '../ui/use-latest.ts'
import { useFind, type Match } from './store.ts'

const REFRESH_MS = 400

const pointOf = ({ hit: { itemId, part }, nth }: Match): FindPoint => ({ itemId, part, nth })

/** Moves on from the current match, unless that or the query changes while main is asked. */
async function move(threadId: string, by: 1 | -1, fromStart = false): Promise<void> {
  const { query, current } = useFind.getState()
  const from = current && !fromStart ? pointOf(current) : undefined
  const match = await call('find.step', { threadId, query, from, by })
  const now = useFind.getState()
  if (now.open && now.query === query && now.current === current) {
    useFind.setState({ current: match && { ...match, query } })
  }
}

/** The first match is shown as soon as it is known, while the rest are counted. */
async function search(threadId: string): Promise<FindTally & { query: string }> {
  const { query, current } = useFind.getState()
  if (!query) return { query, total: 0, index: null }
  const moving = current ? undefined : move(threadId, 1)
  const [tally] = await Promise.all([
    call('find.tally', { threadId, query, at: current ? pointOf(current) : undefined }),
    moving,
  ])
  const isGone = tally.index === null && useFind.getState().current === current
  if (isGone && (current || tally.total > 0) && useFind.getState().query === query) {
    await move(threadId, 1, true)
  }
  return { ...tally, query }
}

interface Search {
  /** Undefined until this query's is known. */
  tally: FindTally | undefined
  error: string | undefined
  step: (by: 1 | -1) => void
}

/** Keeps find's current match and its count, as the query changes and the stored thread grows. */
export function useSearch(threadId: string, query: string): Search {
  const { value, error, reload } = useLatest(useCallback(() => search(threadId), [threadId]))
  useEffect(() => {
    let timer: number | undefined
    const stops = [
      useFind.subscribe((now, before) => {
        if (now.open && (now.query !== before.query || now.current !== before.current)) reload()
      }),
      on('thread.items', (delta) => {
        if (delta.threadId !== threadId) return
        timer ??= window.setTimeout(() => {
          timer = undefined
          reload()
        }, REFRESH_MS)
      }),
    ]
    return () => {
      for (const stop of stops) stop()
      clearTimeout(timer)
    }
  }, [threadId, reload])

  // Steps take turns, so that each of several quick presses counts.
  const steps = useRef(Promise.resolve())
  const step = (by: 1 | -1): void => {
    const moving = steps.current.then(() =>
      useFind.getState().query === query ? move(threadId, by) : undefined,
    )
    attempt(moving)
    steps.current = Promise.allSettled([moving]).then(() => undefined)
  }
  return { tally: value?.query === query ? value : undefined, error, step }
}

/** Shorter threads are searched quickly enough from their rows. */
const LONG_THREAD = 1000
/** Opening a thread comes first, and so does passing through it. */
const PREPARE_AFTER_MS = 500

/**
 * Has main get ready for the first query: when find opens, and soon after a long thread opens or its
 * turn ends. During a turn that would take a core from the agent and from typing.
 */
export function usePreparation(threadId: string, items: number): void {
  const isOpen = useFind((find) => find.open)
  const isAtRest = useThreadState(({ turn }) => turn === null)
  const isDue = !useIsBeingImported(threadId) && isAtRest && items >= LONG_THREAD
  useEffect(() => {
    if (isOpen) attempt(call('find.prepare', { threadId }))
  }, [threadId, isOpen])
  useEffect(() => {
    if (!isDue) return
    const timer = setTimeout(() => attempt(call('find.prepare', { threadId })), PREPARE_AFTER_MS)
    return () => clearTimeout(timer)
  }, [threadId, isDue])
}
