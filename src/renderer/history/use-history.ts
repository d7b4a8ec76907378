import { useEffect } from 'react'
import { on } from '../bridge.ts'
import { useLoad, type Loaded } from '../ui/use-load.ts'

/** Like `useLoad`, and loads again whenever the project's history changes. */
export function useHistory<Value>(
  projectId: string | null | undefined,
  load: () => Promise<Value>,
): Loaded<Value> {
  const loaded = useLoad(load)
  const { reload } = loaded
  useEffect(
    () => on('history.changed', (change) => change.projectId === projectId && reload()),
    [projectId, reload],
  )
  return loaded
}
