import { existsSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { builtinKit } from '../agents/builtin/testing/kit.ts'
import * as remote from '../remote/automations/index.ts'
import { TestEngine } from '../testing/engine.ts'
import { gate, say, tool } from '../testing/scripted-model.ts'
import { startUnattended } from './start.ts'

const kit = builtinKit('anthropic')
const created = vi.spyOn(remote, 'createAutomations')
const context = () => created.mock.lastCall![0]
const start = (order: any) => startUnattended(context(), order)
const newThread = ({ projectId }: TestEngine) => ({
  projectId,
  startedBy: { type: 'telegram', name: 'Team' },
})

test('a run is in Full mode only while it lasts, never waits, and reports what it alone did', async () => {
  const app = await TestEngine.start({ agent: kit, choices: { mode: 'ask' } })
  const options = ['A', 'B'].map((label) => ({ label, description: label }))
  const questions = [{ question: 'Which?', header: 'Pick', multiple: false, options }]
  app.model.on(
    'Build',
    [say('Looking.'), tool('question', { questions })],
    kit.command('echo 1 > first'),
    say(['Built ', 'it.']),
  )
  let streamed = ''
  const onText = (text: string) => (streamed += text)
  const first = await start({ thread: newThread(app), text: 'Build', onText })
  app.threadId = first.threadId
  await app.call('threads.choose', { patch: { effort: null } })
  await expect(start({ thread: { id: app.threadId }, text: 'Too' })).rejects.toThrow('working')
  expect(await first.ended).toMatchObject({
    ...{ outcome: 'done', text: 'Built it.', denied: [{ type: 'question' }] },
    files: [{ path: 'first', change: 'created' }],
  })
  expect(streamed).toBe('Looking.\n\nBuilt it.')
  expect((await app.items())[0].title).toBe('Started by the Telegram chat “Team”')
  expect((await app.state()).choices.mode).toBe('ask')
  expect(app.engine.store.projects.choices(app.projectId).mode).toBe('ask')

  const held = gate()
  await app.call('threads.choose', { patch: { planning: true } })
  app.model.on('More', ...kit.plan!('# The plan'), kit.command('echo 2 > second'), () =>
    held.opened.then(() => say('Added.')),
  )
  app.model.on('Mine', kit.command('touch mine'))
  const second = await start({ thread: { id: app.threadId }, text: 'More' })
  await app.send('Mine')
  held.open()
  const { files, tokens, plan } = await second.ended
  expect(plan).toBe('# The plan')
  expect(files).toMatchObject([{ path: 'second' }])
  expect(tokens).toEqual((await app.items('turn-end')).at(-1).tokens)
  await app.call('queue.sendNow', { messageId: (await app.state()).queue[0].id })
  expect((await app.deny()).title).toBe('Run touch mine')
  expect(existsSync(app.path('mine'))).toBe(false)
})

test('a dead agent, a signal, a restore, deleting and quitting each end a run, and Full mode with it', async () => {
  const customAgents = [{ id: 'custom-x', name: 'X', command: '/bin/false', args: [] }]
  const app = await TestEngine.start({ agent: kit, settings: { customAgents } })
  const dying = await start({ thread: { ...newThread(app), agentId: 'custom-x' }, text: 'Hi' })
  expect(await dying.ended).toMatchObject({ outcome: 'failed', failure: { level: 'error' } })
  await expect(start({ thread: { id: app.threadId }, text: 'Hi' })).rejects.toThrow('not started')
  app.model.on('Hang', () => gate().opened.then(() => say('Never.')))
  const stopper = new AbortController()
  const endings: (() => unknown)[] = [
    () => stopper.abort(),
    () => context().threads.stopAllIn(app.projectId),
    () => app.call('threads.delete'),
    () => app.restart(),
  ]
  for (const [index, end] of endings.entries()) {
    const signal = index === 0 ? stopper.signal : undefined
    const { threadId, ended } = await start({ thread: newThread(app), text: 'Hang', signal })
    app.threadId = threadId
    await app.until(() => app.model.requests.length > index)
    expect((await app.state()).choices.mode).toBe('full')
    if (index === 0) {
      const fork = await app.call('threads.fork', { itemId: (await app.items('user'))[0].id })
      expect(app.engine.store.threads.memory(fork.id).choices.mode).toBe('auto')
    }
    await end()
    expect((await ended).outcome).toBe('stopped')
  }
  expect((await app.state()).choices.mode).toBe('auto')
})
