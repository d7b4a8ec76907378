import type { FirstScreen } from '../../shared/first-screen.ts'
import { adoptPeek } from '../thread/use-live-state.ts'
import { adoptWorkspace } from '../workspace/store.ts'

declare global {
  interface Window {
    /** Only in the desktop window. Resolves with JSON. */
    savedFirstScreen?: () => Promise<string | null>
  }
}

/** Fills the stores with what the window showed at the last quit. Returns its thread, if there is one. */
export async function adoptSavedScreen(): Promise<string | null> {
  const text = await window.savedFirstScreen?.()
  if (!text) return null
  const { workspace, thread } = JSON.parse(text) as FirstScreen
  adoptWorkspace(workspace)
  adoptPeek(thread)
  return thread.state.threadId
}
