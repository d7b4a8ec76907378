import { create } from 'zustand'
import type { ProjectFile } from '../../shared/search.ts'
import type { OpenThread } from '../thread/context.ts'

/** The palette, or a dialog that it or the thread's menu leads to. */
export type Overlay =
  | { type: 'palette' }
  | { type: 'shortcuts' }
  | ({ type: 'file-history' } & ProjectFile)
  | { type: 'rename' | 'delete'; threadId: string }
  | { type: 'save-checkpoint' | 'remove-project'; projectId: string }

export const useOverlay = create<{ overlay: Overlay | null }>(() => ({ overlay: null }))

export const showOverlay = (overlay: Overlay): void => useOverlay.setState({ overlay })

export const closeOverlay = (): void => useOverlay.setState({ overlay: null })

export const openPalette = (): void => showOverlay({ type: 'palette' })

/** The thread on screen, once it has opened, for code that is outside its context. */
export const useShownThread = create<{ thread: OpenThread | null }>(() => ({ thread: null }))
