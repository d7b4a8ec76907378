import { useEffect, useState } from 'react'
import { create } from 'zustand'
import type { ImportStatus } from '../../shared/imports.ts'

const useImporting = create<{ threadId: string | null }>(() => ({ threadId: null }))

/** Whether the import that was under way when the thread was opened is still going on. */
export const useIsBeingImported = (threadId: string): boolean =>
  useImporting((importing) => importing.threadId === threadId)

/** Whether the thread on screen has a bar with its import's progress, and a way to cancel. */
export const useIsImportShown = (): boolean => useImporting(({ threadId }) => threadId !== null)

/** What a log adds later doesn't count, or a followed thread's timeline would come and go. */
export function useMarkBeingImported(status: ImportStatus | null): void {
  const [ended, setEnded] = useState<string>()
  if (status && status.state !== 'reading' && ended !== status.threadId) setEnded(status.threadId)
  const threadId = status?.state === 'reading' && ended !== status.threadId ? status.threadId : null
  useEffect(() => {
    useImporting.setState({ threadId })
    return () => useImporting.setState({ threadId: null })
  }, [threadId])
}
