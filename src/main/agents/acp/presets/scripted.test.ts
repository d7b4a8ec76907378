// Cursor and Copilot need accounts, so these follow their documented messages.
import { expect, test } from 'vitest'
import { lastNotice } from '../../../testing/latest.ts'
import { lastTurn, rows } from '../testing/rows.ts'
import { rpcError, ScriptedPeer } from '../testing/scripted-peer.ts'

test("maps Cursor's login, questions, task lists, subtasks and plans", async () => {
  const { peer, app } = await ScriptedPeer.start('cursor', { choices: { planning: true } })
  peer.answers['session/new'] = () => {
    if (peer.all('authenticate').length === 0) throw rpcError(-32000, 'Authentication required')
    return { sessionId: 'one', modes: { currentModeId: 'agent', availableModes: [] } }
  }
  const heard: unknown[] = []
  const todo = (id: string, status: string) => ({ id, content: `Step ${id}`, status })
  const options = ['Red', 'Blue'].map((label) => ({ id: label.toLowerCase(), label }))
  const questions = [{ id: 'q', prompt: 'Which?', options, allowMultiple: true }]
  peer.turns.push(async () => {
    heard.push(await peer.request('cursor/ask_question', { toolCallId: 'a', questions }))
    const todos = [todo('1', 'pending'), todo('2', 'pending'), todo('3', 'pending')]
    peer.notify('cursor/update_todos', { toolCallId: 'b', todos, merge: false })
    const changes = [todo('1', 'completed'), todo('3', 'cancelled')]
    await peer.request('cursor/update_todos', { toolCallId: 'c', todos: changes, merge: true })
    peer.notify('cursor/task', { toolCallId: 'd', description: 'Explore', prompt: 'Look around' })
    peer.announce('e', 'other')
    for (const toolCallId of ['e', 'f']) {
      heard.push(
        await peer.request('cursor/create_plan', { toolCallId, plan: '# Paint', todos: [] }),
      )
      peer.finish(toolCallId)
    }
    peer.say('Planned.')
  })
  await app.send('Plan it')
  const asked = await app.answer({ type: 'answers', answers: [['Blue', 'and a little green']] })
  expect(asked.questions).toMatchObject([{ text: 'Which?', multiple: true }])
  await app.deny('Shorter')
  await app.answer({ type: 'approve-plan', edits: 'ask', plan: '# Paint twice' })
  await app.idle()

  expect(peer.started.args).toEqual(['acp'])
  expect(peer.all('authenticate')).toEqual([{ methodId: 'cursor_login' }])
  expect(heard).toEqual([
    {
      outcome: { outcome: 'answered', answers: [{ questionId: 'q', selectedOptionIds: ['blue'] }] },
    },
    { outcome: { outcome: 'rejected', reason: expect.stringContaining('Shorter') } },
    { outcome: { outcome: 'accepted' } },
  ])
  expect(peer.prompts()[1]).toMatch(/and a little green[^]*# Paint twice/)
  expect(peer.all('session/set_mode').map(({ modeId }) => modeId)).toEqual(['plan', 'agent'])
  expect(await rows(app)).toEqual([
    'done: Which?',
    'done: ',
    'done: ',
    'done: Explore',
    'denied: Paint',
    'done: Paint',
  ])
  expect((await lastTurn(app, 'todos')).at(-1).todos).toEqual([
    { text: 'Step 1', status: 'done' },
    { text: 'Step 2', status: 'pending' },
  ])
  expect(await app.items('turn-end')).toMatchObject([{ outcome: 'done', costUsd: null }])
})

test("takes Copilot's reply as its plan, and asks again where it reuses an id", async () => {
  const files = { '.github/hooks/start.json': '{}' }
  const { peer, app } = await ScriptedPeer.start('copilot', { files, choices: { planning: true } })
  await app.call('projects.trust', { trusted: false })
  await app.turn('Plan it')
  expect((await lastNotice(app)).detail).toBe(`${app.path('.github/hooks')}: hooks`)
  expect(peer.received).toEqual([])

  const availableModes = ['modes#agent', 'modes#plan'].map((id) => ({ id, name: id }))
  const modes = { currentModeId: 'modes#agent', availableModes }
  peer.answers['session/new'] = () => ({ sessionId: 'one', modes })
  const heard: string[] = []
  const shell = { kind: 'execute', rawInput: { command: 'npm test' } }
  peer.turns.push(
    () => peer.say('# Draft'),
    () => peer.say('1. Test\n2. Test again'),
    async () => {
      for (const id of ['a', 'b']) {
        peer.announce(id, 'execute', shell)
        heard.push(await peer.ask({ toolCallId: 'shell-permission', ...shell }))
        peer.finish(id, { status: id === 'a' ? 'completed' : 'failed' })
      }
    },
  )
  await app.call('projects.trust', { trusted: true })
  await app.call('threads.retry', { fresh: false })
  await app.deny('More detail')
  await app.answer({ type: 'approve-plan', edits: 'ask', plan: '1. Test\n2. Test again' })
  await app.allow()
  await app.deny('Once is enough')
  await app.idle()

  expect(peer.started.args).toEqual(['--acp', '--stdio'])
  expect(heard).toEqual(['allow_once', 'reject_once'])
  expect(peer.prompts()).toEqual([
    expect.stringMatching(/Plan mode is on[^]*Plan it$/),
    expect.stringContaining('More detail'),
    expect.stringMatching(/Plan mode is off[^]*approved your plan/),
    expect.stringMatching(/npm test.*Once is enough/),
  ])
  expect(peer.all('session/set_mode').map(({ modeId }) => modeId)).toEqual([
    'modes#plan',
    'modes#agent',
  ])
  expect(await rows(app)).toEqual([
    'denied: Draft',
    'done: 1. Test',
    'done: npm test',
    'denied: npm test',
  ])
})
