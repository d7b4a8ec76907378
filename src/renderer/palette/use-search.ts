import { useCallback, useEffect, useId, useRef, useState } from 'react'
import type { Output } from '../../shared/contract/index.ts'
import { messageOf } from '../../shared/errors.ts'
import { call, on } from '../bridge.ts'
import { attempt } from '../ui/toasts.ts'

/** The least pause between two answers while the index catches up. */
const REFRESH_MS = 400

type Results = NonNullable<Output<'search.query'>>

export interface Searching {
  /** While `isLoading`, those of the query before. */
  results?: Results
  error?: string
  isLoading: boolean
  retry: () => void
}

/** Asks again as the index grows, for as long as the last answer was from a partial one. */
export function useIndexGrowth(
  answer: { indexing: number | null } | undefined,
  reload: () => void,
): void {
  // Remembered, since the index can finish while a partial answer is on its way.
  const hasGrown = useRef(false)
  useEffect(() => {
    let timer: number | undefined
    const refresh = (): void => {
      if (!answer || answer.indexing === null) return
      timer ??= window.setTimeout(() => {
        hasGrown.current = false
        reload()
      }, REFRESH_MS)
    }
    if (hasGrown.current) refresh()
    const stop = on('search.indexed', () => {
      hasGrown.current = true
      refresh()
    })
    return () => {
      stop()
      clearTimeout(timer)
    }
  }, [answer, reload])
}

export function useSearch(query: string, threads: number): Searching {
  const asker = useId()
  const [round, setRound] = useState(0)
  const [answer, setAnswer] = useState<{ query: string; results?: Results; error?: string }>()
  useEffect(() => attempt(call('search.prepare', {})), [])
  useEffect(() => {
    if (!query) return
    let current = true
    call('search.query', { asker, query, threads }).then(
      (results) => current && results && setAnswer({ query, results }),
      (error: unknown) => current && setAnswer({ query, error: messageOf(error) }),
    )
    return () => {
      current = false
    }
  }, [asker, query, threads, round])
  const retry = useCallback(() => setRound((count) => count + 1), [])
  if (!query && answer) setAnswer(undefined)
  useIndexGrowth(answer?.results, retry)
  return { ...answer, isLoading: query !== '' && answer?.query !== query, retry }
}
