import { test as base, expect } from '@playwright/test'
import { ScriptedModel } from '../../src/main/testing/scripted-model.ts'
import { Belay } from './belay.ts'
import { bringsDisplays, startDisplay } from './display.ts'
import { Notifications } from './notifications.ts'

export { expect }
export * from '../../src/main/testing/repository.ts'
export * from '../../src/main/testing/scripted-model.ts'

interface Fixtures {
  model: ScriptedModel
  belay: Belay
  notifications: Notifications
}

export const test = base.extend<Fixtures, { display: void }>({
  display: [
    async ({}, use, { parallelIndex }) => {
      const end = bringsDisplays ? await startDisplay(parallelIndex) : undefined
      await use()
      await end?.()
    },
    { scope: 'worker', auto: true },
  ],
  async model({}, use) {
    const model = await ScriptedModel.start()
    await use(model)
    model.close()
  },
  async belay({ model }, use, info) {
    const belay = new Belay(model)
    await use(belay)
    if (info.status !== info.expectedStatus && belay.page && !belay.page.isClosed()) {
      console.log(belay.log)
      await belay.page.screenshot({ path: info.outputPath('failure.png') }).catch(console.log)
    }
    await belay.dispose()
    expect(belay.pageErrors).toEqual([])
  },
  async notifications({ belay }, use) {
    const server = await Notifications.start(belay.root, belay.env)
    await use(server)
    // The app goes first: it aborts if its bus disappears.
    await belay.quit()
    server.close()
  },
})
