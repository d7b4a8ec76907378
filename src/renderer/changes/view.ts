import { create } from 'zustand'
import type { GroupName, Pages, Scope } from '../../shared/changes.ts'

export type ViewScope = Scope | { type: 'thread' }

/** What the tab shows for one thread. It outlasts a switch of tab or thread. */
export interface View {
  /** Null until the person chooses. */
  scope: ViewScope | null
  pages: Pages
  /** Whether each file's diff is open, by `fileKey`. */
  open: Record<string, boolean>
}

const FRESH: View = { scope: null, pages: {}, open: {} }

const useViews = create<Record<string, View>>(() => ({}))

export function useView<Value>(threadId: string, select: (view: View) => Value): Value {
  return useViews((views) => select(views[threadId] ?? FRESH))
}

export function changeView(threadId: string, change: (view: View) => Partial<View>): void {
  const view = useViews.getState()[threadId] ?? FRESH
  useViews.setState({ [threadId]: { ...view, ...change(view) } })
}

export const fileKey = (group: GroupName, path: string): string => `${group}/${path}`
