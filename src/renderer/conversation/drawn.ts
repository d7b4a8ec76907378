import { useEffect } from 'react'
import { create } from 'zustand'
import { useIsBeingImported } from '../imports/being-imported.ts'

const LONGEST_WAIT_MS = 500

const useDrawn = create<{ threadId: string | null }>(() => ({ threadId: null }))

/** Work that grows with a thread waits for this, and takes no time from its first rows or its import. */
export function useIsDrawn(threadId: string): boolean {
  const isBeingImported = useIsBeingImported(threadId)
  return useDrawn((drawn) => drawn.threadId === threadId) && !isBeingImported
}

/** Says that the thread is drawn, once its rows have loaded and the page has caught up with them. */
export function useMarkDrawn(threadId: string, hasLoaded: boolean): void {
  useEffect(() => {
    if (!hasLoaded) return
    const mark = (): void => useDrawn.setState({ threadId })
    // A hidden window draws no frames.
    const timer = setTimeout(mark, LONGEST_WAIT_MS)
    // The list takes a frame to measure itself, one for its rows, and one to settle on them.
    let frame = 0
    const wait = (frames: number): void => {
      if (frames === 0) mark()
      else frame = requestAnimationFrame(() => wait(frames - 1))
    }
    wait(4)
    return () => {
      clearTimeout(timer)
      cancelAnimationFrame(frame)
      useDrawn.setState({ threadId: null })
    }
  }, [threadId, hasLoaded])
}
