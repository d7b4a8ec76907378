import { expect, test } from 'vitest'
import { lastNotice } from '../../testing/latest.ts'
import { lastTurn, rows } from './testing/rows.ts'
import { rpcError, ScriptedPeer } from './testing/scripted-peer.ts'

const text = (text: string) => ({ content: [{ type: 'content', content: { type: 'text', text } }] })

test('runs any command, whatever order and rubbish its messages come in', async () => {
  const http = {
    type: 'http',
    name: 'web',
    enabled: true,
    url: 'http://127.0.0.1:1/',
    headers: {},
  } as const
  const { peer, app } = await ScriptedPeer.start('custom-own', { settings: { mcpServers: [http] } })
  const heard: unknown[] = []
  peer.turns.push(async () => {
    for (const line of ['Loading…', '{"half":', '42']) peer.write(line)
    peer.update('not_in_the_protocol', {})
    peer.update('tool_call', { title: 7 })
    heard.push((await peer.request('own/method', {})).error.code)
    heard.push((await peer.request('fs/write_text_file', { path: 7 })).error.code)

    peer.update('tool_call_update', {
      toolCallId: 'a',
      kind: 'execute',
      rawInput: { command: 'make' },
    })
    for (const snapshot of ['1\n', '1\n2\n', '1\n2\n']) {
      peer.update('tool_call_update', { toolCallId: 'a', status: 'in_progress', ...text(snapshot) })
    }
    peer.announce('a', 'execute', { status: 'pending' })
    peer.finish('a', text('1\n2\n3\n'))
    peer.finish('a')
    heard.push(await peer.ask({ toolCallId: 'b', kind: 'read', title: 'Reads who knows what' }))
    peer.finish('b')
    const always = [{ kind: 'allow_always', optionId: 'yes', name: 'Yes' }]
    heard.push(await peer.ask({ toolCallId: 'c', title: 'For good' }, always))
    peer.update('usage_update', { used: 5, size: 10, cost: { amount: 3, currency: 'EUR' } })
  })
  await app.send('Go')
  expect(await app.allow()).toMatchObject({ title: 'Use Reads who knows what' })
  await app.idle()

  expect(peer.started.args).toEqual(['--a b', '$HOME'])
  expect(heard).toEqual([-32601, -32602, 'allow_once', 'cancelled'])
  const [make, ...others] = await lastTurn(app, 'action')
  expect(make).toMatchObject({ object: 'make', status: 'done', allowedBy: null })
  expect(await app.output(make.id)).toBe('1\n2\n3\n')
  expect(others).toMatchObject([{ status: 'done' }, { status: 'denied' }])
  expect(await lastTurn(app, 'turn-end')).toMatchObject([{ outcome: 'done', costUsd: null }])
  expect((await lastNotice(app)).title).toBe('The MCP server web was left out')
})

test('sets models, passes notes on, and leaves a slash command as it is', async () => {
  const { peer, app } = await ScriptedPeer.start('custom-own', { choices: { mode: 'full' } })
  const availableModels = ['small', 'large'].map((modelId) => ({ modelId, name: modelId }))
  peer.answers['session/new'] = () => {
    const availableCommands = [{ name: 'compact', description: 'Shorten', input: { hint: 'how' } }]
    peer.update('available_commands_update', { availableCommands })
    return { sessionId: 'one', models: { currentModelId: 'small', availableModels } }
  }
  peer.answers['session/set_model'] = ({ modelId }) => {
    if (modelId === 'gone') throw rpcError(-32602, 'No such model')
  }
  expect(await app.call('threads.agentOptions')).toMatchObject({
    models: [{ id: 'small' }, { id: 'large' }],
    commands: [{ name: 'compact', hint: 'how' }],
  })
  await app.call('threads.choose', { patch: { model: 'large' } })
  peer.turns.push(() =>
    peer.request('fs/write_text_file', { path: app.path('a.txt'), content: 'a' }),
  )
  await app.turn('Write')
  expect(await lastTurn(app, 'turn-end')).toMatchObject([{ outcome: 'done' }])
  const target = { itemId: (await app.items('action'))[0].id }
  await app.call('edits.setReverted', { target, reverted: true })
  await app.call('threads.choose', { patch: { model: null } })
  peer.turns.push(() => undefined)
  await app.turn('/compact now')
  await app.turn('Next')
  expect(peer.prompts().slice(1)).toEqual([
    '/compact now',
    expect.stringMatching(/a\.txt[^]*Next$/),
  ])
  expect(peer.all('session/set_model').map(({ modelId }) => modelId)).toEqual(['large', 'small'])
  expect(await app.items('notice')).toMatchObject([{ level: 'info' }])
  await app.call('threads.choose', { patch: { model: 'gone' } })
  await app.turn('Once more')
  expect((await lastNotice(app)).title).toBe('Own can\'t use the model "gone"')
})

test('says what went wrong, and goes on afterwards', async () => {
  const { peer, app } = await ScriptedPeer.start('custom-own')
  const working = { ...peer.answers }
  async function failsWith(answers: typeof peer.answers, title: string, detail?: RegExp) {
    Object.assign(peer.answers, working, answers)
    await app.turn('Try')
    expect((await lastTurn(app)).slice(-2)).toMatchObject([{ title }, { outcome: 'failed' }])
    if (detail) expect((await lastNotice(app)).detail).toMatch(detail)
  }
  const throws = (code: number, message: string) => () => Promise.reject(rpcError(code, message))
  const crashes = () => new Promise(peer.crash)

  await failsWith({ initialize: crashes }, 'Own could not start', /code 7[^]*Out of cheese/)
  await failsWith(
    { initialize: () => ({ protocolVersion: 9 }) },
    "This version of Own can't be used",
  )
  await failsWith({ 'session/new': throws(-32000, 'Who are you?') }, 'Own is signed out', /Who/)
  await failsWith(
    { 'session/prompt': () => ({ stopReason: 'end_turn' }) },
    'Own ended the turn without answering',
  )
  await failsWith({ 'session/prompt': throws(429, 'Slow down') }, 'Own is rate-limited')

  Object.assign(peer.answers, working)
  peer.turns.push(() =>
    peer.ask({ toolCallId: 'a', kind: 'execute', rawInput: { command: 'make' } }),
  )
  await app.send('Crash with a card up')
  await app.request()
  peer.crash()
  await app.idle()
  expect(await lastNotice(app)).toMatchObject({
    title: 'Own crashed',
    detail: expect.stringContaining('cheese'),
  })
  expect((await app.state()).requests).toEqual([])
  expect(await rows(app)).toEqual(['stopped: make'])

  await failsWith(
    { 'session/load': throws(-32002, 'Not found') },
    "Own's saved session can't be opened",
  )
  peer.turns.push(() => ({ stopReason: 'max_tokens' }))
  await app.call('threads.retry', { fresh: true })
  await app.idle()
  expect((await lastTurn(app)).slice(-2)).toMatchObject([
    { title: 'The model ran out of room' },
    { outcome: 'done' },
  ])
})
