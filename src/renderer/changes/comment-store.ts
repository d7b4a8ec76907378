import { createKept } from '../ui/storage.ts'
import type { Comment } from './comment-message.ts'

const NONE: Comment[] = []

const useAll = createKept<Record<string, Comment[] | undefined>>('line-comments', {})

/** A thread's comments that have yet to go into a message. */
export const useComments = (threadId: string): Comment[] => useAll((all) => all[threadId] ?? NONE)

export function changeComments(threadId: string, change: (comments: Comment[]) => Comment[]): void {
  const comments = change(useAll.getState()[threadId] ?? NONE)
  useAll.setState({ [threadId]: comments.length > 0 ? comments : undefined })
}
