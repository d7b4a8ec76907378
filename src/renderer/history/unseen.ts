import { useCallback } from 'react'
import { call } from '../bridge.ts'
import { useHistory } from './use-history.ts'

/** Whether Activity has edits that the person hasn't seen there. */
export function useHasUnseenEdits(projectId: string | null | undefined): boolean {
  const load = useCallback(
    async () => !!projectId && call('edits.hasUnseen', { projectId }),
    [projectId],
  )
  const { value, error } = useHistory(projectId, load)
  // On failure the dot leads to Activity, which says what went wrong.
  return value ?? error !== undefined
}
