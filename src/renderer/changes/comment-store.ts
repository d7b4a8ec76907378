import { useShallow } from 'zustand/react/shallow'
import { createKept } from '../ui/storage.ts'
import type { Anchor, Comment } from './comment-message.ts'

const NONE: Comment[] = []

const useAll = createKept<Record<string, Comment[] | undefined>>('line-comments', {})

/** A thread's comments that have yet to go into a message. */
export const useComments = (threadId: string): Comment[] => useAll((all) => all[threadId] ?? NONE)

/** The lines of a file that have comments. Typing doesn't change them, and so redraws no diff. */
export function useAnchors(threadId: string, path: string): Anchor[] {
  return useAll(
    useShallow((all) =>
      (all[threadId] ?? NONE).map(({ at }) => at).filter((at) => at.path === path),
    ),
  )
}

export function changeComments(threadId: string, change: (comments: Comment[]) => Comment[]): void {
  const comments = change(useAll.getState()[threadId] ?? NONE)
  useAll.setState({ [threadId]: comments.length > 0 ? comments : undefined })
}
