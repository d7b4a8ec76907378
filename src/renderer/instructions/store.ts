import { useMemo } from 'react'
import { create } from 'zustand'
import type { InstructionChange } from '../../shared/review.ts'
import { call, on } from '../bridge.ts'
import { attempt } from '../ui/toasts.ts'
import { useWorkspace } from '../workspace/store.ts'

interface Instructions {
  changes: InstructionChange[]
  /** The change whose dialog is open. */
  openId: string | null
}

export const useInstructions = create<Instructions>(() => ({ changes: [], openId: null }))

let latestLoad = 0

export async function loadInstructionChanges(): Promise<void> {
  const load = ++latestLoad
  const changes = await call('instructions.changes', {})
  if (load !== latestLoad) return
  const { openId } = useInstructions.getState()
  useInstructions.setState({ changes, openId: changes.find(({ id }) => id === openId)?.id ?? null })
}

export function openInstructionChange(openId: string | null): void {
  useInstructions.setState({ openId })
}

export function waitingChanges(
  changes = useInstructions.getState().changes,
  projects = useWorkspace.getState().projects,
): InstructionChange[] {
  return changes.filter(
    ({ putBack, projectId }) => !putBack && projects[projectId]?.removedAt === null,
  )
}

export function useWaitingChanges(): InstructionChange[] {
  const changes = useInstructions((instructions) => instructions.changes)
  const projects = useWorkspace((workspace) => workspace.projects)
  return useMemo(() => waitingChanges(changes, projects), [changes, projects])
}

on('instructions.changed', () => attempt(loadInstructionChanges()))
// The person may have put a file back by hand while they were in another window.
window.addEventListener('focus', () => attempt(loadInstructionChanges()))
