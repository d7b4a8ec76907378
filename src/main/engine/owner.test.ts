import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { tempFolder } from '../testing/temp.ts'
import { firstScreenFileOf } from './data-folder.ts'
import { tryLock } from './lock.ts'
import { startOwner } from './owner.ts'

test("an engine with no window drops the saved first screen, with its threads' text", async () => {
  const dataFolder = tempFolder({ 'window/first-screen': 'A title' })
  const env = { HOME: tempFolder({}), PATH: process.env.PATH }
  const { engine } = await startOwner({
    dataFolder,
    env,
    kind: 'server',
    lock: tryLock(dataFolder)!,
  })
  await engine.close()
  expect(existsSync(firstScreenFileOf(dataFolder))).toBe(false)
})
