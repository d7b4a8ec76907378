import { renameSync, rmSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { builtinKit } from '../agents/builtin/testing/kit.ts'
import { TestEngine } from '../testing/engine.ts'
import { troubleWith } from './presence.ts'

vi.mock('./presence.ts', { spy: true })

const start = () => TestEngine.start({ agent: builtinKit('anthropic'), files: { 'a.js': 'a' } })
const troubleOf = (app: TestEngine) => app.engine.store.projects.get(app.projectId).trouble

/** The next look is a real one, and `act` comes between it and its answer. */
function duringLook(act: () => unknown) {
  vi.mocked(troubleWith).mockImplementationOnce(async (folder) => {
    const seen = await troubleWith(folder)
    await act()
    return seen
  })
}

test('a look that is asked for during another follows it, and is waited for', async () => {
  const app = await start()
  let afterSecond: Promise<unknown> | undefined
  duringLook(() => {
    rmSync(app.folder, { recursive: true })
    afterSecond = app.call('projects.check').then(() => troubleOf(app))
    return setImmediate()
  })
  await app.call('projects.check')
  expect([troubleOf(app), await afterSecond]).toEqual(['missing', 'missing'])
})

test('a folder that returns before it is watched for is found', async () => {
  const app = await start()
  renameSync(app.folder, `${app.folder} away`)
  duringLook(() => renameSync(`${app.folder} away`, app.folder))
  await app.call('projects.check')
  await expect.poll(() => troubleOf(app)).toBeUndefined()
})

test.each(['projects.locate', 'projects.recreate'] as const)(
  'the next action is taken as soon as %s shows the folder as found',
  async (mend) => {
    const app = await start()
    await app.call('checkpoints.save')
    const folder = `${app.folder} moved`
    renameSync(app.folder, folder)
    await app.call('projects.check')
    const next = Promise.withResolvers()
    const stop = app.engine.events.subscribe(({ name, payload }) => {
      if (name !== 'project.changed' || payload.trouble) return
      stop()
      next.resolve(app.call('projects.recreate').catch(String))
    })
    await app.call(mend, { folder })
    expect(await next.promise).toContain('is still there')
  },
)
