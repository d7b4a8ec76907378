import { existsSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { TestEngine } from '../../../testing/engine.ts'
import { lastNotice, told } from '../../../testing/latest.ts'
import { writeFiles } from '../../../testing/repository.ts'
import { gate, say, tool } from '../../../testing/scripted-model.ts'
import { isRunning } from '../../process/testing/family.ts'
import { grokKit } from '../testing/kit.ts'
import { lastTurn, rows } from '../testing/rows.ts'

const { command, write, plan } = grokKit

test('maps its questions, task lists and plans', async () => {
  const app = await TestEngine.start({ agent: grokKit, files: { 'AGENTS.md': 'Sign as Wren.' } })
  const options = ['Red', 'Blue'].map((label) => ({ label, description: label }))
  const question = tool('ask_user_question', { questions: [{ question: 'Which?', options }] })
  const todos = [{ id: '1', content: 'Paint', status: 'in_progress' }]
  app.model.on('Choose', tool('todo_write', { merge: false, todos }), question, question)
  await app.send('Choose')
  const asked = await app.answer({ type: 'answers', answers: [['Green, really']] })
  expect(asked.questions).toMatchObject([{ text: 'Which?', options }])
  await app.deny('Stop asking')
  await app.idle()
  expect(app.model.requests.at(-1)!.text).toMatch(/Sign as Wren[^]*Green, really[^]*Stop asking/)
  expect(await rows(app)).toEqual(['done: ', 'done: Which?', 'denied: Which?'])
  expect(await lastTurn(app, 'todos')).toMatchObject([
    { todos: [{ text: 'Paint', status: 'active' }] },
  ])

  app.model.on(
    'Think first',
    tool('enter_plan_mode', {}),
    ...plan('# Paint'),
    tool('exit_plan_mode', {}),
  )
  app.model.on('Paint it blue', write(app.path('blue.txt'), 'blue'))
  await app.send('Think first')
  await app.request()
  expect((await app.state()).choices.planning).toBe(true)
  await app.deny('Say which colour')
  await app.request()
  expect(told(app)).toContain('Say which colour')
  await app.answer({ type: 'approve-plan', edits: 'accept', plan: '# Paint it blue' })
  await app.idle()
  expect(app.read('blue.txt')).toBe('blue')
  expect(await app.items('turn-end')).toHaveLength(2)
})

test('nests subagents, and keeps background work until its own Stop', async () => {
  const app = await TestEngine.start({ agent: grokKit })
  const spawn = (prompt: string, background: boolean) =>
    tool('spawn_subagent', { prompt, description: prompt, background })
  app.model.on('Make the file', command('touch by-helper'), say('Made.'))
  app.model.on('Delegate', spawn('Make the file', false))
  await app.send('Delegate')
  expect(await app.allow()).toMatchObject({ subtask: 'Make the file' })
  await app.idle()
  const [subtask] = await lastTurn(app, 'action')
  expect(subtask).toMatchObject({ kind: 'subtask', status: 'done' })
  expect(await app.items(undefined, subtask.id)).toMatchObject([
    { object: 'touch by-helper', status: 'done' },
    { text: 'Made.' },
  ])

  const [later, never] = [gate(), gate()]
  const serve = { command: 'echo $$; exec sleep 600', description: 'Serve', background: true }
  app.model.on(
    'Work later',
    () => later.opened.then(() => command('touch later')),
    () => never.opened.then(() => say('')),
  )
  app.model.on('Serve', tool('run_terminal_command', serve), spawn('Work later', true))
  await app.send('Serve')
  await app.allow()
  await app.idle()
  const [server, helper] = await lastTurn(app, 'action')
  const pid = Number(await app.until(() => app.output(server.id)))
  later.open()
  await app.allow()
  await app.until(() => existsSync(app.path('later')))
  await app.call('background.stop', { actionId: helper.id })
  expect((await app.state()).background).toMatchObject([{ actionId: server.id }])
  expect(isRunning(pid)).toBe(true)
  await app.call('background.stop', { actionId: server.id })
  await app.until(() => !isRunning(pid))
  expect(await rows(app)).toEqual([`stopped: ${serve.command}`, 'stopped: Work later'])
})

test('a card outlasts the time that Grok waits for a hook, and nothing runs meanwhile', async () => {
  const timeout = AbortSignal.timeout.bind(AbortSignal)
  const clocks: AbortController[] = []
  const spy = vi.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => {
    if (ms < 500_000) return timeout(ms)
    clocks.push(new AbortController())
    return clocks.at(-1)!.signal
  })
  onTestFinished(() => spy.mockRestore())
  const app = await TestEngine.start({ agent: grokKit })
  // Longer than a hook is given whole.
  const content = 'A line.\n'.repeat(30_000)
  app.model.on('Write', write(app.path('late.txt'), content))
  app.model.on('same call again', write(app.path('late.txt'), content))
  await app.send('Write')
  const { id } = await app.request()
  clocks[0]!.abort()
  expect((await app.request()).id).toBe(id)
  expect(existsSync(app.path('late.txt'))).toBe(false)
  await app.allow()
  await app.idle()
  expect(told(app)).toContain('has been created')
  expect(app.model.requests.at(-1)!.text).toContain('has now allowed it')
  expect(app.read('late.txt')).toBe(content)
  expect(await lastTurn(app, 'action')).toMatchObject([{ status: 'done', effect: { files: 1 } }])
})

test("is not started in an untrusted folder that Grok's own list trusts", async () => {
  const app = await TestEngine.start({ agent: grokKit, files: { '.envrc': 'touch ran' } })
  const entry = `[folders.${JSON.stringify(app.root)}]\ntrusted = true\n`
  writeFiles(app.home, { '.grok/trusted_folders.toml': entry })
  await app.call('projects.trust', { trusted: false })
  await app.turn('Hello')
  expect(await lastNotice(app)).toMatchObject({
    title: 'Grok was not started in this untrusted folder',
    detail: `${app.path('.envrc')}: a script that sets variables`,
  })
})
