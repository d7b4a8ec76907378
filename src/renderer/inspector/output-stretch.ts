import { call } from '../bridge.ts'
import { countMatches, type Seek } from '../find/matches.ts'
import { styleOutput, type StyledText } from './terminal-text.ts'

export const STRETCH_LENGTH = 40_000

/** The live end, an offset, or a match. */
export type Wanted = 'end' | number | Seek

export interface Stretch {
  runs: StyledText[]
  from: number
  to: number
  total: number
  /** Which of this stretch's matches was sought. */
  match: { nth: number } | null
}

export async function loadStretch(actionId: string, wanted: Wanted): Promise<Stretch> {
  const seek = typeof wanted === 'object' ? wanted : null
  const matchAt =
    seek && (await call('actions.locateInOutput', { actionId, query: seek.query, nth: seek.nth }))
  const start =
    matchAt !== null
      ? Math.max(0, matchAt - STRETCH_LENGTH / 2)
      : typeof wanted === 'number'
        ? wanted
        : undefined
  const { text, from, total } = await call('actions.output', {
    actionId,
    from: start,
    limit: STRETCH_LENGTH,
  })
  const before = styleOutput(text.slice(0, (matchAt ?? from) - from)).map((run) => run.text)
  return {
    runs: styleOutput(text),
    from,
    to: from + text.length,
    total,
    match: seek && { nth: countMatches(before.join(''), seek.query) },
  }
}
