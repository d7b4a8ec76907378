import { create } from 'zustand'
import type { ChangeTotals } from '../../shared/review.ts'
import { call, on } from '../bridge.ts'

/** What each thread has changed in all, by its id. */
export const useThreadTotals = create<Record<string, ChangeTotals>>(() => ({}))

export async function loadThreadTotals(): Promise<void> {
  useThreadTotals.setState(await call('review.totals', {}))
}

on('review.totals', ({ threadId, totals }) => useThreadTotals.setState({ [threadId]: totals }))
