import type { ReactNode } from 'react'

export interface DiffLine {
  /** Its number after the change, or before it if it was removed. */
  number: number
  removed: boolean
  text: string
}

/** What a caller can add to a diff's lines. */
export interface DiffExtras {
  /** Buttons for a hunk, by its index among all of the diff's. */
  hunkActions?: (hunk: number) => ReactNode
  /** Gives each line a button that calls this. */
  onComment?: (line: DiffLine) => void
  /** What to draw under a line. `focusLine` gives the focus back to the line's button. */
  belowLine?: (line: DiffLine, focusLine: () => void) => ReactNode
}
