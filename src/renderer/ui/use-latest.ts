import { useCallback, useEffect, useRef, useState } from 'react'
import { messageOf } from '../../shared/errors.ts'

export interface Latest<Value> {
  value: Value | undefined
  error: string | undefined
  /** False while `value` is still the answer to an earlier `load`. */
  fresh: boolean
  reload: () => void
}

/**
 * Like `useLoad`, for input that changes faster than it loads: one load runs at a time, those in
 * between are skipped, and the last value stays up meanwhile.
 */
export function useLatest<Value>(load: () => Promise<Value>): Latest<Value> {
  const [result, setResult] = useState<{ load: unknown; value?: Value; error?: string }>()
  const work = useRef<{ load?: typeof load; running: boolean; again: boolean }>({
    running: false,
    again: false,
  })

  const run = useCallback(async () => {
    const state = work.current
    state.again = true
    if (state.running) return
    state.running = true
    while (state.again && state.load) {
      const started = state.load
      state.again = false
      try {
        setResult({ load: started, value: await started() })
      } catch (error) {
        setResult({ load: started, error: messageOf(error) })
      }
    }
    state.running = false
  }, [])
  const reload = useCallback(() => void run(), [run])

  useEffect(() => {
    const state = work.current
    state.load = load
    reload()
    return () => {
      state.load = undefined
    }
  }, [load, reload])

  return { value: result?.value, error: result?.error, fresh: result?.load === load, reload }
}
