import type { LineCounts } from '../../../shared/diff.ts'
import type { ChangePart, ThreadChange } from '../../../shared/review.ts'

/** The thread to report on, and where it works. */
export interface Subject {
  threadId: string
  projectId: string
  folder: string
  env: Record<string, string>
  home: string
}

export interface Write {
  actionId: string
  change: ThreadChange['change']
  lines: LineCounts | null
  /** False once it was reverted or restored. */
  stands: boolean
}

export interface StandingChange extends ThreadChange {
  parts: () => Promise<ChangePart[]>
}

/** All that a thread did to one file. */
export interface FileWork {
  path: string
  writes: Write[]
  net: StandingChange | null
}

export function sumLines(counts: (LineCounts | null)[]): LineCounts | null {
  const known = counts.filter((lines) => lines !== null)
  if (known.length === 0) return null
  return {
    added: known.reduce((sum, { added }) => sum + added, 0),
    removed: known.reduce((sum, { removed }) => sum + removed, 0),
  }
}
