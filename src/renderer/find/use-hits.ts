import { useCallback, useEffect } from 'react'
import type { FindHit } from '../../shared/find.ts'
import { call, on } from '../bridge.ts'
import { useLatest } from '../code/use-latest.ts'

const REFRESH_MS = 400

/** The matches in the stored thread, kept up as it grows. Undefined until this query's are known. */
export function useHits(threadId: string, query: string): { hits?: FindHit[]; error?: string } {
  const { value, error, fresh, reload } = useLatest(
    useCallback(
      async () => (query ? call('items.find', { threadId, query }) : []),
      [threadId, query],
    ),
  )
  useEffect(() => {
    let timer: number | undefined
    const stop = on('thread.items', (delta) => {
      if (delta.threadId !== threadId) return
      timer ??= window.setTimeout(() => {
        timer = undefined
        reload()
      }, REFRESH_MS)
    })
    return () => {
      stop()
      clearTimeout(timer)
    }
  }, [threadId, reload])
  return fresh ? { hits: value, error } : {}
}
