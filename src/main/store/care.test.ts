import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Events } from '../engine/events.ts'
import { builtinKit } from '../agents/builtin/testing/kit.ts'
import { TestEngine } from '../testing/engine.ts'
import { canMount, smallDisk } from '../testing/small-disk.ts'
import { tempFolder } from '../testing/temp.ts'
import { createStoreCare } from './care.ts'
import { copiesOf } from './copies.ts'
import { openStore } from './index.ts'
import { copiesFolderOf, damageMarkOf } from './side-files.ts'

function copying(file: string) {
  const [store, events] = [openStore(file), new Events()]
  const problems: string[] = []
  events.subscribe(({ payload }: any) => problems.push(payload.message))
  const care = createStoreCare({ store, events } as any, null!)
  onTestFinished(() => care.close().then(() => store.db.close()))
  store.settings.update({ theme: 'dark' })
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  care.startUpkeep()
  vi.advanceTimersToNextTimer()
  vi.useRealTimers()
  return { store, problems }
}

test('an engine that stays up makes a copy, some time after its start', async () => {
  const { store } = copying(join(tempFolder(), 'belay.db'))
  await expect.poll(() => copiesOf(store.db.file)).toMatchObject([{ reason: 'daily' }])
  const copy = openStore(copiesOf(store.db.file)[0]!.path)
  expect(copy.settings.read().theme).toBe('dark')
  copy.db.close()
})

test.runIf(canMount)('a copy that has no room is reported, and stops nothing', async () => {
  const file = join(tempFolder(), 'belay.db')
  smallDisk(copiesFolderOf(file), 1).fill()
  const { store, problems } = copying(file)
  await expect.poll(() => problems[0]).toContain("The daily copy of Belay's database was not made")
  expect(store.health.fault).toBeNull()
})

test('damage that is met during a turn ends it, though that can no longer be stored', async () => {
  const agent = builtinKit('anthropic')
  const app = await TestEngine.start({ agent, choices: { mode: 'full' } })
  const { db, health } = app.engine.store
  app.model.on('Work', () => {
    writeFileSync(damageMarkOf(db.file), '')
    health.recheck()
    return agent.command('touch unrecorded')
  })
  await app.send('Work')
  await app.until(async () => health.fault && (await app.summary()).status !== 'working')
  await expect(app.send('More')).rejects.toThrow('is damaged')
  expect(app.takeProblems()).toEqual([expect.stringContaining('is damaged')])
  expect(await app.items('user')).toMatchObject([{ text: 'Work' }])
  expect(existsSync(app.path('unrecorded'))).toBe(false)
})
