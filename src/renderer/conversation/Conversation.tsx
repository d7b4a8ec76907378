import { useEffect, useState, type ReactElement } from 'react'
import { useStore } from 'zustand'
import { call, on } from '../bridge.ts'
import { FindBar } from '../find/FindBar.tsx'
import { loadMarkdown } from '../markdown/Markdown.tsx'
import { SessionChanges } from '../review/SessionChanges.tsx'
import { useThread, type OpenThread } from '../thread/context.ts'
import { Timeline } from '../timeline/Timeline.tsx'
import { Button } from '../ui/Button.tsx'
import { Failed, Loading } from '../ui/Status.tsx'
import { isImported } from './checkpoint-mark.ts'
import { ConversationContext, type OpenConversation } from './context.ts'
import styles from './Conversation.module.css'
import { useMarkDrawn } from './drawn.ts'
import { ItemList } from './ItemList.tsx'
import { ItemWindow } from './item-window.ts'
import { Scroller } from './scroller.ts'

const openConversation = (threadId: string): OpenConversation => ({
  items: new ItemWindow(async (range) => {
    // Rows wait for the formatter, or they would be drawn twice. A failure to load it shows in them.
    const formatter = Promise.allSettled([loadMarkdown()])
    return (await Promise.all([call('items.page', { threadId, ...range }), formatter]))[0]
  }),
  scroller: new Scroller(),
  openedAt: Date.now(),
})

/** Feeds the window, and returns to the end when the person sends a message. */
function connect(
  { threadId, state }: OpenThread,
  { items, scroller }: OpenConversation,
): () => void {
  // A message that leaves the queue by itself must not pull the person from what they are reading.
  const queued = new Set(state.getState().queue.map(({ text }) => text))
  const stopWatchingQueue = state.subscribe(({ queue }) =>
    queue.forEach(({ text }) => queued.add(text)),
  )
  const stopListening = on('thread.items', (delta) => {
    if (delta.threadId !== threadId) return
    const known = items.status.getState().total ?? Infinity
    items.apply(delta)
    for (const item of delta.items) {
      if (item.type !== 'user' || isImported(item.checkpoint)) continue
      if (item.position >= known && !queued.delete(item.text)) scroller.follow()
    }
  })
  void items.open()
  return () => {
    stopWatchingQueue()
    stopListening()
  }
}

export function Conversation(): ReactElement {
  const thread = useThread()
  const [conversation] = useState(() => openConversation(thread.threadId))
  useEffect(() => connect(thread, conversation), [thread, conversation])
  const { total, error } = useStore(conversation.items.status)
  useMarkDrawn(thread.threadId, total !== null || error !== null)
  const hasRows = total !== null && total > 0
  const retry = (): void => void conversation.items.open()
  return (
    <ConversationContext value={conversation}>
      {hasRows && <Timeline />}
      {hasRows && <SessionChanges />}
      <div className={styles.conversation}>
        <FindBar items={total ?? 0} />
        {total !== null && error && (
          <p role="alert" className={styles.problem}>
            Part of the conversation did not load. {error}
            <Button onClick={retry}>Try again</Button>
          </p>
        )}
        {total !== null && <ItemList total={total} />}
        {total === null &&
          (error ? (
            <Failed title="The conversation did not load" message={error} onRetry={retry} />
          ) : (
            <Loading />
          ))}
      </div>
    </ConversationContext>
  )
}
