import type { Tokens } from '../../../shared/agents.ts'
import type { Item } from '../../../shared/items.ts'
import type { Resume } from '../../agents/types.ts'

/** An item as it is stored, but for its position, which only the thread's owner knows. */
export interface Row<Text = string> {
  id: string
  parentId: string | null
  type: Item['type']
  unfinished: boolean
  rowText: Text
  /** JSON. */
  data: Text
  detail?: [detailText: Text, body: Text, call: Text, result: Text | null]
  chunks: { start: number; stop: number; text: Text }[]
  images: { id: string; mediaType: string; content: Uint8Array }[]
}

export interface TurnRow {
  id: string
  startedAt: number
  endedAt: number
  outcome: 'done' | 'stopped' | 'failed'
  /** JSON. */
  resume: string | null
}

/** What some records add to a thread. Storing its rows twice changes nothing. */
export interface Additions {
  /** Its first `rowBytes` hold the packed rows. */
  space: ArrayBuffer
  rowBytes: number
  turns: TurnRow[]
  /** The first and last top-level item of each rewound branch. */
  rewinds: { first: string; last: string }[]
  tokens: Tokens
  latestTodosId?: string
  resume?: Resume
}

/** From when to when. */
export type Span = [from: number, to: number]

/** What Belay gave an agent as a prompt, and the row that shows it. An image alone has no text. */
export interface Sent {
  id: string
  text: string
}

/** A turn that Belay may have died in. It ends at its last row, and is closed at the next start. */
export interface CutTurn {
  startedAt: number
  lastRowAt: number
  closedAt: number
  sent: Sent[]
}

/** What a thread has without its log. */
export interface OwnTurns {
  spans: Span[]
  cut: CutTurn[]
}
