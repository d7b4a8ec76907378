import { createStore } from 'zustand'
import type { Input, Output, Payload } from '../../shared/contract/index.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Item } from '../../shared/items.ts'
import { grow, startGrowth, type Growth } from '../markdown/growth.ts'

const PAGE_SIZE = 100
/** A row this near the edge of its page also loads the next one. */
const LOOK_AHEAD = 30
const MAX_PAGES = 12

export type Delta = Payload<'thread.items'>
type FetchPage = (range: Omit<Input<'items.page'>, 'threadId'>) => Promise<Output<'items.page'>>

/** Where an item sits: among the top-level items, or among a subtask's children. */
export type Slot = Pick<Item, 'parentId' | 'position'>

interface Page {
  start: Slot
  items: Item[]
  /** How many rows on screen need it. */
  users: number
  /** While it loads, the deltas that came meanwhile, which may be newer than the answer. */
  missed: Delta[] | null
  failed: boolean
}

const keyOf = ({ parentId, position }: Slot): string => `${parentId ?? ''}/${position}`
const pageStart = ({ parentId, position }: Slot): Slot => ({
  parentId,
  position: Math.max(0, position - (position % PAGE_SIZE)),
})

/** The part of a thread that is near the screen, kept up to date. Each row listens to its own slot. */
export class ItemWindow {
  /** `total` is null until the thread's end has loaded. */
  readonly status = createStore<{ total: number | null; error: string | null }>(() => ({
    total: null,
    error: null,
  }))
  readonly #fetch: FetchPage
  /** Least recently used first. */
  readonly #pages = new Map<string, Page>()
  readonly #byId = new Map<string, Item>()
  readonly #growths = new WeakMap<Item, Growth>()
  readonly #listeners = new Map<string, Set<() => void>>()
  readonly #loading = new Set<Promise<void>>()
  #total = 0

  constructor(fetch: FetchPage) {
    this.#fetch = fetch
  }

  /** Loads the thread's end, and again whatever failed to load. */
  async open(): Promise<void> {
    this.status.setState({ error: null })
    try {
      this.#grow((await this.#fetch({ limit: 0 })).total)
      for (const start of this.#pagesNear({ parentId: null, position: this.#total }))
        this.#page(start)
      for (const page of this.#pages.values()) if (page.failed) this.#startLoading(page)
      await Promise.all(this.#loading)
      this.status.setState({ total: this.#total })
    } catch (error) {
      this.status.setState({ error: messageOf(error) })
    }
  }

  get(slot: Slot): Item | undefined {
    return this.#pageOf(slot)?.items[slot.position % PAGE_SIZE]
  }

  /** How far this stage of a streaming item's text has come. */
  growthOf(item: Item): Growth {
    const growth = this.#growths.get(item) ?? startGrowth()
    this.#growths.set(item, growth)
    return growth
  }

  /** Loads the slot and its neighbours, and keeps them for as long as it is watched. */
  watch(slot: Slot, listener: () => void): () => void {
    const key = keyOf(slot)
    const listeners = this.#listeners.get(key) ?? new Set()
    this.#listeners.set(key, listeners.add(listener))
    const pages = this.#pagesNear(slot).map((start) => this.#page(start))
    for (const page of pages) page.users += 1
    this.#evict()
    return () => {
      for (const page of pages) page.users -= 1
      listeners.delete(listener)
      if (listeners.size === 0) this.#listeners.delete(key)
    }
  }

  apply(delta: Delta): void {
    for (const page of this.#pages.values()) page.missed?.push(delta)
    this.#merge(delta)
    this.#grow(delta.total)
    for (const page of this.#pages.values()) this.#fillGaps(page, delta)
  }

  /** An import tells of only some of the rows that it adds. */
  #fillGaps(page: Page, { total }: Delta): void {
    const { parentId, position } = page.start
    if (parentId !== null || page.missed || page.failed) return
    const due = Math.min(PAGE_SIZE, total - position)
    if (page.items.filter(Boolean).length < due) this.#startLoading(page)
  }

  #grow(total: number): void {
    if (total <= this.#total) return
    this.#total = total
    if (this.status.getState().total !== null) this.status.setState({ total })
  }

  #pagesNear({ parentId, position }: Slot): Slot[] {
    return [-LOOK_AHEAD, LOOK_AHEAD].map((step) =>
      pageStart({ parentId, position: position + step }),
    )
  }

  #page(start: Slot): Page {
    const key = keyOf(start)
    const held = this.#pages.get(key)
    const page = held ?? { start, items: [], users: 0, missed: null, failed: false }
    this.#pages.delete(key)
    this.#pages.set(key, page)
    if (!held) this.#startLoading(page)
    return page
  }

  #startLoading(page: Page): void {
    const loading = this.#load(page).finally(() => this.#loading.delete(loading))
    this.#loading.add(loading)
  }

  async #load(page: Page): Promise<void> {
    const { parentId, position } = page.start
    const missed: Delta[] = (page.missed = [])
    page.failed = false
    try {
      const { items } = await this.#fetch({
        parentId: parentId ?? undefined,
        from: position,
        limit: PAGE_SIZE,
      })
      page.missed = null
      for (const item of items) this.#put(item)
      for (const delta of missed) this.#merge(delta, page)
      const latest = missed.at(-1)
      if (latest) this.#fillGaps(page, latest)
    } catch (error) {
      Object.assign(page, { missed: null, failed: true })
      this.status.setState({ error: messageOf(error) })
    }
  }

  #merge({ items, appended }: Delta, only?: Page): void {
    const applies = (item: Item): boolean => {
      const page = this.#pageOf(item)
      return page?.missed === null && (!only || page === only)
    }
    for (const item of items) if (applies(item)) this.#put(item)
    for (const { itemId, offset, text } of appended) {
      const item = this.#byId.get(itemId)
      if (item && applies(item)) this.#append(item, offset, text)
    }
  }

  #append(item: Item, offset: number, text: string): void {
    if (!('streaming' in item) || !item.streaming) return
    // A page can be ahead of the deltas, and hold some or all of this text already.
    const known = item.text.length - offset
    const page = this.#pageOf(item)
    if (known < 0 && page) return this.#startLoading(page)
    if (known >= text.length) return
    const added = text.slice(known)
    const longer = { ...item, text: item.text + added }
    this.#growths.set(longer, grow(this.growthOf(item), added))
    this.#put(longer)
  }

  #pageOf(slot: Slot): Page | undefined {
    return this.#pages.get(keyOf(pageStart(slot)))
  }

  #put(item: Item): void {
    const page = this.#pageOf(item)
    if (!page) return
    page.items[item.position % PAGE_SIZE] = item
    this.#byId.set(item.id, item)
    for (const listener of this.#listeners.get(keyOf(item)) ?? []) listener()
  }

  #evict(): void {
    for (const [key, page] of this.#pages) {
      if (this.#pages.size <= MAX_PAGES) return
      if (page.users > 0 || page.missed) continue
      this.#pages.delete(key)
      page.items.forEach(({ id }) => this.#byId.delete(id))
    }
  }
}
