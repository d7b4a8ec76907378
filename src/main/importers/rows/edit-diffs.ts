import type { FileDiff } from '../../../shared/diff.ts'
import { diffContents, diffTexts } from '../../review/text-diff.ts'

const CONTEXT_LINES = 3
const STRIDE = 256

const countOf = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0

/** For unified hunks that a log holds ready-made. */
export function diffFromHunks(path: string, patch: string): FileDiff {
  const hunks = patch.slice(Math.max(0, patch.search(/^@@/m))).replace(/\n$/, '')
  const [added, removed] = [countOf(/(^|\n)\+/g, hunks), countOf(/(^|\n)-/g, hunks)]
  return { path, change: 'modified', binary: false, hunks, added, removed }
}

/** How far two texts agree, up to `limit`. `part` gives a stretch, counted from either end. */
function agreeing(
  [a, b]: [string, string],
  limit: number,
  part: (text: string, from: number, to: number) => string,
): number {
  let length = 0
  for (const step of [STRIDE, 16, 1]) {
    const agrees = (to: number): boolean => part(a, length, to) === part(b, length, to)
    while (length + step <= limit && agrees(length + step)) length += step
  }
  return length
}

/** Diffs only the stretch that differs, because most edits change a few lines of a long file. */
export function diffOfVersions(path: string, before: string, after: string): FileDiff {
  const shortest = Math.min(before.length, after.length)
  const head = agreeing([before, after], shortest, (text, from, to) => text.slice(from, to))
  const tail = agreeing([before, after], shortest - head, (text, from, to) =>
    text.slice(text.length - to, text.length - from),
  )
  let [start, end] = [head, before.length - tail]
  for (let lines = 0; lines <= CONTEXT_LINES; lines++) {
    start = start > 0 ? before.lastIndexOf('\n', start - 1) : -1
    end = before.indexOf('\n', end) + 1 || before.length
  }
  start += 1
  const stretch = (text: string): string =>
    text.slice(start, text.length - (before.length - end)).toWellFormed()
  const [old, now] = [stretch(before), stretch(after)]
  if (old.includes('\0') || now.includes('\0')) {
    const diff = diffContents(path, Buffer.from(old), Buffer.from(now))
    if (diff.binary) return diff
  }
  const diff = diffTexts(path, old, now)
  if (start === 0) return diff
  let skipped = 0
  for (let at = before.indexOf('\n'); at >= 0 && at < start; at = before.indexOf('\n', at + 1)) {
    skipped++
  }
  const hunks = diff.hunks.replace(
    /(^|\n)@@ -(\d+),(\d+) \+(\d+),/g,
    (_, lead: string, oldStart: string, size: string, newStart: string) =>
      `${lead}@@ -${Number(oldStart) + skipped},${size} +${Number(newStart) + skipped},`,
  )
  return { ...diff, hunks }
}

export const diffOfNewFile = (path: string, content: string): FileDiff =>
  diffContents(path, null, Buffer.from(content))
