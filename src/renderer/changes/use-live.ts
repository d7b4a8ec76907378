import { useCallback, useEffect } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { on } from '../bridge.ts'
import { useThread } from '../thread/context.ts'
import { useLatest } from '../ui/use-latest.ts'
import type { Loaded } from '../ui/use-load.ts'

const PAUSE_MS = 1200
/** A slow repository is asked less often: the pause is this many times as long as the look. */
const REST_FACTOR = 4

const shown = new Set<() => void>()

/** Has everything on show look again at once. */
export function refresh(): void {
  for (const reload of shown) reload()
}

/**
 * Loads again whenever the project may have changed, for as long as the component is shown. No
 * event tells of what an editor or a terminal did, so with `poll` it also asks at intervals.
 */
export function useLive<Value>(load: () => Promise<Value>, poll: boolean): Loaded<Value> {
  const { projectId, state } = useThread()
  const { value: result, reload } = useLatest(
    useCallback(async () => {
      const start = performance.now()
      const answer = await load().then(
        (value) => ({ value, error: undefined }),
        (error: unknown) => ({ value: undefined, error: messageOf(error) }),
      )
      return { ...answer, tookMs: performance.now() - start }
    }, [load]),
  )

  useEffect(() => {
    if (!poll || !result) return
    const pause = Math.max(PAUSE_MS, result.tookMs * REST_FACTOR)
    const timer = setTimeout(() => document.hidden || reload(), pause)
    return () => clearTimeout(timer)
  }, [poll, result, reload])

  useEffect(() => {
    const look = (): void => void (document.hidden || reload())
    const stops = [
      on('history.changed', (change) => change.projectId === projectId && look()),
      state.subscribe((now, before) => now.turn?.id !== before.turn?.id && look()),
    ]
    shown.add(look)
    window.addEventListener('focus', look)
    document.addEventListener('visibilitychange', look)
    return () => {
      for (const stop of stops) stop()
      shown.delete(look)
      window.removeEventListener('focus', look)
      document.removeEventListener('visibilitychange', look)
    }
  }, [projectId, state, reload])

  return { value: result?.value, error: result?.error, reload }
}
