import { app, type BrowserWindow } from 'electron'
import { calls } from '../../shared/contract/index.ts'
import { EVENT_CHANNEL } from '../../shared/ipc-channels.ts'
import { createDispatch, type Dispatch } from '../engine/dispatch.ts'
import type { Engine } from '../engine/engine.ts'
import { logError } from '../log/log.ts'
import { startLoggedEngine } from '../log/logged-engine.ts'
import { offerTextMenu } from './context-menu.ts'
import { offerReloadWhenFrozen } from './frozen-page.ts'
import type { SavedFirstScreen } from './first-screen.ts'
import { desktopHandlers } from './handlers.ts'
import { keepAwake } from './keep-awake.ts'
import { keychain } from './keychain.ts'
import { warnBeforeLeaving } from './leaving.ts'
import { setApplicationMenu } from './menu.ts'
import { Notifier } from './notifier.ts'
import { logFailures, logPageTrouble } from './page-log.ts'
import { relaunchIn } from './relaunch.ts'
import { RunningWork } from './running-work.ts'
import { Viewing } from './viewing.ts'
import { actOnWindow } from './window-actions.ts'
import { applyTheme, bringToFront } from './window.ts'

function tellPage(engine: Engine, window: BrowserWindow, viewing: Viewing): () => void {
  const notifier = new Notifier(engine, window, () => viewing.threadId)
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit' || window.isDestroyed()) return
    viewing.show(null)
    viewing.addProblem(`The window stopped (${reason}) and was reloaded. Your threads went on.`)
  })
  return engine.events.subscribe((event) => {
    if (window.isDestroyed()) return
    if (event.name === 'settings.changed') applyTheme(event.payload.theme)
    window.webContents.send(EVENT_CHANNEL, JSON.stringify(event))
    notifier.take(event)
  })
}

function addMenus({ events, dataFolder }: Engine, window: BrowserWindow): void {
  setApplicationMenu(window.webContents, {
    run(command) {
      // A Mac's menu is there even while the window is put away.
      const isAway = !window.isVisible() || window.isMinimized()
      if (isAway) bringToFront(window)
      // The person has yet to see what they would allow.
      if (!isAway || command !== 'allow') events.emit('command', command)
    },
    act: (action) =>
      events.inBackground('That did not work', actOnWindow(window, dataFolder, action)),
  })
  offerTextMenu(window)
}

function followWork({ events, store }: Engine, window: BrowserWindow): void {
  const work = new RunningWork()
  events.subscribe((event) => {
    work.take(event)
    keepAwake(work.isWorking)
  })
  warnBeforeLeaving(window, events, () =>
    work.describe((id) => store.threads.find(id)?.title ?? ''),
  )
}

/** Holds the quit back until the agents have ended and everything is stored. */
function closeOnQuit(close: () => Promise<void>): void {
  let closing = false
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
    if (window.isDestroyed()) return relaunchIn(folder)
    bringToFront(window)
    if (typeof folder !== 'string') return
    void viewing.landIn(folder).then((message) => {
      const { threadId } = viewing
      if (message) events.emit('problem', { message })
      else if (threadId) events.emit('navigate', { threadId, requestId: null })
    })
  }
}

export interface Session {
  dispatch: Dispatch
  reopen: Reopen
}

interface SessionOptions {
  dataFolder: string
  /** The one that Belay was started with. */
  folder: string | null
  window: BrowserWindow
  /** Rejects if the page did not load. */
  loading: Promise<void>
  firstScreen: SavedFirstScreen
}

/** For a window that is closed while Belay starts: the process is ending, and nothing has failed. */
const untilExit = (): Promise<never> => new Promise(() => undefined)

/** Starts the engine, and joins the window to it. */
export async function startSession(options: SessionOptions): Promise<Session> {
  const { dataFolder, folder, window, loading, firstScreen } = options
  if (window.isDestroyed()) return untilExit()
  logPageTrouble(window.webContents)
  const engine = await startLoggedEngine({
    kind: 'window',
    dataFolder,
    env: process.env,
    keychain,
  })
  const { events, store } = engine
  const viewing = new Viewing(engine)
  const problem = folder && (await viewing.landIn(folder))
  if (problem) viewing.addProblem(problem)
  if (window.isDestroyed()) return engine.close().then(untilExit)

  applyTheme(store.settings.read().theme)
  const handlers = { ...engine.handlers, ...desktopHandlers(engine, window, viewing) }
  const dispatch = logFailures(createDispatch(calls, handlers))
  addMenus(engine, window)
  followWork(engine, window)
  offerReloadWhenFrozen(window, events)
  const disconnect = tellPage(engine, window, viewing)
  closeOnQuit(async () => {
    disconnect()
    viewing.rememberForNextStart()
    await firstScreen.saveAround(viewing.firstScreen(), () => engine.close())
  })
  // Electron's default is a blocking dialog for one, and a line nobody sees for the other.
  process.on('uncaughtException', (error) => events.report('Something went wrong', error))
  process.on('unhandledRejection', (error) => events.report('Something went wrong', error))
  engine.startUpkeep()
  // Only for the log: a page that could show this has been loaded again since.
  loading.catch((error: unknown) => logError('The window could not be loaded', error))
  return { dispatch, reopen: reopener(engine, window, viewing) }
}
