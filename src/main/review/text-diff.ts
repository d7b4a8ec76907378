import { structuredPatch } from 'diff'
import type { FileDiff } from '../../shared/diff.ts'

/** Diffing is quadratic in the worst case; past this, the file shows as replaced whole. */
const TIME_LIMIT_MS = 3000
const NO_NEWLINE = '\\ No newline at end of file'

export const isBinary = (content: Uint8Array): boolean => content.subarray(0, 8000).includes(0)

function markLines(text: string, mark: '+' | '-'): string[] {
  if (text === '') return []
  const lines = text.split('\n').map((line) => mark + line)
  return text.endsWith('\n') ? lines.slice(0, -1) : [...lines, NO_NEWLINE]
}

const count = (lines: string[], mark: string): number =>
  lines.reduce((total, line) => total + Number(line.startsWith(mark)), 0)

function hunkLines(before: string, after: string): string[] {
  const options = { context: 3, timeout: TIME_LIMIT_MS }
  const patch = before && after ? structuredPatch('', '', before, after, '', '', options) : null
  if (patch) {
    return patch.hunks.flatMap((hunk) => [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines,
    ])
  }
  if (before === after) return []
  const lines = markLines(before, '-').concat(markLines(after, '+'))
  const range = (size: number): string => `${Math.min(size, 1)},${size}`
  return [`@@ -${range(count(lines, '-'))} +${range(count(lines, '+'))} @@`, ...lines]
}

/** For two versions that are known to be text. */
export function diffTexts(path: string, before: string, after: string): FileDiff {
  const lines = hunkLines(before, after)
  const [added, removed] = [count(lines, '+'), count(lines, '-')]
  return { path, change: 'modified', binary: false, hunks: lines.join('\n'), added, removed }
}

/** Null stands for a file that doesn't exist. This is bulk work: call it in a worker. */
export function diffContents(
  path: string,
  before: Uint8Array | null,
  after: Uint8Array | null,
): FileDiff {
  const change = before === null ? 'created' : after === null ? 'deleted' : 'modified'
  const binary = [before, after].some((content) => content !== null && isBinary(content))
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true })
  const text = (content: Uint8Array | null): string => (content ? decoder.decode(content) : '')
  const texts = binary ? (['', ''] as const) : ([text(before), text(after)] as const)
  return { ...diffTexts(path, ...texts), change, binary }
}

/** A whole file as unchanged lines, for when its earlier content is unknown. */
export function asItStands(path: string, content: Uint8Array): FileDiff {
  const diff = diffContents(path, null, content)
  const range = `1,${diff.added}`
  const hunks = diff.hunks.replace(/^@@.*/, `@@ -${range} +${range} @@`).replaceAll('\n+', '\n ')
  return { ...diff, hunks, added: 0 }
}
