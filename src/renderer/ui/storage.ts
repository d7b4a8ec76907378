import { create, type StoreApi, type UseBoundStore } from 'zustand'
import { createJSONStorage, persist } from 'zustand/middleware'

/** A store of plain data that is kept in the window's own storage. */
export function createKept<State extends object>(
  name: string,
  initial: State,
  storage: Storage = localStorage,
): UseBoundStore<StoreApi<State>> {
  return create<State>()(
    persist(() => initial, { name, storage: createJSONStorage<State>(() => storage) }),
  )
}
