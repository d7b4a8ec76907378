import { app, dialog, shell, type BrowserWindow } from 'electron'
import type { Input } from '../../shared/contract/index.ts'
import { VERSION } from '../engine/version.ts'
import { makeLogFolder } from '../log/file.ts'
import { remember } from './window-memory.ts'
import { limitZoom } from './window-state.ts'

const ZOOM_STEP = 0.5

function zoomTo({ webContents }: BrowserWindow, level: number): void {
  const zoom = limitZoom(level)
  webContents.setZoomLevel(zoom)
  remember({ zoom })
}

async function openLogFolder(dataFolder: string): Promise<void> {
  const folder = makeLogFolder(dataFolder)
  const problem = await shell.openPath(folder)
  if (problem) throw new Error(`${folder} could not be opened: ${problem}`)
}

async function showAbout(window: BrowserWindow, dataFolder: string): Promise<void> {
  const { electron, chrome, node } = process.versions
  await dialog.showMessageBox(window, {
    title: 'About Belay',
    message: `Belay ${VERSION}`,
    detail: `Electron ${electron}, Chromium ${chrome}, Node ${node}\nData folder: ${dataFolder}`,
    buttons: ['Close'],
  })
}

export async function actOnWindow(
  window: BrowserWindow,
  dataFolder: string,
  action: Input<'desktop.window'>['action'],
): Promise<void> {
  const page = window.webContents
  switch (action) {
    case 'zoom-in':
      return zoomTo(window, page.getZoomLevel() + ZOOM_STEP)
    case 'zoom-out':
      return zoomTo(window, page.getZoomLevel() - ZOOM_STEP)
    case 'reset-zoom':
      return zoomTo(window, 0)
    case 'full-screen':
      return window.setFullScreen(!window.isFullScreen())
    case 'minimize':
      return window.minimize()
    case 'reload':
      return page.reload()
    case 'developer-tools':
      return page.toggleDevTools()
    case 'close':
      return window.close()
    case 'quit':
      // Either way it passes the warning in `leaving.ts`.
      return process.platform === 'darwin' ? app.quit() : window.close()
    case 'open-logs':
      return openLogFolder(dataFolder)
    case 'about':
      return showAbout(window, dataFolder)
  }
}
