import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import type { Settings } from '../../shared/settings.ts'

export interface Bounds {
  x: number
  y: number
  width: number
  height: number
}

/** What the window needs before there is an engine. The theme is a copy of the setting. */
export interface WindowState {
  /** Its size and place when it is not maximized. */
  bounds: Bounds | null
  maximized: boolean
  zoom: number
  theme: Settings['theme']
}

export const LEAST_SIZE = { width: 900, height: 520 }

const clamp = (value: number, least: number, most: number): number =>
  Math.max(least, Math.min(value, most))

/** In Chromium's levels, each a fifth larger than the last: from 58% to 207%. */
export const limitZoom = (level: number): number => clamp(level, -3, 4)

const fieldsOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? { ...value } : {}

const isPixels = (value: unknown): value is number =>
  Number.isInteger(value) && Math.abs(Number(value)) < 1e6

function storedFields(file: string): Record<string, unknown> {
  try {
    return fieldsOf(JSON.parse(readFileSync(file, 'utf8')))
  } catch {
    // Missing or damaged, it costs only the window's last place.
    return {}
  }
}

/** Checked by hand, because loading zod would hold the window up. */
export function readWindowState(file: string): WindowState {
  const { bounds, maximized, zoom, theme } = storedFields(file)
  const { x, y, width, height } = fieldsOf(bounds)
  const isWhole = isPixels(x) && isPixels(y) && isPixels(width) && isPixels(height)
  return {
    bounds: isWhole ? { x, y, width, height } : null,
    maximized: maximized === true,
    zoom: typeof zoom === 'number' ? limitZoom(zoom) : 0,
    theme: theme === 'light' || theme === 'dark' ? theme : 'system',
  }
}

export function writeWindowState(file: string, state: WindowState): void {
  writeFileSync(`${file}.new`, JSON.stringify(state), { mode: 0o600 })
  renameSync(`${file}.new`, file)
}

const overlap = (a: Bounds, b: Bounds): number =>
  Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)) *
  Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y))

/** Moves bounds wholly onto the screen that shows most of them, or to the middle of the main one. */
export function fitToScreens(bounds: Bounds, main: Bounds, screens: Bounds[]): Bounds {
  const area = screens.reduce((a, b) => (overlap(bounds, b) > overlap(bounds, a) ? b : a), main)
  const width = clamp(bounds.width, LEAST_SIZE.width, area.width)
  const height = clamp(bounds.height, LEAST_SIZE.height, area.height)
  const { x, y } = overlap(bounds, area)
    ? bounds
    : { x: area.x + (area.width - width) / 2, y: area.y + (area.height - height) / 2 }
  return {
    x: Math.round(clamp(x, area.x, area.x + area.width - width)),
    y: Math.round(clamp(y, area.y, area.y + area.height - height)),
    width,
    height,
  }
}
