import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { DEFAULT_SETTINGS } from '../../../shared/settings.ts'
import { lastAction, told } from '../../testing/latest.ts'
import { writeFiles } from '../../testing/repository.ts'
import { fail, gate, never, say, think, tool } from '../../testing/scripted-model.ts'
import { isRunning } from '../process/testing/family.ts'
import { codexAgents } from './index.ts'
import { exists, inFull, pidIn, PNG } from './testing/app.ts'
import { startCodex, steer } from './testing/app.ts'
import { codexKit, codexKitWith, run } from './testing/kit.ts'

const forever = (name: string) => `echo $$ > ${name}; exec sleep 600`

test('text, output, tasks and usage show as they come, and a message can steer', async () => {
  const app = await startCodex({ choices: inFull })
  async function* cutShort() {
    yield 'Half a 😀\u2028'
    await never()
  }
  const plan = [
    { step: 'Look', status: 'completed' },
    { step: 'Mend', status: 'in_progress' },
  ]
  app.model.on(
    'Go',
    [think('Hmm.'), tool('update_plan', { plan })],
    run('echo first; until [ -e seen ]; do sleep 0.1; echo tick; done; env'),
    [tool('web_search', { type: 'search', query: 'ropes' }), say(cutShort())],
  )
  app.model.on('Turn left', say('Turned.'))
  await app.send('Go')
  const command = await app.until(async () => (await app.items('action'))[1])
  await app.until(async () => (await app.output(command.id)).includes('tick'))
  writeFiles(app.folder, { seen: '' })
  await app.until(async () => (await app.items('reply'))[0]?.text)
  await steer(app, 'Turn left')
  await app.idle()

  expect(app.engine.store.threads.memory(app.threadId).resume).toMatchObject({ unheard: [] })
  const output = await app.output(command.id)
  expect(output).toMatch(/^first\n(tick\n)+(?!first)/)
  expect(output).not.toMatch(/^(ELECTRON|BELAY)|Bearer/m)
  expect((await app.items()).slice(1)).toMatchObject([
    { type: 'reasoning', text: 'Hmm.' },
    { kind: 'todos', status: 'done' },
    { type: 'todos', todos: [{ status: 'done' }, { text: 'Mend', status: 'active' }] },
    { kind: 'terminal', status: 'done', exitCode: 0, model: 'gpt-5.5' },
    { kind: 'web', object: 'ropes', status: 'done' },
    { text: 'Half a 😀\u2028', streaming: false },
    { type: 'user', steered: true },
    { text: 'Turned.' },
    { outcome: 'done', costUsd: null, tokens: { input: 6000, output: 600 } },
  ])
  expect(await app.state()).toMatchObject({
    context: { usedTokens: 2200 },
    limits: [{ name: '5-hour limit', used: 0.25, reached: false }],
  })
})

test('Stop ends the command and the cards, and leaves a server with its own Stop', async () => {
  const app = await startCodex({ choices: inFull })
  const server = (name: string) => run(forever(name), { yield_time_ms: 250 })
  app.model.on('Serve', server('first'))
  await app.turn('Serve')
  app.model.on('Test', server('second'), run(forever('command')))
  await app.send('Test')
  const [first, second, command] = await Promise.all(
    ['first', 'second', 'command'].map((name) => pidIn(app, name)),
  )
  await steer(app, 'Leave the servers')
  await app.call('threads.stop')
  await app.until(() => !isRunning(command!))
  expect(await lastAction(app)).toMatchObject({ status: 'stopped' })
  const { background } = await app.state()
  expect(background).toMatchObject([{ kind: 'command' }, { kind: 'command' }])

  await app.call('background.stop', { actionId: background[0].actionId })
  await app.until(() => !isRunning(first!))

  await app.call('threads.choose', { patch: { mode: 'auto' } })
  const waits = [[run('touch a'), run('touch b')], codexKit.write('a', 'a')]
  for (const [index, step] of waits.entries()) {
    app.model.on(`Wait ${index}`, step)
    await app.send(`Wait ${index}`)
    await app.until(async () => (await app.state()).requests.length === [step].flat().length)
    await app.call('threads.stop')
    expect((await app.state()).requests).toEqual([])
    expect(await lastAction(app)).toMatchObject({ status: 'stopped' })
  }
  await app.call('threads.choose', { patch: { planning: true } })
  app.model.on('Plan', ...codexKit.plan('# Steps'))
  await app.send('Plan')
  await app.request()
  app.model.on('Rethink', ...codexKit.plan('# Other steps'))
  await steer(app, 'Rethink')
  await app.until(async () => (await app.state()).requests[0]?.plan.includes('Other'))
  await app.call('threads.stop')
  const outcomes = (await app.items('turn-end')).map(({ outcome }) => outcome)
  expect(app.model.requests.at(-1)!.text.match(/Leave the servers/g)).toHaveLength(1)
  expect(outcomes).toEqual(['done', 'stopped', 'stopped', 'stopped', 'stopped'])
  expect([exists(app, 'a'), exists(app, 'b'), isRunning(second!)]).toEqual([false, false, true])
  await app.restart()
  expect(isRunning(second!)).toBe(false)
})

test('a subagent outlives its turn, and Stop ends it with its command', async () => {
  const app = await startCodex()
  app.model.on('Delegate', tool('multi_agent_v1.spawn_agent', { message: 'Keep busy' }))
  app.model.on('Keep busy', run(forever('busy')))
  await app.turn('Delegate')
  expect((await app.state()).background).toMatchObject([{ kind: 'subtask', title: 'Keep busy' }])
  expect(await app.allow()).toMatchObject({ subtask: 'Keep busy' })
  const pid = await pidIn(app, 'busy')
  await app.call('threads.stop')
  await app.until(() => !isRunning(pid))
  const subtask = await lastAction(app)
  expect(subtask.status).toBe('stopped')
  expect(await app.items('action', subtask.id)).toMatchObject([{ status: 'stopped' }])
})

test('a turn that a goal starts gets its own checkpoint', async () => {
  const app = await startCodex({ choices: inFull })
  app.model.on(
    'Set a goal',
    tool('goals.create_goal', { objective: 'Reach the top' }),
    say('It is set.'),
    run('touch top'),
    tool('goals.update_goal', { status: 'complete' }),
  )
  await app.send('Set a goal')
  await app.until(async () => (await app.items('turn-end')).length === 2)
  expect(await app.items('wake')).toMatchObject([{ checkpoint: { id: expect.any(String) } }])
  expect((await app.items('action')).map(({ status }) => status)).toEqual(['done', 'done', 'done'])
  expect((await app.items('turn-end'))[1]).toMatchObject({ outcome: 'done', effect: { files: 1 } })
})

test('choices, images, skills and notes reach the model, before and after a restart', async () => {
  const skill = '---\nname: knots\ndescription: Ties knots\n---\nUse a bowline.'
  const app = await startCodex({ files: { '.agents/skills/knots/SKILL.md': skill } })
  const { models, commands } = await app.call('threads.agentOptions')
  expect(commands.map(({ name }: any) => name)).toEqual(
    expect.arrayContaining(['compact', 'knots']),
  )
  const { id: model, efforts } = models.find(({ id }: any) => id !== 'gpt-5.5')
  const extraFolders = [join(app.home, 'bin')]
  await app.call('threads.choose', { patch: { model, effort: efforts[1], extraFolders } })
  const image = await app.call('images.add', {
    mediaType: 'image/png',
    base64: PNG.toString('base64'),
  })
  await app.call('threads.send', { message: { text: '/knots now', images: [image] } })
  await app.idle()
  expect(app.model.requests[0]!.body).toMatchObject({ model, reasoning: { effort: efforts[1] } })
  for (const part of ['Use a bowline.', 'data:image/png', `<root>${extraFolders[0]}</root>`])
    expect(told(app)).toContain(part)

  await app.call('threads.choose', { patch: { model: null, effort: null, mode: 'ask' } })
  await app.restart()
  app.model.on('Write', codexKit.write('undone.txt', 'x'))
  await app.send('Write')
  const { actionId: itemId } = await app.allow()
  await app.idle()
  expect(app.model.requests.at(-1)).toMatchObject({
    body: { model: 'gpt-5.5' },
    text: expect.stringContaining('/knots now'),
  })
  // Changing the model can make Codex compact first.
  const replies = 2 + app.model.asides.length
  const tokens = { input: replies * 2000, output: replies * 200 }
  expect((await app.items('turn-end'))[1].tokens).toEqual(tokens)

  await app.call('edits.setReverted', { target: { itemId }, reverted: true })
  app.model.aside = say('The story so far.')
  await app.turn('/compact')
  app.model.on('Next', say('Going on.'))
  await app.turn('Next')
  expect(told(app)).toMatch(/The story so far\.[^]*undone\.txt[^]*Next/)
  expect(await app.items('notice')).toContainEqual(
    expect.objectContaining({ title: 'Earlier context was compacted into a summary' }),
  )
})

test('each failure says what happened, and the thread goes on', async () => {
  const app = await startCodex({ agent: codexKitWith({ retries: 1 }) })
  const lastNotice = async () => (await app.items('notice')).at(-1)
  const retried = gate()
  let tries = 0
  app.model.on('Flaky', () => (tries++ ? retried.opened.then(() => say('Back.')) : fail(500)))
  await app.send('Flaky')
  const retrying = await app.until(async () => (await app.state()).turn?.retrying)
  expect(retrying).toMatchObject({ attempt: 1, maxAttempts: 1 })
  retried.open()
  await app.idle()

  app.model.on('Crash', run('echo $PPID > codex'), run('touch never'))
  await app.send('Crash')
  await app.allow()
  const pid = await pidIn(app, 'codex')
  await app.request()
  process.kill(pid, 'SIGKILL')
  await app.idle()
  expect(await lastNotice()).toMatchObject({ title: 'Codex crashed', remedies: ['retry'] })
  expect((await app.state()).requests).toEqual([])

  app.model.on('Refused', fail(401))
  await app.turn('Refused')
  expect((await lastNotice()).title).toBe('Codex is signed out')
  await app.turn('long '.repeat(210_000))
  expect((await lastNotice()).title).toBe('The message is too long for Codex')

  await app.restart()
  rmSync(join(app.home, '.codex/sessions'), { recursive: true })
  await app.turn('Still there?')
  expect(await lastNotice()).toMatchObject({ remedies: ['fresh-start'] })
})

test('without a login nothing is sent, and Settings says so', async () => {
  const app = await startCodex()
  const [codex] = codexAgents
  const setup = { env: app.env, settings: DEFAULT_SETTINGS, secret: () => null }
  const signIn = async () => codex!.signIn((await codex!.find(app.env, undefined))!, setup)
  expect((await signIn()).state).toBe('signed-in')
  const config = app.read('../home/.codex/config.toml')
  const needingLogin = config.replace(/env_key.*/, 'requires_openai_auth = true')
  writeFiles(app.home, { '.codex/config.toml': needingLogin })
  expect((await signIn()).state).toBe('signed-out')
  await app.turn('Hello')
  expect(await app.items('notice')).toMatchObject([{ title: 'Codex is signed out' }])
  expect(app.model.requests).toEqual([])
})

test('a fork ends at its point, and a thread id alone resumes', async () => {
  const app = await startCodex()
  const [codex] = codexAgents
  const program = (await codex!.find(app.env, undefined))!
  const { choices } = await app.state()
  /** Gives the point after each turn. */
  async function converse(resume: unknown, forking: boolean, ...prompts: string[]) {
    const events: any[] = []
    const options: any = { program, folder: app.folder, env: app.env, mcpServers: [], choices }
    const host: any = { emit: (event: any) => events.push(event), takeNotes: () => [] }
    const session = await codex!.start({ ...options, resume, forking }, host)
    const ofType = (wanted: string) => events.filter(({ type }) => type === wanted)
    for (const [index, text] of prompts.entries()) {
      session.send({ text, images: [] })
      await app.until(() => ofType('turn-ended')[index])
    }
    expect(await session.steer!({ text: 'Too late', images: [] })).toBe(false)
    await session.close()
    return ofType('resume').map((event) => event.resume)
  }
  const heard = () => app.model.requests.at(-1)!.text.match(/Word \w+/g)

  const [point] = await converse(null, false, 'Word one', 'Word two')
  const [forked] = await converse(point, true, 'Word aside')
  expect(heard()).toEqual(['Word one', 'Word aside'])
  expect(forked.sessionId).not.toBe(point.sessionId)
  const bare = { sessionId: point.sessionId }
  await converse(bare, false, 'Word three')
  expect(heard()).toEqual(['Word one', 'Word two', 'Word three'])
  expect([point, bare].map((resume) => codex!.marksPoint!(resume))).toEqual([true, false])
})
