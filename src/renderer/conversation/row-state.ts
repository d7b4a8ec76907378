import { create } from 'zustand'
import { useConversation } from './context.ts'

interface RowState {
  open?: boolean
  /** The first child that a subtask card shows. Unset, it shows the latest. */
  firstChild?: number
}

/** By item id. It is kept here because a row is unmounted when it scrolls away. */
export const useRowStates = create<Record<string, RowState>>(() => ({}))

export function setRowState(itemId: string, patch: RowState): void {
  useRowStates.setState((rows) => ({ [itemId]: { ...rows[itemId], ...patch } }))
}

/** Opens a row for good, unless the person has already opened or closed it. */
export function keepOpen(itemId: string): void {
  if (useRowStates.getState()[itemId]?.open === undefined) setRowState(itemId, { open: true })
}

export function useOpen(itemId: string, byDefault: boolean): [open: boolean, toggle: () => void] {
  const { scroller } = useConversation()
  const open = useRowStates((rows) => rows[itemId]?.open) ?? byDefault
  const toggle = (): void => {
    // Following the end would push what was just opened off the top.
    if (!open) scroller.release()
    setRowState(itemId, { open: !open })
  }
  return [open, toggle]
}
