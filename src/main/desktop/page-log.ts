import { app, type WebContents } from 'electron'
import type { Dispatch } from '../engine/dispatch.ts'
import { logProblem } from '../log/log.ts'

/** Logs what goes wrong in the page and in Chromium's other processes. */
export function logPageTrouble(page: WebContents): void {
  page.on('render-process-gone', (_event, { reason, exitCode }) => {
    if (reason !== 'clean-exit') logProblem(`The page stopped: ${reason}, code ${exitCode}`)
  })
  page.on('unresponsive', () => logProblem('The page is not responding'))
  page.on('console-message', ({ level, message, sourceId, lineNumber }) => {
    if (level === 'error') logProblem(`In the page, at ${sourceId}:${lineNumber}: ${message}`)
  })
  app.on('child-process-gone', (_event, { type, reason, exitCode }) => {
    if (reason !== 'clean-exit')
      logProblem(`The ${type} process stopped: ${reason}, code ${exitCode}`)
  })
}

/** The page shows a call's failure, so the log has it too. It never has the call's input. */
export const logFailures =
  (dispatch: Dispatch): Dispatch =>
  async (name, input) => {
    const reply = await dispatch(name, input)
    if (!reply.ok) logProblem(`${String(name)} failed: ${reply.message}`)
    return reply
  }
