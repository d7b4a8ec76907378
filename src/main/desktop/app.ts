import { existsSync } from 'node:fs'
import { enableCompileCache, flushCompileCache } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { app, ipcMain, Menu } from 'electron'
import type { Reply } from '../../shared/contract/index.ts'
import { CALL_CHANNEL, FIRST_SCREEN_CHANNEL } from '../../shared/ipc-channels.ts'
import { SavedFirstScreen } from './first-screen.ts'
import { cutOffNetwork, isOwnUrl, registerPageScheme, servePage } from './page.ts'
import type { Session } from './session.ts'
import { createWindow, loadPage, reveal } from './window.ts'

interface DesktopOptions {
  dataFolder: string
  /** Holds the built `preload` and `renderer`. */
  buildFolder: string
}

/** Run from source, the first word after the program is the app itself. */
function folderArgument(): string | null {
  const words = process.argv.slice(1).filter((word) => !word.startsWith('-'))
  const folder = words[app.isPackaged ? 0 : 1]
  return folder ? resolve(folder) : null
}

/** Only to the first page that asks: one that is reloaded has an engine to ask. */
function offerOnce(screen: string | null): void {
  const unasked = [screen]
  ipcMain.handle(FIRST_SCREEN_CHANNEL, ({ senderFrame }) =>
    isOwnUrl(senderFrame?.url ?? '') ? (unasked.pop() ?? null) : null,
  )
}

/**
 * The page's process needs this thread at several steps of its start. So this file imports little, and
 * the engine loads while the page reads its script and draws its saved first screen.
 */
async function open({ dataFolder, buildFolder }: DesktopOptions): Promise<Session> {
  await app.whenReady()
  const pageAsked = servePage(join(buildFolder, 'renderer'))
  const window = createWindow(buildFolder)
  const loading = loadPage(window)
  // It is reported once there is an engine.
  const loaded = Promise.allSettled([loading])
  reveal(window)
  const folder = folderArgument()
  const page = join(buildFolder, 'renderer', 'index.html')
  const firstScreen = new SavedFirstScreen({ dataFolder, page })
  const saved = firstScreen.take()
  // Given a folder, the window opens on a new thread there.
  offerOnce(folder ? null : saved)
  await Promise.race([pageAsked, loaded])
  const { startSession } = await import('./session.ts')
  const session = await startSession({ dataFolder, folder, window, loading, firstScreen })
  // A page that draws its saved screen learns of another thread only by an event, so it must be listening.
  return { ...session, reopen: (wanted) => void loaded.then(() => session.reopen(wanted)) }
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
  // Left to itself, V8 lets garbage take over 100 MB in the page and its workers. Never use
  // --optimize-for-size: compiler threads then wait for the page's thread to collect, and on a
  // machine with few cores the page can freeze for good.
  app.commandLine.appendSwitch('js-flags', '--max-semi-space-size=1 --heap-growing-percent=10')
  enableCompileCache(join(app.getPath('userData'), 'Engine Cache'))
  // Electron would otherwise build a menu of its own first.
  Menu.setApplicationMenu(null)
  registerPageScheme()
  cutOffNetwork()
  const opening = open(options).catch(async (error: unknown) =>
    (await import('./start-failure.ts')).failToStart(error),
  )
  async function answer(senderUrl: string, name: unknown, input: unknown): Promise<Reply> {
    if (!isOwnUrl(senderUrl)) return { ok: false, message: "Only Belay's own page may call." }
    return (await opening)?.dispatch(name, input) ?? { ok: false, message: "Belay can't start." }
  }
  ipcMain.handle(CALL_CHANNEL, async ({ senderFrame }, name: unknown, input: unknown) =>
    JSON.stringify(await answer(senderFrame?.url ?? '', name, input)),
  )
  app.on('window-all-closed', () => app.quit())
  app.on('will-quit', () => flushCompileCache())
  // A Mac says so when a folder is dropped on the icon, even before the app is ready.
  app.on('open-file', (event, path) => {
    event.preventDefault()
    void opening.then((session) => session?.reopen(path))
  })
  // It can come while the first start is still waiting for the data folder.
  app.on('second-instance', (_event, _argv, _cwd, wanted) => {
    void opening.then((session) => session?.reopen(Array.isArray(wanted) ? wanted[0] : null))
  })
}
