/**
 * How far a streaming text has come. Reading any part of a string that was just added to copies all
 * of it, so what is new is taken from here instead.
 */
export interface Growth {
  /** What has been added, shared by all stages of one text. */
  pieces: string[]
  count: number
}

export const startGrowth = (): Growth => ({ pieces: [], count: 0 })

export const grow = ({ pieces }: Growth, added: string): Growth => ({
  pieces,
  count: pieces.push(added),
})

/** Undefined unless the two are stages of one text. */
export const addedBetween = (earlier?: Growth, later?: Growth): string | undefined =>
  earlier && earlier.pieces === later?.pieces
    ? later.pieces.slice(earlier.count, later.count).join('')
    : undefined
