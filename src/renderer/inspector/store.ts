import { create } from 'zustand'

export type Tab = 'action' | 'files' | 'changes' | 'context'

interface Inspector {
  open: boolean
  tab: Tab
  /** The selected action of each thread. */
  selected: Record<string, string>
}

export const useInspector = create<Inspector>(() => ({ open: true, tab: 'action', selected: {} }))

export function inspectAction(threadId: string, actionId: string): void {
  useInspector.setState(({ selected }) => ({
    open: true,
    tab: 'action',
    selected: { ...selected, [threadId]: actionId },
  }))
}
