import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { fitToScreens, readWindowState } from './window-state.ts'

const folder = mkdtempSync(join(tmpdir(), 'belay-window-'))
afterAll(() => rmSync(folder, { recursive: true }))

const FRESH = { bounds: null, maximized: false, zoom: 0, theme: 'system' }

test.each([
  ['', {}],
  ['{"theme":"da', {}],
  ['null', {}],
  ['{"bounds":7,"maximized":"yes","zoom":"2","theme":"pink"}', {}],
  ['{"bounds":{"x":0,"y":0,"width":1e99,"height":600},"theme":"dark"}', { theme: 'dark' }],
  ['{"zoom":1e999}', { zoom: 4 }],
])('a damaged state keeps only what is sound: %s', (text, sound) => {
  const file = join(folder, 'state.json')
  writeFileSync(file, text)
  expect(readWindowState(file)).toEqual({ ...FRESH, ...sound })
})

const box = (x: number, y: number, width: number, height: number) => ({ x, y, width, height })
const main = box(0, 30, 1600, 970)
const left = box(-2560, 0, 2560, 1440)

test.each([
  ['on the second screen', box(-2000, 100, 1800, 1200), [main, left], box(-2000, 100, 1800, 1200)],
  ['whose screen is gone', box(-2000, 100, 1000, 600), [main], box(300, 215, 1000, 600)],
  ['too large for what is left', box(-2500, 0, 2400, 1400), [main], main],
  ['over an edge', box(1400, -50, 1000, 600), [left, main], box(600, 30, 1000, 600)],
  ['too small to use', box(10, 40, 0, -5), [main], box(350, 255, 900, 520)],
])('a window %s comes back where it can be reached', (_, saved, screens, placed) => {
  expect(fitToScreens(saved, main, screens)).toEqual(placed)
})
