import { create, type StoreApi, type UseBoundStore } from 'zustand'
import { createJSONStorage, persist } from 'zustand/middleware'
import { inBrowser } from './device.ts'

/** The window's first read of its storage waits for main, which is loading the engine just then. */
let unread: (() => unknown)[] | null = inBrowser ? null : []

/** Fills the stores that were made as the page's script ran. Later ones are filled as they are made. */
export function readKept(): void {
  for (const read of unread ?? []) read()
  unread = null
}

/** A store of plain data that is kept in the window's own storage. */
export function createKept<State extends object>(
  name: string,
  initial: State,
  storage: Storage = localStorage,
): UseBoundStore<StoreApi<State>> {
  const options = { name, storage: createJSONStorage<State>(() => storage) }
  const store = create<State>()(persist(() => initial, { ...options, skipHydration: !!unread }))
  unread?.push(store.persist.rehydrate)
  return store
}
