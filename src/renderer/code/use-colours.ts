import { useCallback, useEffect } from 'react'
import { showError } from '../ui/toasts.ts'
import type { Highlighter } from './highlight.worker.ts'
import type { ColouredLine } from './segments.ts'
import { useLatest } from './use-latest.ts'
import { lazyWorker } from './worker-client.ts'

const MAX_LENGTH = 100_000
const NONE: ColouredLine[] = []

const withHighlighter = lazyWorker<Highlighter>(
  () => new Worker(new URL('./highlight.worker.ts', import.meta.url), { type: 'module' }),
)

/** Syntax colours by line. They arrive late, and may be those of the code as it was a moment ago. */
export function useColours(code: string, labelOrPath: string): ColouredLine[] {
  const { value, error } = useLatest(
    useCallback(async () => {
      if (!code || !labelOrPath || code.length > MAX_LENGTH) return NONE
      return withHighlighter((highlight) => highlight(code, labelOrPath))
    }, [code, labelOrPath]),
  )
  useEffect(() => {
    if (error) showError(`Code is shown without colours: ${error}`)
  }, [error])
  return value ?? NONE
}
