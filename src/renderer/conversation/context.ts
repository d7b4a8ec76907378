import { createContext, use } from 'react'
import type { ItemWindow } from './item-window.ts'
import type { Scroller } from './scroller.ts'

export interface OpenConversation {
  items: ItemWindow
  scroller: Scroller
  /** Replies from after this time arrived while the person watched. */
  openedAt: number
}

export const ConversationContext = createContext<OpenConversation | null>(null)

export function useConversation(): OpenConversation {
  const conversation = use(ConversationContext)
  if (!conversation) throw new Error('This component belongs inside a conversation.')
  return conversation
}
