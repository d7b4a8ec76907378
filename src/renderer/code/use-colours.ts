import { useCallback, useEffect, useRef } from 'react'
import { showError } from '../ui/toasts.ts'
import { useLatest } from '../ui/use-latest.ts'
import type { Highlighted, Highlighter } from './highlight.worker.ts'
import type { ColouredLine } from './segments.ts'
import { lazyWorker } from './worker-client.ts'

/** For code in one piece. Code in pieces is part of a reply, which has a limit of its own. */
const MAX_LENGTH = 100_000
const NONE: ColouredLine[] = []

const withHighlighter = lazyWorker<Highlighter>(
  () => new Worker(new URL('./highlight.worker.ts', import.meta.url), { type: 'module' }),
)

interface Coloured extends Highlighted {
  pieces: string[]
  labelOrPath: string
}

/** The earlier code's last line and all that follows it, if the code merely grew. */
function tailAfter(earlier: string[], pieces: string[]): string | undefined {
  const last = earlier.length - 1
  const grew = earlier.every((piece, index) =>
    index < last ? piece === pieces[index] : pieces[index]?.startsWith(piece),
  )
  if (!grew) return undefined
  const lineStart = (earlier[last] ?? '').lastIndexOf('\n') + 1
  return pieces.slice(last).join('\n').slice(lineStart)
}

/** Of code that merely grew, only the last line and the new ones are coloured. */
async function colour(pieces: string[], labelOrPath: string, before?: Coloured): Promise<Coloured> {
  const rest = before?.labelOrPath === labelOrPath ? tailAfter(before.pieces, pieces) : undefined
  if (before?.resume && rest !== undefined) {
    const more = await withHighlighter((highlight) => highlight(rest, labelOrPath, before.resume))
    const lines = more && before.lines.slice(0, -1).concat(more.lines)
    if (lines) return { pieces, labelOrPath, lines, resume: more.resume }
  }
  const all = await withHighlighter((highlight) => highlight(pieces.join('\n'), labelOrPath))
  return { pieces, labelOrPath, lines: NONE, ...all }
}

/**
 * Syntax colours by line. They arrive late, and may be those of the code as it was a moment ago.
 * Code that grows is cheaper in pieces, each of whole lines.
 */
export function useColours(code: string | string[], labelOrPath: string): ColouredLine[] {
  const latest = useRef<Coloured>(undefined)
  const { value, error } = useLatest(
    useCallback(async () => {
      const pieces = typeof code === 'string' ? [code] : code
      const isTooLong = typeof code === 'string' && code.length > MAX_LENGTH
      if (isTooLong || !labelOrPath || !pieces.some(Boolean)) return NONE
      latest.current = await colour(pieces, labelOrPath, latest.current)
      return latest.current.lines
    }, [code, labelOrPath]),
  )
  useEffect(() => {
    if (error) showError(`Code is shown without colours: ${error}`)
  }, [error])
  return value ?? NONE
}
