import { app, dialog, powerMonitor, type BrowserWindow } from 'electron'
import type { Events } from '../engine/events.ts'
import { bringToFront } from './window.ts'

const [QUIT, CANCEL] = [0, 1]

async function confirm(
  window: BrowserWindow,
  lines: string[],
  signal: AbortSignal,
): Promise<boolean> {
  bringToFront(window)
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    title: 'Belay',
    message: 'Quit, and stop this work?',
    detail: `${lines.map((line) => `• ${line}`).join('\n')}\n\nWhat is done so far is kept, and your next message carries on from there.`,
    buttons: ['Stop and Quit', 'Cancel'],
    defaultId: CANCEL,
    cancelId: CANCEL,
    noLink: true,
    signal,
  })
  return response === QUIT
}

/** On a Mac, closing the window only puts it away, and the Dock brings it back. */
function hideOnClose(window: BrowserWindow, leaving: AbortSignal): void {
  window.on('close', (event) => {
    if (leaving.aborted) return
    event.preventDefault()
    if (!window.isFullScreen()) return window.hide()
    // Hidden in full screen, it would leave a black one behind.
    window.once('leave-full-screen', () => window.hide()).setFullScreen(false)
  })
  app.on('activate', () => window.isDestroyed() || bringToFront(window))
}

/** Asks before the person stops work by quitting. A signal or a shutdown is never asked about. */
export function warnBeforeLeaving(
  window: BrowserWindow,
  events: Events,
  wouldStop: () => string[],
): void {
  const leaving = new AbortController()
  let isAsking = false
  const allow = (): void => leaving.abort()
  const quit = (): void => {
    allow()
    app.quit()
  }
  const ask = async (lines: string[]): Promise<void> => {
    isAsking = true
    if (await confirm(window, lines, leaving.signal).finally(() => (isAsking = false))) quit()
  }
  const check = (event: { preventDefault(): void }): void => {
    const lines = leaving.signal.aborted ? [] : wouldStop()
    if (lines.length === 0) return allow()
    event.preventDefault()
    if (!isAsking) events.inBackground('Belay could not ask before quitting', ask(lines))
  }

  if (process.platform === 'darwin') {
    // The Dock quits in the same way as Electron's own answer to a signal, so that is replaced.
    app.on('before-quit', check)
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, quit)
    powerMonitor.on('shutdown', quit)
    hideOnClose(window, leaving.signal)
  } else {
    // The person's ways out all close the window. A quit that starts otherwise is the system's.
    app.on('before-quit', allow)
    window.on('close', check).on('session-end', quit)
  }
}
