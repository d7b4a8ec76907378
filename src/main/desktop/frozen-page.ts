import { dialog, type BrowserWindow } from 'electron'
import type { Events } from '../engine/events.ts'

const [RELOAD, WAIT] = [0, 1]

/** Offers to reload a page that has stopped answering. The question goes if the page comes back. */
export function offerReloadWhenFrozen(window: BrowserWindow, events: Events): void {
  const page = window.webContents
  let question: AbortController | undefined
  async function ask(signal: AbortSignal): Promise<void> {
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      title: 'Belay',
      message: 'The window is not responding.',
      detail: 'Reloading it stops no work.',
      buttons: ['Reload', 'Wait'],
      defaultId: WAIT,
      cancelId: WAIT,
      noLink: true,
      signal,
    })
    // A page that has died is loaded again.
    if (response === RELOAD && !window.isDestroyed()) page.forcefullyCrashRenderer()
  }
  page.on('unresponsive', () => {
    if (question) return
    question = new AbortController()
    const asking = ask(question.signal).finally(() => (question = undefined))
    events.inBackground('Belay could not offer to reload the window', asking)
  })
  page.on('responsive', () => question?.abort())
  page.on('render-process-gone', () => question?.abort())
}
