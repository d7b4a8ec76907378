import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { tempFolder } from '../testing/temp.ts'
import { tryLock } from './lock.ts'

test('the lock dies with its holder, though a child of that lives on', async () => {
  const dataFolder = tempFolder()
  const script = `
    import { spawn } from 'node:child_process'
    import { tryLock } from ${JSON.stringify(join(import.meta.dirname, 'lock.ts'))}
    globalThis.lock = tryLock(process.argv[1])
    console.log(String(spawn('/bin/sleep', ['600'], { stdio: 'ignore' }).pid))`
  const holder = spawn(process.execPath, ['--input-type=module', '-e', script, dataFolder], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
  })
  const child = Number(await once(holder.stdout, 'data'))
  onTestFinished(() => void process.kill(child))
  expect(tryLock(dataFolder)).toBeNull()

  holder.kill('SIGKILL')
  await once(holder, 'exit')
  const lock = tryLock(dataFolder)
  expect(lock).not.toBeNull()
  lock?.release()
})

test("a data folder that can't be made is named", () => {
  const file = join(tempFolder({ file: '' }), 'file')
  expect(() => tryLock(file)).toThrow(`The data folder ${file} can't be used`)
})
