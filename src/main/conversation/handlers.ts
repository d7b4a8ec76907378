import type { conversationCalls } from '../../shared/contract/conversation.ts'
import type { Handlers } from '../../shared/contract/define.ts'
import type { Store } from '../store/index.ts'
import { WorkerClient } from '../workers/client.ts'
import type { ReaderApi } from './reader.worker.ts'
import readerPath from './reader.worker.ts?modulePath'
import type { Transcript } from './transcript.ts'

export const createFinder = (store: Store): WorkerClient<ReaderApi> =>
  new WorkerClient<ReaderApi>(readerPath, store.db.file)

export function conversationHandlers(
  { items, chunks, turns }: Store,
  transcriptOf: (threadId: string) => Transcript,
  finder: WorkerClient<ReaderApi>,
): Handlers<typeof conversationCalls> {
  return {
    'items.page'({ threadId, parentId = null, from, limit }) {
      const total = items.count(threadId, parentId)
      return { total, items: items.page(threadId, parentId, from ?? total - limit, limit) }
    },
    'items.locate': ({ itemId }) => items.locate(itemId),
    'items.pin'({ itemId, pinned }) {
      const transcript = transcriptOf(items.locate(itemId).threadId)
      transcript.update(itemId, ['user', 'reply'], { pinned })
    },
    'items.pinned': ({ threadId }) => items.pinned(threadId),
    'items.find': ({ threadId, query }) => finder.call('find', threadId, query),

    'actions.timeline': ({ threadId, segments }) => finder.call('timeline', threadId, segments),
    'actions.detail'({ actionId }) {
      const action = items.get(actionId)
      if (action.type !== 'action') throw new Error('That row is not an action.')
      const turnMs = action.turnId ? turns.durationMs(action.turnId) : null
      return { action, turnMs, ...items.detail(actionId) }
    },
    'actions.output'({ actionId, from: wanted, limit }) {
      const total = chunks.length(actionId)
      const from = Math.min(wanted ?? Math.max(0, total - limit), total)
      return { text: chunks.slice(actionId, from, from + limit), from, total }
    },
    'actions.locateInOutput': ({ actionId, query, nth }) =>
      finder.call('locate', actionId, query, nth),
  }
}
