import { extend, openLength, type Split } from './split-blocks.ts'

/** An open block shorter than this is parsed for each chunk. */
const LARGE = 3000
/** A larger one is parsed each time it has grown by this share, so a chunk's part of the cost is fixed. */
export const GROWTH_PER_PARSE = 1 / 16

export interface Paced {
  split: Split
  /** What has come after `split`. It shows as written until the next parse. */
  held: string
}

const take = (split: Split, added: string): Split =>
  added ? extend(split, split.text + added, added) : split

export const caughtUp = ({ split, held }: Paced): Paced => ({ split: take(split, held), held: '' })

/** Follows a text that has grown by `added`, sparing a large block that can't be cut. */
export function pace({ split, held }: Paced, text: string, added: string): Paced {
  const waiting = held + added
  const length = openLength(split)
  if (length < LARGE) return { split: extend(split, text, waiting), held: '' }
  if (waiting.length < length * GROWTH_PER_PARSE) return { split, held: waiting }
  // What is held starts on a line of its own, so a line's end is the best place to stop.
  const end = waiting.lastIndexOf('\n') + 1 || waiting.length
  const next = { split: take(split, waiting.slice(0, end)), held: waiting.slice(end) }
  return openLength(next.split) < LARGE ? caughtUp(next) : next
}

/** How long a stream must be silent for what is held to be parsed: longer than that takes. */
export const pauseMs = ({ split }: Paced): number => 500 + openLength(split) / 50
