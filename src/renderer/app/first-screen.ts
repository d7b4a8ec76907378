import type { FirstScreen } from '../../shared/first-screen.ts'
import { adoptPeek } from '../thread/use-live-state.ts'
import { adoptWorkspace } from '../workspace/store.ts'

declare global {
  interface Window {
    /** Only in the desktop window. Resolves with JSON. */
    savedFirstScreen?: () => Promise<string | null>
  }
}

function parseScreen(text: string): FirstScreen | null {
  try {
    return JSON.parse(text) as FirstScreen
  } catch (error) {
    console.warn('The saved first screen is damaged, so the engine is asked instead:', error)
    return null
  }
}

/** Fills the stores with what the window showed at the last quit. Returns its thread, if there is one. */
export async function adoptSavedScreen(): Promise<string | null> {
  const text = await window.savedFirstScreen?.()
  const screen = text ? parseScreen(text) : null
  if (!screen) return null
  const { workspace, thread } = screen
  adoptWorkspace(workspace)
  adoptPeek(thread)
  return thread.state.threadId
}
