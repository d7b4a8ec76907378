/** Lines from `start` up to but not including `end`, counted from 0. It may be empty. */
export interface Range {
  start: number
  end: number
}

/** One run of changed lines, as it was and as it became. */
export interface Replacement {
  old: Range
  fresh: Range
}

export function replacementsIn(hunks: string): Replacement[] {
  const found: Replacement[] = []
  let [old, fresh] = [0, 0]
  let run: Replacement | null = null
  for (const line of hunks.split('\n')) {
    const header = /^@@ -(\d+)\S* \+(\d+)/.exec(line)
    if (header) {
      old = Math.max(0, Number(header[1]) - 1)
      fresh = Math.max(0, Number(header[2]) - 1)
      run = null
    } else if (line.startsWith(' ')) {
      old++
      fresh++
      run = null
    } else if (line.startsWith('-') || line.startsWith('+')) {
      if (!run)
        found.push((run = { old: { start: old, end: old }, fresh: { start: fresh, end: fresh } }))
      if (line.startsWith('-')) run.old.end = ++old
      else run.fresh.end = ++fresh
    }
  }
  return found
}

export const overlap = (a: Range, b: Range): boolean => a.start < b.end && b.start < a.end

export const touch = (a: Range, b: Range): boolean => a.start <= b.end && b.start <= a.end

/** Where some lines are after these replacements. They grow to take in one that overlaps them. */
export function follow(range: Range, replacements: Replacement[]): Range {
  const moved = (line: number, side: keyof Range): number => {
    const last = replacements.findLast(({ old }) =>
      side === 'start' ? old.start <= line : old.start < line,
    )
    if (!last) return line
    return line < last.old.end ? last.fresh[side] : line - last.old.end + last.fresh.end
  }
  const start = moved(range.start, 'start')
  return { start, end: Math.max(start, moved(range.end, 'end')) }
}
