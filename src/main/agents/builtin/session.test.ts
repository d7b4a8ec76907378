import { appendFileSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { agentStateFolder } from '../../engine/agent-state.ts'
import { TestEngine } from '../../testing/engine.ts'
import { lastAction, told } from '../../testing/latest.ts'
import { PIXEL } from '../../testing/pixel.ts'
import { gate, say, think, tool } from '../../testing/scripted-model.ts'
import { builtinKit } from './testing/kit.ts'
import { begin, run } from './testing/run.ts'

const yes = { supported: true }
const MODELS = [
  { id: 'nomic-embed-text' },
  {
    ...{ id: 'claude-sonnet-5', display_name: 'Sonnet', max_input_tokens: 500_000 },
    capabilities: { effort: { low: yes, high: yes }, thinking: { types: { adaptive: yes } } },
  },
]
const toolsOf = ({ body }: any) => body.tools.map((each: any) => (each.function ?? each).name)

test.each(['anthropic', 'openai-compatible'] as const)(
  '%s: a turn with everything in it',
  async (provider) => {
    const agent = builtinKit(provider, { model: '' })
    const files = { 'a.txt': 'alpha', 'dot.png': Buffer.from(PIXEL, 'base64') }
    const app = await TestEngine.start({ agent, files, choices: { planning: true, effort: 'low' } })
    app.model.pages.set('/v1/models', { data: MODELS })
    expect((await app.call('threads.agentOptions')).models).toMatchObject([
      { id: 'claude-sonnet-5', name: 'Sonnet', efforts: ['low', 'high'] },
    ])

    const options = [{ label: 'Red' }, { label: 'Blue' }]
    app.model.on('Look at a', [say('Reading.'), agent.read('a.txt')], say('It says alpha.'))
    app.model.on(
      'Paint it',
      [
        think('Hmm.'),
        tool('subagent', { description: 'Look', prompt: 'Look at a' }),
        agent.read('dot.png'),
      ],
      tool('question', { questions: [{ question: 'Colour?', options }] }),
      ...agent.plan('# Paint'),
      tool('todo_update', { todos: [{ content: 'Paint', status: 'in_progress' }] }),
      say(['All ', 'done.']),
    )
    const image = await app.call('images.add', { mediaType: 'image/png', base64: PIXEL })
    await app.call('threads.send', { message: { text: 'Paint it', images: [image] } })
    await app.answer({ type: 'answers', answers: [['Blue']] })
    await app.answer({ type: 'approve-plan', edits: 'accept', plan: '# Paint twice' })
    await app.idle()

    const { requests } = app.model
    const [first, last] = [requests[0], requests.at(-1)!]
    expect(last.text).toMatch(/It says alpha.*Answer: Blue.*# Paint twice/s)
    expect(last.text.split(PIXEL)).toHaveLength(3)
    expect(
      toolsOf(first).filter((name: string) => /write|edit|send|plan|web_s/.test(name)),
    ).toEqual(['plan_exit'])
    expect(toolsOf(last)).toEqual(expect.arrayContaining(['write_file', 'edit_file', 'send_input']))
    expect(toolsOf(requests[1])).not.toContain('subagent')
    // Reasoning goes back until the tools that it was signed with change.
    expect([requests[3].text.includes('Hmm.'), last.text.includes('Hmm.')]).toEqual([true, false])

    const [subtask] = await app.items('action')
    expect(await app.items(undefined, subtask.id)).toMatchObject([
      { text: 'Reading.' },
      { kind: 'read', status: 'done', model: 'claude-sonnet-5' },
      { text: 'It says alpha.' },
    ])
    expect(await app.items('reasoning')).toMatchObject([{ text: 'Hmm.' }])
    expect(await app.items('reply')).toMatchObject([{ text: 'All done.' }])
    expect(await app.items('todos')).toMatchObject([
      { todos: [{ text: 'Paint', status: 'active' }] },
    ])
    const input = provider === 'anthropic' ? 20_000 : 2000
    expect(await app.summary()).toMatchObject({
      costUsd: null,
      tokens: { input: 7 * input, output: 1400 },
    })
    expect((await app.state()).context).toEqual({ usedTokens: input + 200, maxTokens: 500_000 })

    if (provider === 'anthropic') {
      expect(last.body).toMatchObject({
        thinking: { type: 'adaptive' },
        output_config: { effort: 'low' },
      })
      expect(JSON.stringify(last.body).match(/cache_control/g)).toHaveLength(3)
      expect(JSON.stringify(requests[3].body)).toContain('"signature":"scripted"')
      expect(last.headers['x-api-key']).toBe('dummy-key-for-tests')
    } else expect(JSON.stringify(last.headers)).not.toContain('dummy-key')
  },
)

test('steers, stops, and picks up after a kill in the middle of a write', async () => {
  const agent = builtinKit('anthropic')
  const app = await TestEngine.start({ agent })
  const [steering, never] = [gate(), gate()]
  const held = async function* (text: string, until: Promise<void>) {
    yield text
    await until
  }
  const streaming = (text: string) =>
    app.until(async () => (await app.items('reply')).at(-1)?.text === text)
  app.model.on('Use tabs', say(held('Half a thought', never.opened)))
  await begin(app, say(held('Starting', steering.opened)))
  await streaming('Starting')
  await app.send('Use tabs')
  await app.call('queue.sendNow', { messageId: (await app.state()).queue[0].id })
  steering.open()
  await streaming('Half a thought')
  await app.call('threads.stop')
  expect(await app.items('turn-end')).toMatchObject([{ outcome: 'stopped' }])

  await app.restart()
  const folder = agentStateFolder(app.engine.dataFolder, app.threadId)
  const call = { type: 'tool-call', toolCallId: 'cut', toolName: 'run_command', input: {} }
  const reply = JSON.stringify({ type: 'said', message: { role: 'assistant', content: [call] } })
  appendFileSync(join(folder, readdirSync(folder)[0]), `${reply}\n{"type":"said","mess`)
  expect(await run(app)).toContain('This call was interrupted')
  await app.restart()
  await run(app)
  expect(app.model.requests.at(-1)!.text).toMatch(
    /Starting.*Use tabs.*Half a thought.*interrupted/s,
  )

  await app.restart()
  rmSync(folder, { recursive: true })
  await run(app)
  expect((await app.items('notice')).at(-1).remedies).toContain('fresh-start')
  await app.call('threads.retry', { fresh: true })
  await app.idle()
  expect(app.model.requests.at(-1)!.body.messages).toHaveLength(1)
})

test('compacts a full context, and forks from either side of that', async () => {
  const agent = builtinKit('openai-compatible', { contextTokens: 5000 })
  const files = { 'big.txt': 'a line of text\n'.repeat(1000) }
  const app = await TestEngine.start({ agent, files })
  app.model.aside = say('The gist.')
  await app.turn('First topic')
  app.model.on('Second topic', ({ text }) =>
    text.includes('The gist.') ? say('Finished.') : [1, 2, 3].map(() => agent.read('big.txt')),
  )
  await app.turn('Second topic')
  expect(app.model.asides).toMatchObject([{ text: expect.stringContaining('First topic') }])
  expect(await app.items('notice')).toMatchObject([
    { title: 'The conversation was compacted', detail: 'The gist.' },
  ])
  await app.restart()
  await app.turn('Third topic')
  const topics = () => app.model.requests.at(-1)!.text.match(/\w+ topic|The gist/g)
  expect(topics()).toEqual(['Second topic', 'The gist', 'Third topic'])

  const original = app.threadId
  const [, second, third] = await app.items('user')
  const forkAt = async ({ id }: { id: string }) => {
    app.threadId = (await app.call('threads.fork', { itemId: id })).id
    await app.turn('Forked topic')
    return topics()
  }
  expect(await forkAt(second)).toEqual(['First topic', 'Forked topic'])
  expect(await forkAt(third)).toEqual(['Second topic', 'The gist', 'Forked topic'])

  app.threadId = original
  await app.turn('/compact')
  await run(app, tool('search_chats', { query: 'Forked' }))
  expect(told(app)).toContain('Forked topic')
  expect(await lastAction(app)).toMatchObject({ kind: 'search', status: 'done' })
  expect(topics()).not.toContain('Third topic')
})
