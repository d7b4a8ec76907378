import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import OpenAI from 'openai'
import { expect, onTestFinished, test } from 'vitest'
import { builtinKit } from '../../../agents/builtin/testing/kit.ts'
import { TestEngine } from '../../../testing/engine.ts'
import { PIXEL } from '../../../testing/pixel.ts'
import { fail, gate, proposePlan, say, tool } from '../../../testing/scripted-model.ts'
import { makeKey, serve } from '../../../testing/server.ts'
import { WAITS } from './replies.ts'

const kit = builtinKit('anthropic')
const user = (content: any) => ({ role: 'user', content }) as const
const ask = (text: string, more = {}): any => ({
  model: 'builtin',
  messages: [user(text)],
  ...more,
})

async function open(setup: object = { agent: kit }) {
  const app = await TestEngine.start(setup)
  const baseURL = `${await serve(app, 'gateway')}/v1`
  const clientFor = (apiKey: string, defaultHeaders = {}) =>
    new OpenAI({ baseURL, apiKey, defaultHeaders })
  const key = await makeKey(app, 'Script', 'full')
  const runs = () => app.engine.store.threads.list().filter(({ startedBy }) => startedBy)
  return { app, key, runs, clientFor, client: clientFor(key.secret) }
}

test('only a full key for the project gets anything, and what cannot be done is refused', async () => {
  const { app, runs, client, clientFor } = await open()
  const folder = join(app.root, 'bücher')
  mkdirSync(folder)
  const other = await app.call('projects.open', { folder })
  const revoked = await makeKey(app, 'Gone', 'full')
  await app.call('keys.revoke', { keyId: revoked.id })
  const stranger = (await makeKey(app, 'Stranger', 'full', other.id)).secret
  const outsiders = [
    [clientFor('none', { authorization: null }), 401],
    [clientFor(revoked.secret), 401],
    [clientFor((await makeKey(app, 'Reader', 'read')).secret), 403],
    [clientFor((await makeKey(app, 'Editor', 'edit')).secret), 403],
    [clientFor(stranger, { 'X-Belay-Project': app.projectId }), 403],
    [clientFor(stranger, { 'X-Belay-Project': app.folder }), 403],
  ] as const
  for (const [{ models, chat }, status] of outsiders) {
    for (const request of [
      () => models.list(),
      () => models.retrieve('builtin'),
      () => chat.completions.create(ask('Hi')),
      () => chat.completions.create(ask('Hi', { stream: true })),
    ]) {
      await expect(request()).rejects.toMatchObject({ status })
    }
  }

  const ids = (await client.models.list()).data.map(({ id }) => id)
  expect(ids).toContain('builtin')
  expect((await client.models.retrieve('builtin/a/b')).id).toBe('builtin/a/b')
  const image = (url: string) => ({ messages: [user([{ type: 'image_url', image_url: { url } }])] })
  for (const [more, status, why] of [
    [{ model: 'gpt-4o' }, 404, 'no agent called "gpt-4o"'],
    [{ tools: [{ type: 'function', function: { name: 'f' } }] }, 400, 'tools: The agent uses'],
    [{ n: 2 }, 400, 'n: A run has one answer'],
    [{ response_format: { type: 'json_object' } }, 400, "can't be enforced"],
    [image(`${app.model.url}/a.png`), 400, 'messages[0].content[0].image_url.url: Belay fetches'],
    [image('data:image/png;base64,'), 400, 'not base64'],
    [{ messages: [] }, 400, 'must be from the user'],
    [{ messages: [user(' ')] }, 400, 'is empty'],
  ] as const) {
    const refused = { status, message: expect.stringContaining(why) }
    await expect(client.chat.completions.create(ask('Hi', more))).rejects.toMatchObject(refused)
  }
  const projectIds = [app.projectId, other.id]
  const both = (await app.call('keys.create', { name: 'Both', access: 'full', projectIds })).secret
  await expect(clientFor(both).chat.completions.create(ask('Hi'))).rejects.toThrow(
    'X-Belay-Project',
  )
  expect([runs(), app.model.requests]).toEqual([[], []])

  await clientFor(both, { 'X-Belay-Project': 'b%C3%BCcher' }).chat.completions.create(ask('Hi'))
  expect(runs()).toMatchObject([{ projectId: other.id, startedBy: { name: 'Both' } }])
})

test('a conversation goes on in its thread for its own key, and is retold for another', async () => {
  const { app, runs, client, clientFor } = await open()
  app.model.on('Describe', say('A dot.'))
  const picture = { type: 'image_url', image_url: { url: `data:image/png;base64,${PIXEL}` } }
  const model = 'builtin/claude-haiku-4-5'
  const messages: any[] = [
    { role: 'system', content: 'Be terse.' },
    user([{ type: 'text', text: 'Describe' }, picture]),
  ]
  const first = await client.chat.completions.create({ model, messages, temperature: 0 })
  expect(first).toMatchObject({
    choices: [{ message: { role: 'assistant', content: 'A dot.' }, finish_reason: 'stop' }],
    usage: { prompt_tokens: 20_000, completion_tokens: 200, total_tokens: 20_200 },
  })
  const told = () => app.model.requests.at(-1)!
  expect(told().body.model).toBe('claude-haiku-4-5')
  for (const part of ['Be terse.', PIXEL]) expect(told().latest).toContain(part)

  messages.push(first.choices[0]!.message, user('Its colour?'))
  const stranger = clientFor((await makeKey(app, 'Other', 'full')).secret)
  await stranger.chat.completions.create({ model, messages })
  for (const part of ['Be terse.', PIXEL, 'A dot.']) expect(told().latest).toContain(part)
  await client.chat.completions.create({ model, messages })
  expect(told().text).toContain('A dot.')
  expect(told().latest).not.toMatch(/A dot|terse/)
  expect(runs().map(({ title }) => title)).toEqual(['Describe', 'Its colour?'])
})

test('a failure is not rerun, a long run is kept alive, and a hang-up or a revoked key stops it', async () => {
  const { app, key, runs, client } = await open()
  const { completions } = client.chat
  app.model.on('Break', fail(400))
  await expect(completions.create(ask('Break'))).rejects.toMatchObject({
    status: 424,
    code: 'run_failed',
  })
  const broken = completions.stream(ask('Break')).finalContent()
  await expect(broken).rejects.toMatchObject({ code: 'run_failed' })
  expect(runs()).toHaveLength(2)

  const usual = { ...WAITS }
  onTestFinished(() => void Object.assign(WAITS, usual))
  Object.assign(WAITS, { keepAliveMs: 5, headersMs: 5 })
  const slow = gate()
  app.model.on('Slow', () => slow.opened.then(() => say('At last.')))
  const response = await completions.create(ask('Slow')).asResponse()
  slow.open()
  expect((await response.json()).choices[0].message.content).toBe('At last.')

  app.model.on('Hang', () => gate().opened.then(() => say('Never.')))
  for (const end of ['hang up', 'switch off', 'revoke']) {
    const offer = (...services: string[]) => app.call('remote.configure', { patch: { services } })
    await offer('gateway')
    const asked = app.model.requests.length
    const hanging = await completions.create(ask('Hang', { stream: true })).asResponse()
    app.threadId = hanging.headers.get('x-belay-thread-id')!
    const reader = hanging.body!.pipeThrough(new TextDecoderStream()).getReader()
    while (!(await reader.read()).value!.includes(': working\n\n'));
    await app.until(() => app.model.requests.length > asked)
    await offer('gateway', 'mcp')
    expect((await app.summary()).status).not.toBe('idle')
    // As the client sends it after a timeout or a lost connection.
    const headers = { 'x-stainless-retry-count': '1' }
    await expect(completions.create(ask('Hang'), { headers })).rejects.toThrow('not run again')
    if (end === 'hang up') await reader.cancel()
    else if (end === 'switch off') await offer('mcp')
    else await app.call('keys.revoke', { keyId: key.id })
    await app.idle()
    expect(await app.items('turn-end')).toMatchObject([{ outcome: 'stopped' }])
  }
})

test('Claude Code streams its work in an untrusted folder, and stays in Full mode after its plan', async () => {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hooked' }] }] }
  const { app, client } = await open({
    files: { '.claude/settings.json': JSON.stringify({ hooks }) },
  })
  const heard = gate()
  app.model.on(
    'Build',
    [say('Planning.'), tool('EnterPlanMode', {})],
    ...proposePlan('# The plan'),
    () => heard.opened.then(() => tool('Bash', { command: 'echo 1 > made' })),
    say(['Built ', 'it.']),
  )
  const { agentId } = await app.summary()
  const stream_options = { include_usage: true }
  const stream = client.chat.completions.stream(ask('Build', { model: agentId, stream_options }))
  const { choices, usage } = await stream.on('content', heard.open).finalChatCompletion()
  expect(choices[0]!.message.content).toBe('Planning.\n\nBuilt it.')
  expect(usage!.completion_tokens).toBe(1000)
  expect(app.read('made')).toBe('1\n')
  expect(() => app.read('hooked')).toThrow('ENOENT')
})
