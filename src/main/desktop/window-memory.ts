import { join } from 'node:path'
import { app, type BrowserWindow } from 'electron'
import { readWindowState, writeWindowState, type WindowState } from './window-state.ts'

/** A drag reports every step. */
const SETTLE_MS = 400

const stateFile = (): string => join(app.getPath('userData'), 'window-state.json')

let state: WindowState | undefined

export const remembered = (): WindowState => (state ??= readWindowState(stateFile()))

export function remember(change: Partial<WindowState>): void {
  const before = JSON.stringify(remembered())
  state = { ...remembered(), ...change }
  if (JSON.stringify(state) === before) return
  try {
    writeWindowState(stateFile(), state)
  } catch (error) {
    console.warn("The window's size and theme were not saved:", error)
  }
}

export function rememberPlaceOf(window: BrowserWindow): void {
  let timer: NodeJS.Timeout | undefined
  const save = (): void => {
    clearTimeout(timer)
    // Hidden or in full screen, it can't say what it will go back to.
    if (window.isDestroyed() || !window.isVisible()) return
    if (window.isMinimized() || window.isFullScreen()) return
    remember({ bounds: window.getNormalBounds(), maximized: window.isMaximized() })
  }
  const saveSoon = (): void => {
    clearTimeout(timer)
    timer = setTimeout(save, SETTLE_MS)
  }
  window.on('resize', saveSoon).on('move', saveSoon)
  window.on('maximize', saveSoon).on('unmaximize', saveSoon).on('close', save)
}
