import type { EngineContext } from '../engine/context.ts'
import type { ThreadHistory } from '../history/types.ts'
import type { Differ } from '../review/differ.ts'
import type { FolderHolds } from './folder-holds.ts'

/** What all threads share. */
export interface ThreadServices extends EngineContext {
  history: ThreadHistory
  holds: FolderHolds
  differ: Differ
  isOnScreen: (threadId: string) => boolean
}
