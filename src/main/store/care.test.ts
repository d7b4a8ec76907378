import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Events } from '../engine/events.ts'
import { tempFolder } from '../testing/temp.ts'
import { createStoreCare } from './care.ts'
import { copiesOf } from './copies.ts'
import { openStore } from './index.ts'

test('an engine that stays up makes a copy, some time after its start', async () => {
  const store = openStore(join(tempFolder(), 'belay.db'))
  const care = createStoreCare({ store, events: new Events() } as any, null!)
  onTestFinished(() => care.close().then(() => store.db.close()))
  store.settings.update({ theme: 'dark' })
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  care.startUpkeep()
  vi.advanceTimersToNextTimer()
  vi.useRealTimers()
  await expect.poll(() => copiesOf(store.db.file)).toMatchObject([{ reason: 'daily' }])
  const copy = openStore(copiesOf(store.db.file)[0]!.path)
  expect(copy.settings.read().theme).toBe('dark')
  copy.db.close()
})
