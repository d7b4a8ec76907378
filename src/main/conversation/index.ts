import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { conversationCalls } from '../../shared/contract/conversation.ts'
import type { findCalls } from '../../shared/contract/find.ts'
import type { EngineContext } from '../engine/context.ts'
import type { Part } from '../engine/part.ts'
import { PassingWorker } from '../workers/passing.ts'
import type { ReaderApi } from './reader.worker.ts'
import readerPath from './reader.worker.ts?modulePath'
import type { Transcript } from './transcript.ts'

const READER_IDLE_MS = 20_000

/** Reading a thread: its rows, their details, the timeline and find. */
export function createConversation(
  { dataFolder, store, events }: EngineContext,
  transcriptOf: (threadId: string) => Transcript,
): Part<typeof conversationCalls & typeof findCalls> {
  const { items, chunks, turns } = store
  const reader = new PassingWorker<ReaderApi>(readerPath, store.db.file, READER_IDLE_MS)
  const pruning = new Set<Promise<void>>()
  /** Only the thread that was asked for last is worth copying. */
  let preparing: object | undefined

  const unsubscribe = events.subscribe(({ name }) => {
    if (name !== 'thread.deleted' && name !== 'project.deleted') return
    if (!reader.isBusy && !existsSync(join(dataFolder, 'find'))) return
    const work = reader.call('prune').finally(() => pruning.delete(work))
    pruning.add(work)
    events.inBackground("Find's copy of a deleted thread was not removed", work)
  })

  return {
    handlers: {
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

      'items.find': ({ threadId, query }) => reader.call('find', threadId, query),
      'find.tally': ({ threadId, query, at }) => reader.call('tally', threadId, query, at),
      'find.step': ({ threadId, query, from, by }) =>
        reader.call('step', threadId, query, from, by),
      async 'find.prepare'({ threadId }) {
        const own = (preparing = {})
        for (const kind of ['text', 'words'] as const) {
          let from: number | null = 0
          while (from !== null && preparing === own) {
            from = await reader.call('copy', threadId, kind, from)
          }
        }
      },

      'actions.timeline': ({ threadId, segments }) => reader.call('timeline', threadId, segments),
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
        reader.call('locate', actionId, query, nth),
    },
    async close() {
      unsubscribe()
      preparing = undefined
      await Promise.allSettled(pruning)
      await reader.end()
    },
  }
}
