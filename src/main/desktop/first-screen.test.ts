import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openStore } from '../store/index.ts'
import { tempFolder } from '../testing/temp.ts'
import { SavedFirstScreen } from './first-screen.ts'

const SCREEN: any = { workspace: { home: 'two\nlines' } }

async function afterQuit(reading = Promise.resolve(SCREEN), rebuiltWhileOpen = false) {
  const dataFolder = tempFolder({ 'window/index.html': 'one build' })
  const page = join(dataFolder, 'window/index.html')
  const open = () => openStore(join(dataFolder, 'belay.db'))
  const { db } = open()
  const start = () => new SavedFirstScreen({ dataFolder, page })
  const saved = start()
  const rebuild = () => writeFileSync(page, 'another build')
  if (rebuiltWhileOpen) rebuild()
  await saved.saveAround(reading, async () => db.close())
  return { saved, start, rebuild, open }
}

test('the first screen is given once, so a thread that hangs the app is not shown again', async () => {
  const { saved } = await afterQuit()
  expect(JSON.parse(saved.take()!)).toEqual(SCREEN)
  expect(saved.take()).toBeNull()
})

test('it is not given while another engine has the database open', async () => {
  const { saved, open } = await afterQuit()
  const { db } = open()
  onTestFinished(() => db.close())
  expect(saved.take()).toBeNull()
})

test('it is not given once the database has changed', async () => {
  const { saved, open } = await afterQuit()
  const { db, settings } = open()
  settings.remember('long', 'x'.repeat(20_000))
  db.close()
  expect(saved.take()).toBeNull()
})

test.each([false, true])(
  'it is not given to another build (made before the quit: %s)',
  async (before) => {
    const { start, rebuild } = await afterQuit(undefined, before)
    rebuild()
    expect(start().take()).toBeNull()
  },
)

test("a screen that can't be read is warned of, and the database still closes", async () => {
  const warn = vi.spyOn(console, 'warn')
  const { saved } = await afterQuit(Promise.reject(new Error('The database is damaged.')))
  expect(warn.mock.calls).toEqual([[expect.stringContaining('not saved'), expect.any(Error)]])
  expect(saved.take()).toBeNull()
})
