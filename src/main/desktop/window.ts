import { join } from 'node:path'
import { BrowserWindow, nativeTheme, screen } from 'electron'
import type { BrowserWindowConstructorOptions } from 'electron'
import { PAGE_URL } from './page.ts'
import { withoutChildren } from './page-launch.ts'
import { remember, remembered, rememberPlaceOf } from './window-memory.ts'
import { fitToScreens, LEAST_SIZE, type WindowState } from './window-state.ts'

/** The page's own background, so that nothing flashes while it loads or is resized. */
const background = (): string => (nativeTheme.shouldUseDarkColors ? '#141518' : '#ffffff')

function place({ bounds }: WindowState): BrowserWindowConstructorOptions {
  if (!bounds) return { width: 1440, height: 860, useContentSize: true }
  const areas = screen.getAllDisplays().map(({ workArea }) => workArea)
  return fitToScreens(bounds, screen.getPrimaryDisplay().workArea, areas)
}

/** A page that can't start must not be tried again and again at full speed. */
const RELOAD_GAP_MS = 1000

function reloadWhenStopped(window: BrowserWindow): void {
  let nextAt = 0
  function reload(): void {
    if (window.isDestroyed()) return
    nextAt = Date.now() + RELOAD_GAP_MS
    withoutChildren(() => {
      loadPage(window).catch((error: unknown) => console.error('The page did not reload:', error))
    })
  }
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit') return
    // A load that begins inside this event takes the main process down too, and every agent with it.
    setTimeout(reload, Math.max(0, nextAt - Date.now()))
  })
}

/** As it was left, in the theme that it last had. It stays hidden until `reveal`. */
export function createWindow(buildFolder: string): BrowserWindow {
  nativeTheme.themeSource = remembered().theme
  const window = new BrowserWindow({
    ...place(remembered()),
    minWidth: LEAST_SIZE.width,
    minHeight: LEAST_SIZE.height,
    title: 'Belay',
    backgroundColor: background(),
    // Elsewhere the package carries it. On Linux there may be no menu entry to take it from.
    ...(process.platform === 'linux' && { icon: join(buildFolder, 'renderer/icons/192.png') }),
    autoHideMenuBar: true,
    show: false,
    webPreferences: {
      preload: join(buildFolder, 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  })
  window.webContents.on('did-navigate', () => {
    const { zoom } = remembered()
    if (window.webContents.getZoomLevel() !== zoom) window.webContents.setZoomLevel(zoom)
  })
  nativeTheme.on('updated', () => window.isDestroyed() || window.setBackgroundColor(background()))
  rememberPlaceOf(window)
  reloadWhenStopped(window)
  return window
}

export function applyTheme(theme: WindowState['theme']): void {
  nativeTheme.themeSource = theme
  remember({ theme })
}

export function reveal(window: BrowserWindow): void {
  if (remembered().maximized) window.maximize()
  window.show()
}

export const loadPage = (window: BrowserWindow): Promise<void> =>
  window.loadURL(`${PAGE_URL}/index.html`)

export function bringToFront(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore()
  window.show()
  window.focus()
}
