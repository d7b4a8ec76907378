import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { app, dialog, ipcMain, nativeTheme, type BrowserWindow } from 'electron'
import { calls, type Reply } from '../../shared/contract/index.ts'
import { messageOf } from '../../shared/errors.ts'
import { CALL_CHANNEL, EVENT_CHANNEL } from '../../shared/ipc-channels.ts'
import { createDispatch } from '../engine/dispatch.ts'
import type { Engine } from '../engine/engine.ts'
import { desktopHandlers } from './handlers.ts'
import { setApplicationMenu } from './menu.ts'
import { Notifier } from './notifier.ts'
import { isOwnUrl, registerPageScheme, servePage } from './page.ts'
import { Viewing } from './viewing.ts'
import { bringToFront, createWindow, loadPage } from './window.ts'

interface DesktopOptions {
  dataFolder: string
  /** Holds the built `preload` and `renderer`. */
  buildFolder: string
  startEngine: () => Promise<Engine>
}

/** Run from source, the first word after the program is the app itself. */
function folderArgument(): string | null {
  const words = process.argv.slice(1).filter((word) => !word.startsWith('-'))
  const folder = words[app.isPackaged ? 0 : 1]
  return folder ? resolve(folder) : null
}

function connectPage(engine: Engine, window: BrowserWindow, viewing: Viewing): () => void {
  const handlers = { ...engine.handlers, ...desktopHandlers(engine, window, viewing) }
  const dispatch = createDispatch(calls, handlers)
  ipcMain.handle(CALL_CHANNEL, (event, name: unknown, input: unknown): Reply | Promise<Reply> =>
    isOwnUrl(event.senderFrame?.url ?? '')
      ? dispatch(name, input)
      : { ok: false, message: "Only Belay's own page may call." },
  )
  const notifier = new Notifier(engine, window, () => viewing.threadId)
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit' || window.isDestroyed()) return
    viewing.show(null)
    viewing.addProblem(`The window stopped (${reason}) and was reloaded. Your threads went on.`)
    engine.events.inBackground('The window could not be reloaded', loadPage(window))
  })
  return engine.events.subscribe((event) => {
    if (window.isDestroyed()) return
    if (event.name === 'settings.changed') nativeTheme.themeSource = event.payload.theme
    window.webContents.send(EVENT_CHANNEL, event)
    notifier.take(event)
  })
}

/** Holds the quit back until the agents have ended and everything is stored. */
function closeOnQuit(close: () => Promise<void>): void {
  let closing = false
  app.on('window-all-closed', () => app.quit())
  app.on('will-quit', (event) => {
    event.preventDefault()
    if (closing) return
    closing = true
    close().then(
      () => app.exit(0),
      (error: unknown) => {
        console.error('Belay did not close cleanly:', error)
        app.exit(1)
      },
    )
  })
}

/** Answers a second start, which may name a folder. */
type Reopen = (folder: unknown) => void

function reopener({ events }: Engine, window: BrowserWindow, viewing: Viewing): Reopen {
  return (folder) => {
    if (window.isDestroyed()) return
    bringToFront(window)
    if (typeof folder !== 'string') return
    void viewing.landIn(folder).then((message) => {
      const { threadId } = viewing
      if (message) events.emit('problem', { message })
      else if (threadId) events.emit('navigate', { threadId, requestId: null })
    })
  }
}

async function open({ buildFolder, startEngine }: DesktopOptions): Promise<Reopen> {
  const [engine] = await Promise.all([startEngine(), app.whenReady()])
  const { events, store } = engine
  const viewing = new Viewing(engine)
  const folder = folderArgument()
  const problem = folder && (await viewing.landIn(folder))
  if (problem) viewing.addProblem(problem)

  nativeTheme.themeSource = store.settings.read().theme
  servePage(join(buildFolder, 'renderer'))
  setApplicationMenu((command) => events.emit('command', command))
  const window = createWindow(buildFolder)
  const disconnect = connectPage(engine, window, viewing)
  closeOnQuit(() => {
    disconnect()
    viewing.rememberForNextStart()
    return engine.close()
  })
  // Electron's default is a blocking dialog for one, and a line nobody sees for the other.
  process.on('uncaughtException', (error) => events.report('Something went wrong', error))
  process.on('unhandledRejection', (error) => events.report('Something went wrong', error))
  engine.startUpkeep()
  events.inBackground('The window could not be loaded', loadPage(window))
  return reopener(engine, window, viewing)
}

/** conda-forge's runtime has none that Chromium can load, and would start its GPU process in vain. */
function lacksGraphicsLibrary(): boolean {
  const library = join(dirname(process.execPath), 'libGLESv2.so')
  return existsSync(`${library}.2`) && !existsSync(library)
}

export function runDesktop(options: DesktopOptions): void {
  app.setName('Belay')
  // The single-instance lock lives here too, so each data folder has its own.
  app.setPath('userData', join(options.dataFolder, 'window'))
  if (!app.requestSingleInstanceLock([folderArgument()])) return app.exit(0)
  if (lacksGraphicsLibrary()) app.disableHardwareAcceleration()
  registerPageScheme()
  const opening = open(options).catch((error: unknown) => {
    console.error(error)
    dialog.showErrorBox("Belay can't start", messageOf(error))
    app.exit(1)
  })
  // It can come while the first start is still waiting for the data folder.
  app.on('second-instance', (_event, _argv, _cwd, wanted) => {
    void opening.then((reopen) => reopen?.(Array.isArray(wanted) ? wanted[0] : null))
  })
}
