import type { AppEvent, Reply } from './contract/index.ts'

/**
 * The WebSocket between a browser and Belay. The secret follows this name in the list of
 * subprotocols, the only header that a page can set, and so stays out of addresses and logs.
 */
export const PROTOCOL = 'belay.1'
export const PAIRING_FRAGMENT = '#pair='

/** Close codes. The reason beside each is fit to show. */
export const CLOSED = {
  unpaired: 4401,
  /** The page can't be caught up, and must load afresh. */
  lost: 4410,
  tooManyAttempts: 4429,
}

export const MAX_CALL_BYTES = 28_000_000

/** Calls are numbered from 1, in the order made. `seen` is the last `seq` that arrived. */
export type ToServer =
  | { type: 'call'; id: number; name: string; input: unknown }
  | { type: 'ack' | 'ping'; seen: number }

/** Events and replies share one sequence, so their order survives a dropped connection. */
export type Sequenced =
  | { type: 'event'; event: AppEvent }
  | { type: 'reply'; id: number; reply: Reply }

export type ToBrowser =
  | { type: 'welcome'; session: string; lastCall: number }
  | { type: 'pong' }
  | (Sequenced & { seq: number })
