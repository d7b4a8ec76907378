import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { TestEngine } from '../testing/engine.ts'
import { PIXEL } from '../testing/pixel.ts'
import { bash, gate, say, think, tool } from '../testing/scripted-model.ts'

const FULL = { choices: { mode: 'full' } } as const
const waitFor = (file: string) => `until [ -e ${file} ]; do sleep 0.05; done`
const texts = async (app: TestEngine, type: string) =>
  (await app.items(type)).map((item) => item.text)

test('text streams in order, intact, and find sees it before it is complete', async () => {
  const app = await TestEngine.start()
  const rest = gate()
  const reply = async function* () {
    yield* ['A needle\u2028and \ud83e', '\uddd7 ']
    await rest.opened
    yield 'the end'
  }
  app.model.on('Talk', [think('Hmm.'), say(reply())])
  await app.send('Talk')
  await app.until(async () => (await texts(app, 'reply'))[0] === 'A needle\u2028and 🧗 ')
  expect(await app.call('items.find', { query: 'NEEDLE' })).toMatchObject([{ count: 1 }])
  rest.open()
  await app.idle()
  expect(await app.items()).toMatchObject([
    { type: 'user', text: 'Talk', checkpoint: { id: expect.any(String) } },
    { type: 'reasoning', text: 'Hmm.', streaming: false },
    { type: 'reply', text: 'A needle\u2028and 🧗 the end', streaming: false },
    { type: 'turn-end', outcome: 'done' },
  ])
})

test('each turn has its own cost, also after a restart and after /clear', async () => {
  const app = await TestEngine.start()
  await app.turn('One')
  await app.turn('Two')
  await app.restart()
  await app.turn('Three')
  expect(app.model.requests.at(-1)!.text).toMatch(/One.*Two.*Three/s)
  await app.turn('/clear')
  await app.restart()
  await app.turn('Four')
  expect(app.model.requests.at(-1)!.text).not.toContain('Three')

  const costs = (await app.items('turn-end')).map(({ costUsd }) => costUsd)
  const each = expect.closeTo(costs[0], 6)
  expect(costs[0]).toBeGreaterThan(0)
  expect(costs).toEqual([each, each, each, null, each])
  expect((await app.summary()).costUsd).toBeCloseTo(costs[0] * 4, 6)
  // It is measured after the turn has ended.
  const usedTokens = async () => (await app.state()).context?.usedTokens
  await expect.poll(usedTokens).toBeGreaterThanOrEqual(20_000)
})

test("the agent gets the person's instructions, and the chosen model, effort, folders and images", async () => {
  const app = await TestEngine.start({
    files: { 'CLAUDE.md': 'Project rule: tabs.' },
    homeFiles: { '.claude/CLAUDE.md': 'Personal rule: be brief.' },
  })
  await app.turn('Hello')
  expect(app.model.requests[0]!.text).toMatch(/be brief.*tabs/s)
  const { models, commands } = await app.call('threads.agentOptions')
  expect(commands.map(({ name }: any) => name)).toContain('compact')
  expect(models.find(({ id }: any) => id === 'sonnet').efforts).toContain('low')

  const extra = join(app.root, 'extra')
  mkdirSync(extra)
  writeFileSync(join(extra, 'notes'), 'from elsewhere')
  await app.call('threads.choose', {
    patch: { model: 'sonnet', effort: 'low', extraFolders: [extra] },
  })
  const image = await app.call('images.add', { mediaType: 'image/png', base64: PIXEL })
  app.model.on('Look', tool('Read', { file_path: join(extra, 'notes') }))
  await app.call('threads.send', { message: { text: 'Look', images: [image] } })
  await app.idle()
  const { body, text } = app.model.requests.at(-1)!
  expect(body).toMatchObject({ output_config: { effort: 'low' } })
  expect(body.model).toContain('sonnet')
  expect(text).toContain(PIXEL)
  expect(text).toContain('from elsewhere')

  const next = await app.call('threads.create')
  const { state } = await app.call('threads.open', { threadId: next.id })
  expect(state.choices).toMatchObject({ model: 'sonnet', effort: 'low', extraFolders: [extra] })
})

test('messages queue during a turn; a stop holds them, and "send now" goes first', async () => {
  const app = await TestEngine.start()
  app.model.on('Slow', () => new Promise(() => undefined))
  await app.send('Slow')
  for (const text of ['second', 'third', 'fourth']) await app.send(text)
  await app.until(() => app.model.requests.length === 1)
  const [second, third, fourth] = (await app.state()).queue
  await app.call('queue.edit', { messageId: second.id, text: 'edited' })
  await app.call('queue.remove', { messageId: third.id })
  await app.call('threads.stop')
  await app.restart()
  expect(await app.state()).toMatchObject({ turn: null, queuePaused: true, queue: { length: 2 } })

  app.model.on('typed', say('Fine.'))
  await app.turn('typed')
  expect((await app.state()).queue).toHaveLength(2)
  await app.call('queue.sendNow', { messageId: fourth.id })
  await app.until(async () => (await app.items('turn-end')).length === 4)
  expect(await texts(app, 'user')).toEqual(['Slow', 'typed', 'fourth', 'edited'])
})

test('Stop works at any moment, and the thread goes on', async () => {
  const app = await TestEngine.start()
  app.model.on('Slow', () => new Promise(() => undefined))
  for (const phase of [null, 'starting', 'working']) {
    await app.send('Slow')
    if (phase)
      await app.until(async () => ['working', phase].includes((await app.state()).turn.phase))
    await app.call('threads.stop')
    expect((await app.state()).turn).toBeNull()
  }
  app.model.on('Now', say('Here.'))
  await app.turn('Now')
  const outcomes = (await app.items('turn-end')).map(({ outcome }) => outcome)
  expect(outcomes).toEqual(['stopped', 'stopped', 'stopped', 'done'])
  expect(await texts(app, 'reply')).toEqual(['Here.'])
})

test('output is live, keeps its colours, and is whole past what the model is given', async () => {
  const app = await TestEngine.start(FULL)
  const command = `printf '\\033[31mearly\\033[0m\\n'; ${waitFor('go')}; seq 100000; exit 3`
  app.model.on('Run', bash(command), bash('seq 100000'), bash('echo quick; exit 2'))
  await app.send('Run')
  const { id } = await app.until(async () => (await app.items('action'))[0])
  await app.until(async () => (await app.output(id)) === '\x1b[31mearly\x1b[0m\n')
  writeFileSync(app.path('go'), '')
  await app.idle()
  const [failed, long, quick] = await app.items('action')
  expect([failed.exitCode, long.exitCode, quick.exitCode]).toEqual([3, 0, 2])
  const numbers = Array.from({ length: 100_000 }, (_, index) => `${index + 1}\n`).join('')
  expect(await app.output(id)).toBe(`\x1b[31mearly\x1b[0m\n${numbers}`)
  expect(await app.output(long.id)).toBe(numbers)
  expect((await app.output(quick.id)).trim()).toBe('quick')
})

test('the task list is one card that follows the agent, also after a restart', async () => {
  const app = await TestEngine.start()
  const create = (subject: string) => tool('TaskCreate', { subject, description: subject })
  const update = (taskId: string, status: string) => tool('TaskUpdate', { taskId, status })
  app.model.on('List', create('Fix'), create('Test'), update('1', 'in_progress'))
  app.model.on('Finish', update('1', 'completed'), update('9', 'completed'))
  await app.turn('List')
  await app.restart()
  await app.turn('Finish')
  const cards = await app.items('todos')
  expect(cards.map(({ todos }) => todos.map(({ status }: any) => status))).toEqual([
    ['active', 'pending'],
    ['done', 'pending'],
  ])
  expect((await app.state()).latestTodosId).toBe(cards[1].id)
  const rows = (await app.items('action')).map(({ status, summary }) => summary ?? status)
  expect(rows).toEqual(['0 of 1 done', '0 of 2 done', '0 of 2 done', '1 of 2 done', 'error'])
})

test('a background subagent asks after its turn, and the turn it sets off has a checkpoint', async () => {
  const app = await TestEngine.start()
  const later = gate()
  app.model.on('Delegate', tool('Agent', { description: 'Side job', prompt: 'The side job' }))
  app.model.on('The side job', async () => (await later.opened, bash('touch side')))
  app.model.on('<task-notification>', say('It is back.'))
  await app.turn('Delegate')
  expect((await app.summary()).status).toBe('working')
  expect((await app.state()).background).toMatchObject([{ kind: 'subtask', title: 'Side job' }])

  later.open()
  await app.allow()
  await app.until(async () => (await app.items('turn-end')).length === 2)
  expect(existsSync(app.path('side'))).toBe(true)
  expect(await app.items('wake')).toMatchObject([{ checkpoint: { id: expect.any(String) } }])
  const [subtask] = await app.items('action')
  expect(subtask).toMatchObject({ status: 'done', background: true, childCount: 2 })
  expect(await app.items('action', subtask.id)).toMatchObject([{ effect: { files: 1 } }])
  expect((await app.summary()).status).toBe('idle')
})

test('Stop ends a background subagent, and the agent stays stopped', async () => {
  const app = await TestEngine.start()
  app.model.on('Delegate', tool('Agent', { description: 'Side job', prompt: 'The side job' }))
  app.model.on('The side job', bash('touch side'))
  await app.turn('Delegate')
  await app.request()
  await app.call('threads.stop')
  await app.until(() => app.engine.store.threads.memory(app.threadId).notes.length > 0)
  await app.turn('Hello')
  expect(app.model.requests.at(-1)!.latest).toContain('Side job')
  const rows = (await app.items()).map(({ type }) => type).join(' ')
  expect(rows).toBe('user action reply turn-end user reply turn-end')
  expect(await app.items('action')).toMatchObject([{ status: 'stopped' }])
})

test('a background command is listed until it ends, with its exit code', async () => {
  const app = await TestEngine.start(FULL)
  app.model.on('Serve', bash(`echo up; ${waitFor('go')}; exit 4`, { run_in_background: true }))
  await app.turn('Serve')
  const [{ actionId }] = (await app.state()).background
  await app.until(async () => (await app.output(actionId)) === 'up\n')
  expect((await app.summary()).status).toBe('idle')
  writeFileSync(app.path('go'), '')
  await app.until(async () => (await app.state()).background.length === 0)
  expect(await app.items('action')).toMatchObject([{ status: 'error', exitCode: 4 }])
})

test("a monitor's output and exit code are its own", async () => {
  const app = await TestEngine.start(FULL)
  const command = `${waitFor('go')}; echo event; ${waitFor('end')}; exit 3`
  const monitor = tool('Monitor', { description: 'Watch', timeout_ms: 600_000, command })
  app.model.on('Watch it', monitor, bash('touch go; echo plain'))
  app.model.on('<task-notification>', say('Seen.'))
  await app.send('Watch it')
  const [watching, plain] = await app.until(async () => {
    const actions = await app.items('action')
    return actions[1]?.status === 'done' ? actions : null
  })
  await app.until(async () => (await app.output(watching.id)) === 'event\n')
  writeFileSync(app.path('end'), '')
  await app.until(async () => (await app.state()).background.length === 0)
  expect((await app.items('action'))[0]).toMatchObject({ status: 'error', exitCode: 3 })
  expect((await app.output(plain.id)).trim()).toBe('plain')
})

test('a reply that breaks off is marked, and what follows it is apart', async () => {
  const app = await TestEngine.start()
  const broken = async function* () {
    yield 'Half a'
    await app.until(async () => (await texts(app, 'reply')).length > 0)
    throw new Error('The connection drops here.')
  }
  let tries = 0
  app.model.on('Talk', () => say(tries++ ? 'All of it' : broken()))
  await app.turn('Talk')
  expect((await app.items()).slice(1, -1)).toMatchObject([
    { text: 'Half a', streaming: false },
    { type: 'notice', title: expect.stringContaining('broke off') },
    { text: 'All of it' },
  ])
})

test('bad input is refused with its cause', async () => {
  const app = await TestEngine.start({ files: { file: '' } })
  const fails = (name: any, input: object, cause: string) =>
    expect(app.call(name, input)).rejects.toThrow(cause)
  await fails('constructor', {}, 'no call named "constructor"')
  await fails('threads.choose', { patch: { mode: 'yolo' } }, 'patch.mode')
  await fails('threads.send', { message: { text: ' \n', images: [] } }, 'empty')
  await fails('threads.open', { threadId: 'gone' }, 'no longer exists')
  await fails('projects.open', { folder: app.path('missing') }, 'no such folder')
  await fails('projects.open', { folder: app.path('file') }, 'not a folder')
  await fails('threads.retry', { fresh: false }, 'no failed turn')
})
