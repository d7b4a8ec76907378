import { app } from 'electron'

/** Has Belay start again once this process has ended. */
export function relaunch(args = process.argv.slice(1)): void {
  // An AppImage's own program is in a mount that ends with it.
  const execPath = (app.isPackaged && process.env.APPIMAGE) || process.execPath
  app.relaunch({ execPath, args })
}

/** For a second start that came while this one was quitting, and has left the work to it. */
export function relaunchIn(folder: unknown): void {
  const args = process.argv.slice(1)
  const switches = args.filter((word) => word.startsWith('-'))
  // Run from source, the first other word is the app itself.
  const entry = app.isPackaged ? [] : args.filter((word) => !word.startsWith('-')).slice(0, 1)
  relaunch([...entry, ...switches, ...(typeof folder === 'string' ? [folder] : [])])
}
