import { execFileSync } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { claudeCode } from '../agents/claude/index.ts'
import { CLAUDE } from '../testing/agent-environment.ts'
import { TestEngine } from '../testing/engine.ts'
import { fail, gate, say, tool } from '../testing/scripted-model.ts'

const NO_RETRIES = { env: { CLAUDE_CODE_MAX_RETRIES: '0' } }

async function expectFailure(app: TestEngine, title: string | RegExp) {
  await app.idle()
  const notice = (await app.items('notice')).at(-1)
  expect(notice.title).toMatch(title)
  expect(notice.advice).toBeTruthy()
  expect((await app.state()).remedyItemId).toBe(notice.id)
  expect((await app.summary()).status).toBe('failed')
  return notice
}

async function expectRetryToWork(app: TestEngine, cue: string, fresh = false) {
  app.model.on(cue, say('Back again.'))
  await app.call('threads.retry', { fresh })
  await app.idle()
  expect((await app.items('reply')).at(-1).text).toBe('Back again.')
  expect(await app.summary()).toMatchObject({ status: 'idle' })
}

test.each([
  [401, 'signed out'],
  [429, 'rate-limited'],
  [529, 'unavailable'],
])('a %i says "%s", and the message can be sent again', async (status, title) => {
  const app = await TestEngine.start(NO_RETRIES)
  app.model.on('Hello', fail(status))
  await app.send('Hello')
  await app.send('Queued behind it')
  await expectFailure(app, title)
  expect(await app.state()).toMatchObject({ queuePaused: true, queue: { length: 1 } })
  await app.restart()
  await expectRetryToWork(app, 'Hello')
})

test('with no login at all it says to sign in', async () => {
  const app = await TestEngine.start({ env: { ANTHROPIC_API_KEY: '' } })
  await app.send('Hello')
  expect((await expectFailure(app, 'signed out')).advice).toContain('/login')
})

test('a retry shows its cause and count while it lasts', async () => {
  const app = await TestEngine.start()
  const second = gate()
  let tries = 0
  app.model.on('Hello', async () => (tries++ ? (await second.opened, say('Hi.')) : fail(529)))
  await app.send('Hello')
  const retrying = await app.until(async () => (await app.state()).turn.retrying)
  expect(retrying).toMatchObject({ attempt: 1, cause: expect.stringMatching(/overloaded|529/) })
  second.open()
  await app.idle()
  expect(await app.items('turn-end')).toMatchObject([{ outcome: 'done' }])
})

test('with no Claude Code anywhere it says how to install it', async () => {
  const app = await TestEngine.start()
  rmSync(join(app.home, 'bin', 'claude'))
  // From source the SDK's own copy is always there, unless it is built for another processor.
  const arch = vi.spyOn(process, 'arch', 'get').mockReturnValue('mips')
  onTestFinished(() => arch.mockRestore())
  // A Claude Code that is installed on this machine must not be found either.
  const env = await app.engine.environment()
  const { PATH } = env
  env.PATH = join(app.home, 'bin')
  await app.send('Hello')
  expect(await expectFailure(app, 'not installed')).toMatchObject({
    advice: claudeCode.installAdvice,
    remedies: ['retry', 'settings'],
  })
  await app.call('settings.update', { patch: { agentPaths: { claude: CLAUDE } } })
  arch.mockRestore()
  env.PATH = PATH!
  await expectRetryToWork(app, 'Hello')
})

test('a wrong path, then a program that fails, then the right one', async () => {
  const app = await TestEngine.start()
  const usePath = (claude: string) =>
    app.call('settings.update', { patch: { agentPaths: { claude } } })
  const broken = join(app.home, 'broken claude')
  await usePath(broken)
  await app.send('Hello')
  expect((await expectFailure(app, "can't be started")).advice).toContain(broken)

  writeFileSync(broken, '#!/bin/sh\necho "cannot load libfoo" >&2\nexit 7\n', { mode: 0o755 })
  await app.call('threads.retry', { fresh: false })
  expect((await expectFailure(app, 'crashed')).detail).toContain('cannot load libfoo')

  await usePath(CLAUDE)
  await expectRetryToWork(app, 'Hello')
})

test('a crash with a request waiting ends the request, and the thread resumes', async () => {
  const app = await TestEngine.start()
  const bash = (command: string) => tool('Bash', { command })
  app.model.on('Work', bash('echo $PPID > pid'), bash('touch never'))
  await app.send('Work')
  await app.allow()
  await app.request()
  process.kill(Number(app.read('pid')), 'SIGKILL')
  await expectFailure(app, 'crashed')
  expect((await app.state()).requests).toEqual([])
  expect(await app.items('action')).toMatchObject([{ status: 'done' }, { status: 'stopped' }])
  await expectRetryToWork(app, 'Work')
})

test('Stop ends an agent that no longer answers', async () => {
  const app = await TestEngine.start({ choices: { mode: 'full' } })
  app.model.on(
    'Freeze',
    tool('Agent', { description: 'Side job', prompt: 'The side job' }),
    tool('Bash', { command: 'kill -STOP $PPID; echo frozen > state' }),
  )
  app.model.on('The side job', () => new Promise(() => undefined))
  await app.send('Freeze')
  await expect.poll(() => app.read('state')).toBe('frozen\n')
  await app.call('threads.stop')
  expect(await app.items('turn-end')).toMatchObject([{ outcome: 'stopped' }])
  expect((await app.state()).background).toEqual([])
})

test("when the agent's saved session is gone, a fresh start is offered", async () => {
  const app = await TestEngine.start()
  await app.turn('Remember the old days')
  await app.restart()
  rmSync(join(app.home, '.claude', 'projects'), { recursive: true })
  await app.send('Carry on')
  const notice = await expectFailure(app, 'saved session is gone')
  expect(notice).toMatchObject({
    remedies: ['fresh-start'],
    advice: expect.stringContaining('context'),
  })
  await expectRetryToWork(app, 'Carry on', true)
  expect(app.model.requests.at(-1)!.text).not.toContain('old days')
})

test('a project folder that has vanished is named, and works as soon as it is back', async () => {
  const app = await TestEngine.start()
  rmSync(app.folder, { recursive: true })
  await expect(app.send('Hello')).rejects.toThrow(`The folder ${app.folder} is gone`)
  // This blocks, so a look that has begun finds nothing, and says so only after the next message.
  execFileSync('mkdir', [app.folder])
  await app.turn('Hello')
  expect(await app.items('turn-end')).toMatchObject([{ outcome: 'done' }])
})

test('usage limits are kept as the agent reports them', async () => {
  const env = { ...NO_RETRIES.env, ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'dummy-token' }
  const app = await TestEngine.start({ env })
  const resetsAt = Math.floor(Date.now() / 1000) + 3600
  const header = 'anthropic-ratelimit-unified'
  const headers = {
    [`${header}-status`]: 'rejected',
    [`${header}-representative-claim`]: 'five_hour',
    [`${header}-reset`]: String(resetsAt),
  }
  app.model.on('Hello', fail(429, headers))
  await app.send('Hello')
  await expectFailure(app, 'rate-limited')
  const limit = { name: '5-hour limit', reached: true, resetsAt: resetsAt * 1000 }
  expect((await app.state()).limits).toMatchObject([limit])
})
