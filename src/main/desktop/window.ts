import { join } from 'node:path'
import { BrowserWindow, nativeTheme } from 'electron'
import { isOwnUrl, PAGE_URL } from './page.ts'

export function createWindow(buildFolder: string): BrowserWindow {
  const window = new BrowserWindow({
    width: 1440,
    height: 860,
    minWidth: 900,
    minHeight: 520,
    useContentSize: true,
    autoHideMenuBar: true,
    // The page's own background, so that nothing flashes while it loads.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#141518' : '#ffffff',
    webPreferences: {
      preload: join(buildFolder, 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  })
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  window.webContents.on('will-navigate', (event) => {
    if (!isOwnUrl(event.url)) event.preventDefault()
  })
  return window
}

export const loadPage = (window: BrowserWindow): Promise<void> =>
  window.loadURL(`${PAGE_URL}/index.html`)

export function bringToFront(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore()
  window.show()
  window.focus()
}
