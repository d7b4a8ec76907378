import type { Item } from '../../shared/items.ts'
import type { EngineContext } from '../engine/context.ts'
import { FROM_LOG } from './ledger.ts'
import { unpackRows } from './rows/packed-rows.ts'
import type { Additions, Row } from './rows/types.ts'

/** A window holds no item further than this past the end that it knows of. */
const WINDOW_REACH = 200
const MOST_ANNOUNCED = 2000

/** For UTF-8 that is bound as bytes. */
const TEXT = 'CAST(? AS TEXT)'
const ADD_ITEM = `
  INSERT INTO items (id, thread_id, parent_id, position, type, unfinished, pinned, row_text, data)
  VALUES (?, ?, ?, ?, ?, ?, 0, ${TEXT}, ? || ${TEXT}) ON CONFLICT (id) DO NOTHING`
const DETAIL = `INTO action_details (item_id, detail_text, body, call, result)
  VALUES (?, ${TEXT}, ${TEXT}, ${TEXT}, ${TEXT})`
/** One that may replace makes SQLite keep a copy of each page that it touches. */
const [ADD_DETAIL, REPLACE_DETAIL] = [`INSERT ${DETAIL}`, `REPLACE ${DETAIL}`]
const ADD_CHUNK = `INSERT OR IGNORE INTO chunks (item_id, start, stop, text) VALUES (?, ?, ?, ${TEXT})`

/**
 * Stores the rows that a worker has built. The main thread is the database's only writer, so a live
 * thread never waits for a lock; the work comes in steps, so that it never waits long for a turn.
 */
export class RowStore {
  readonly #context: EngineContext
  readonly #threadId: string
  readonly #changed = new Set<string>()
  /** For one transaction: how many items each parent has, and whether a window may be showing them. */
  readonly #lists = new Map<string | null, { count: number; shown: boolean }>()
  #announcedTotal: number

  constructor(context: EngineContext, threadId: string) {
    this.#context = context
    this.#threadId = threadId
    this.#announcedTotal = context.store.items.count(threadId, null)
  }

  /** Each step gives about how many bytes it wrote. Run them in transactions, each ended by `commit`. */
  *steps({ space, rowBytes, turns, rewinds }: Additions): Generator<number> {
    const { db } = this.#context.store
    for (const row of unpackRows(space, rowBytes)) {
      const isNew = this.#saveItem(row)
      const { id, detail, chunks, images } = row
      let bytes = row.data.length + row.rowText.length
      if (detail) {
        db.run(isNew ? ADD_DETAIL : REPLACE_DETAIL, id, ...detail)
        for (const column of detail) bytes += column?.length ?? 0
      }
      for (const { id: imageId, mediaType, content } of images) {
        const sql = 'INSERT OR IGNORE INTO images VALUES (?, ?, ?, ?)'
        db.run(sql, imageId, this.#threadId, mediaType, content)
        bytes += content.length
      }
      for (const [index, { start, stop, text }] of chunks.entries()) {
        if (index > 0) yield text.length
        else bytes += text.length
        db.run(ADD_CHUNK, id, start, stop, text)
      }
      yield bytes
    }
    for (const { id, startedAt, endedAt, outcome, resume } of turns) {
      db.run(
        `INSERT INTO turns (id, thread_id, started_at, ended_at, outcome, resume)
         VALUES (?, ?, ?, ?, ?, ?)
         ON CONFLICT (id) DO UPDATE SET ended_at = excluded.ended_at, outcome = excluded.outcome`,
        ...[id, this.#threadId, startedAt, endedAt, outcome, resume],
      )
    }
    for (const { first, last } of rewinds) yield* this.#markRewound(first, last)
  }

  /** Call it last in each transaction. */
  commit(): void {
    const { items } = this.#context.store
    for (const [parentId, { count }] of this.#lists) {
      const parent = parentId === null ? undefined : items.get(parentId)
      if (parent?.type !== 'action') continue
      this.#save({ ...parent, childCount: count })
      // Saving a step the usual way is what tells find that a subtask has grown.
      for (const step of items.page(this.#threadId, parentId, count - 1, 1)) this.#save(step)
    }
    this.#lists.clear()
  }

  /** Marks as stopped the actions whose ends the log doesn't have. A later result still counts. */
  stopUnfinished(): void {
    const { items, db } = this.#context.store
    db.transaction(() => {
      for (const item of items.unfinished(this.#threadId)) {
        if (item.type !== 'action' || !item.id.startsWith(FROM_LOG)) continue
        this.#save({ ...item, status: 'stopped' })
      }
    })
  }

  /** Tells windows the new length, and of those changed items that they may be holding. */
  announce(): void {
    if (this.#changed.size === 0) return
    const { store, events } = this.#context
    const threadId = this.#threadId
    const ids = [...this.#changed]
    if (ids.length > MOST_ANNOUNCED) ids.splice(WINDOW_REACH, ids.length - MOST_ANNOUNCED)
    const items = ids.flatMap((id) => store.items.find(id) ?? [])
    const total = (this.#announcedTotal = store.items.count(threadId, null))
    this.#changed.clear()
    events.emit('thread.items', { threadId, total, items, appended: [], outputs: [] })
  }

  #save(item: Item): void {
    this.#context.store.items.save(this.#threadId, item)
    this.#changed.add(item.id)
  }

  #listOf(parentId: string | null): { count: number; shown: boolean } {
    const { items } = this.#context.store
    const list = this.#lists.get(parentId) ?? {
      count: items.count(this.#threadId, parentId),
      shown: parentId !== null && items.locate(parentId).position < this.#announcedTotal,
    }
    this.#lists.set(parentId, list)
    return list
  }

  /** True if it is new. */
  #saveItem({ id, parentId, type, unfinished, rowText, data }: Row<Uint8Array>): boolean {
    const { db, items } = this.#context.store
    const list = this.#listOf(parentId)
    const position = list.count
    const columns = [id, this.#threadId, parentId ?? '', position, type, +unfinished, rowText]
    const isNew = db.run(ADD_ITEM, ...columns, `{"position":${position},`, data.subarray(1)) > 0
    if (isNew) {
      list.count++
      const isNear = parentId === null && position < this.#announcedTotal + WINDOW_REACH
      if (isNear || list.shown) this.#changed.add(id)
    } else if (type === 'action' || type === 'todos' || type === 'turn-end') {
      const stored = items.get(id)
      const kept = {
        parentId: stored.parentId,
        childCount: 'childCount' in stored ? stored.childCount : undefined,
      }
      const changed = JSON.parse(Buffer.from(data).toString()) as Item
      this.#save({ ...stored, ...changed, ...kept } as Item)
    }
    return isNew
  }

  *#markRewound(first: string, last: string): Generator<number> {
    const { items } = this.#context.store
    const end = items.locate(last).position + 1
    for (let from = items.locate(first).position; from < end; from += WINDOW_REACH) {
      const page = items.page(this.#threadId, null, from, Math.min(WINDOW_REACH, end - from))
      // A branch that was rewound earlier keeps its own fold.
      for (const item of page) if (!item.rewound) this.#save({ ...item, rewound: first })
      yield page.length * 2048
    }
  }
}
