import { readdirSync, readlinkSync } from 'node:fs'
import { isMissing } from '../../shared/errors.ts'

const LONGEST_HOLD_MS = 1000
const STEP_MS = 5

function targetOf(descriptor: string): string {
  try {
    return readlinkSync(`/proc/self/fd/${descriptor}`)
  } catch (error) {
    if (isMissing(error)) return ''
    throw error
  }
}

const ownSockets = (): Set<string> =>
  new Set(
    readdirSync('/proc/self/fd')
      .map(targetOf)
      .filter((target) => target.startsWith('socket:')),
  )

/**
 * Runs `launch`, which has Chromium start a process for the page, and holds this thread until it has.
 *
 * Chromium learns that a page has died when the far end of its socket closes. On Linux that end is
 * briefly ours too, and a child started just then would keep it open, so the death would go unnoticed.
 */
export function withoutChildren(launch: () => void): void {
  if (process.platform !== 'linux') return launch()
  const before = ownSockets()
  launch()
  const never = new Int32Array(new SharedArrayBuffer(4))
  const limit = performance.now() + LONGEST_HOLD_MS
  // Of the new sockets, only the near end stays.
  while (ownSockets().difference(before).size !== 1 && performance.now() < limit) {
    Atomics.wait(never, 0, 0, STEP_MS)
  }
}
