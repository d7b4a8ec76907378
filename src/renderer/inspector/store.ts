import { create } from 'zustand'

interface Inspector {
  open: boolean
  tab: 'action' | 'context'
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
