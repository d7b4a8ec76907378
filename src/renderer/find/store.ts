import { create } from 'zustand'
import type { FindHit } from '../../shared/find.ts'
import type { Seek } from './matches.ts'

/** Each step makes a new one, even onto the same match, so that it is shown again. */
export interface Match extends Seek {
  hit: FindHit
}

interface Find {
  open: boolean
  query: string
  /** Rises each time find is asked for, which focuses its field. */
  openings: number
  current: Match | null
  /** A match that is only in a message's Markdown source, such as in a link's address. */
  asWritten: Match | null
}

export const useFind = create<Find>(() => ({
  open: false,
  query: '',
  openings: 0,
  current: null,
  asWritten: null,
}))

export function openFind(): void {
  useFind.setState(({ openings }) => ({ open: true, openings: openings + 1 }))
}

export function closeFind(): void {
  useFind.setState({ open: false, current: null, asWritten: null })
}

/** The current match, if it is in this part of this item. */
export function useSeek(itemId: string, part: FindHit['part']): Match | null {
  return useFind(({ current }) =>
    current?.hit.itemId === itemId && current.hit.part === part ? current : null,
  )
}
