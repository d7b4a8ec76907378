import { createContext, use } from 'react'
import type { Message, ThreadState } from '../../shared/thread-state.ts'
import { useStore, type StoreApi } from 'zustand'

/** The thread on screen. Its identity is stable while that thread is shown. */
export interface OpenThread {
  threadId: string
  projectId: string
  folder: string
  agentName: string
  state: StoreApi<ThreadState>
  /** Puts a message in the message box and focuses it, keeping what was typed there. */
  compose: (message: Message) => void
}

export const ThreadContext = createContext<OpenThread | null>(null)

export function useThread(): OpenThread {
  const thread = use(ThreadContext)
  if (!thread) throw new Error('This component belongs inside a thread.')
  return thread
}

export function useThreadState<Value>(select: (state: ThreadState) => Value): Value {
  return useStore(useThread().state, select)
}
