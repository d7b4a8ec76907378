import { useCallback, useEffect, useState } from 'react'
import { messageOf } from '../../shared/errors.ts'

export interface Loaded<Value> {
  value: Value | undefined
  error: string | undefined
  /** Loads again, showing the present value meanwhile. */
  reload: () => void
}

/** Runs `load` whenever its identity changes, so wrap it in `useCallback`. Late answers are dropped. */
export function useLoad<Value>(load: () => Promise<Value>): Loaded<Value> {
  const [round, setRound] = useState(0)
  const [result, setResult] = useState<{ load: unknown; value?: Value; error?: string }>()
  useEffect(() => {
    let current = true
    load().then(
      (value) => current && setResult({ load, value }),
      (error: unknown) => current && setResult({ load, error: messageOf(error) }),
    )
    return () => {
      current = false
    }
  }, [load, round])
  const reload = useCallback(() => setRound((count) => count + 1), [])
  const own = result?.load === load ? result : undefined
  return { value: own?.value, error: own?.error, reload }
}
