import { test as base, expect } from '@playwright/test'
import { ScriptedModel } from '../../src/main/testing/scripted-model.ts'
import { Belay } from './belay.ts'

export { expect }
export * from '../../src/main/testing/repository.ts'
export * from '../../src/main/testing/scripted-model.ts'

export const test = base.extend<{ model: ScriptedModel; belay: Belay }>({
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
      await belay.page.screenshot({ path: info.outputPath('failure.png') })
    }
    await belay.dispose()
    expect(belay.pageErrors).toEqual([])
  },
})
