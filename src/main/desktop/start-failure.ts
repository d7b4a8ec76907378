import { app, dialog } from 'electron'
import { messageOf } from '../../shared/errors.ts'

/** Says why Belay can't start, and ends it. */
export function failToStart(error: unknown): void {
  console.error(error)
  dialog.showErrorBox("Belay can't start", messageOf(error))
  app.exit(1)
}
