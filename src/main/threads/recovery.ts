import type { Item } from '../../shared/items.ts'
import type { Store } from '../store/index.ts'
import type { OpenTurn } from '../store/turns.ts'
import type { ThreadModel } from './thread-model.ts'

function finishItem({ transcript }: ThreadModel, item: Item): void {
  if (item.type === 'action') transcript.update(item.id, 'action', { status: 'stopped' })
  else if (item.type === 'reply' || item.type === 'reasoning') {
    transcript.finishText(item.id)
    // How long it had thought is not known.
    if (item.type === 'reasoning') transcript.update(item.id, 'reasoning', { durationMs: null })
  } else {
    const checkpoint = { error: 'Belay closed before this checkpoint was saved.' }
    transcript.update(item.id, ['user', 'wake'], { checkpoint })
  }
}

function closeTurn(
  thread: ThreadModel,
  turn: OpenTurn,
  title = 'Belay closed during this turn',
): void {
  const { items, turns, threads } = thread.services.store
  const [last] = items.page(thread.id, null, items.count(thread.id, null) - 1, 1)
  const durationMs = (last?.at ?? turn.startedAt) - turn.startedAt
  const line = { outcome: 'failed', durationMs, costUsd: null } as const
  thread.addNotice({
    level: 'warning',
    title,
    advice: 'What was done until then is kept. Send a message to carry on.',
    detail: null,
    remedies: thread.memory.unanswered ? ['retry'] : [],
  })
  thread.transcript.add({
    type: 'turn-end',
    turnId: turn.id,
    effect: null,
    reverted: false,
    ...line,
  })
  turns.end(turn.id, line)
  threads.mark(thread.id, { failed: true })
}

/** Ends the turns whose end could not be stored when it came. */
export function recoverIdleThreads(store: Store, threadById: (id: string) => ThreadModel): void {
  store.db.transaction(() => {
    for (const turn of store.turns.open()) {
      const thread = threadById(turn.threadId)
      if (thread.busy) continue
      for (const item of store.items.unfinished(thread.id)) finishItem(thread, item)
      closeTurn(thread, turn, 'This turn was stopped, because nothing could be saved to the disk')
    }
  })
}

/** Ends whatever was in progress when the last engine died. */
export function recoverThreads(store: Store, threadById: (id: string) => ThreadModel): void {
  store.db.transaction(() => {
    store.turns.endOpenRequests()
    for (const threadId of store.items.threadsWithUnfinished()) {
      for (const item of store.items.unfinished(threadId)) finishItem(threadById(threadId), item)
    }
    for (const turn of store.turns.open()) closeTurn(threadById(turn.threadId), turn)
  })
}
