import { create } from 'zustand'

const SETTLING_MS = 300

/** False until a moment after the window's first draw. What that can do without waits for this. */
export const useSettled = create<boolean>(() => false)

export function settleSoon(): void {
  setTimeout(() => useSettled.setState(true), SETTLING_MS)
}

/** Runs `work` once the window has settled, which may be at once. Returns a function that calls it off. */
export function whenSettled(work: () => void): () => void {
  if (!useSettled.getState()) return useSettled.subscribe(work)
  work()
  return () => undefined
}
