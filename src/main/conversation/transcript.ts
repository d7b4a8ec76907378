import { randomUUID } from 'node:crypto'
import type { Payload } from '../../shared/contract/index.ts'
import type { Item, ItemOf } from '../../shared/items.ts'
import type { EngineContext } from '../engine/context.ts'

/** About two frames: streaming looks smooth, and a burst costs one write and one message. */
const BATCH_MS = 30
const LOOK_AHEAD = 50

type Draft = {
  [Type in Item['type']]: Omit<ItemOf<Type>, 'id' | 'position' | 'at' | 'parentId'> & {
    parentId?: string | null
  }
}[Item['type']]

/** Writes one thread's conversation to SQLite, and tells windows what changed, in batches. */
export class Transcript {
  readonly #context: EngineContext
  readonly #threadId: string
  readonly #changed = new Set<string>()
  readonly #unwritten = new Map<string, { kind: 'text' | 'output'; text: string }>()
  #timer: NodeJS.Timeout | undefined
  #retired = false

  constructor(context: EngineContext, threadId: string) {
    this.#context = context
    this.#threadId = threadId
  }

  add<Added extends Draft>(draft: Added): ItemOf<Added['type']> {
    const parentId = draft.parentId ?? null
    const position = this.#context.store.items.count(this.#threadId, parentId)
    const item = { ...draft, id: randomUUID(), parentId, position, at: Date.now() } as Item
    this.#save(item)
    if (parentId) this.update(parentId, 'action', { childCount: position + 1 })
    return item as ItemOf<Added['type']>
  }

  get<Type extends Item['type']>(id: string, ...types: Type[]): ItemOf<Type> {
    const item = this.#context.store.items.get(id)
    if (!types.some((type) => type === item.type)) {
      throw new Error(`That is not something that can be done to a ${item.type} row.`)
    }
    return item as ItemOf<Type>
  }

  update<Type extends Item['type']>(
    id: string,
    type: Type | Type[],
    patch: Partial<ItemOf<Type>>,
  ): ItemOf<Type> {
    const item = { ...this.get(id, ...([type].flat() as Type[])), ...patch }
    this.#save(item)
    return item
  }

  isFollowedOnlyBy({ parentId, position }: Item, matches: (later: Item) => boolean): boolean {
    const later = this.#context.store.items.page(this.#threadId, parentId, position + 1, LOOK_AHEAD)
    return later.length < LOOK_AHEAD && later.every(matches)
  }

  /** Adds to a streaming item's text, or to an action's output. */
  append(id: string, kind: 'text' | 'output', text: string): void {
    if (text === '') return
    this.#unwritten.set(id, { kind, text: (this.#unwritten.get(id)?.text ?? '') + text })
    this.#schedule()
  }

  clearOutput(id: string): void {
    this.#unwritten.delete(id)
    this.#context.store.chunks.clear(id)
  }

  /** Ends a streaming item, with its whole text if that is known, else with what has come. */
  finishText(id: string, wholeText?: string): void {
    const { db, chunks } = this.#context.store
    const item = this.get(id, 'reply', 'reasoning')
    const text = wholeText ?? item.text + (this.#unwritten.get(id)?.text ?? '')
    const timing = item.type === 'reasoning' && { durationMs: Date.now() - item.at }
    db.transaction(() => {
      this.#save({ ...item, ...timing, text, streaming: false })
      chunks.clear(id)
    })
    this.#unwritten.delete(id)
  }

  /** Rows are still stored after this, but nothing is left to do later. */
  retire(): void {
    this.#retired = true
    clearTimeout(this.#timer)
  }

  /** Writes and announces whatever is waiting. If that fails, it all waits for the next time. */
  flush(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (this.#changed.size === 0 && this.#unwritten.size === 0) return
    const { store, events } = this.#context
    const delta: Payload<'thread.items'> = {
      threadId: this.#threadId,
      total: store.items.count(this.#threadId, null),
      // A row is missing if the transaction that added it failed.
      items: [...this.#changed].flatMap((id) => store.items.find(id) ?? []),
      appended: [],
      outputs: [],
    }
    const unwritten = [...this.#unwritten]
    const halves: typeof unwritten = []
    store.db.transaction(() => {
      for (const [id, { kind, text: pending }] of unwritten) {
        // Half of a character waits for its other half.
        const text = pending.replace(/[\ud800-\udbff]$/, '')
        if (text !== pending) halves.push([id, { kind, text: pending.slice(-1) }])
        const offset = store.chunks.append(id, text)
        if (kind === 'text') delta.appended.push({ itemId: id, offset, text })
        else delta.outputs.push({ actionId: id, total: offset + text.length })
      }
    })
    this.#changed.clear()
    this.#unwritten.clear()
    for (const [id, half] of halves) this.#unwritten.set(id, half)
    events.emit('thread.items', delta)
  }

  #save(item: Item): void {
    this.#context.store.items.save(this.#threadId, item)
    this.#changed.add(item.id)
    this.#schedule()
  }

  #schedule(): void {
    if (this.#retired) return
    this.#timer ??= setTimeout(() => {
      try {
        this.flush()
      } catch (error) {
        this.#context.events.report('The conversation could not be saved', error)
      }
    }, BATCH_MS)
  }
}
