import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { claudeCode } from '../agents/claude/index.ts'
import { CLAUDE } from '../testing/agent-environment.ts'
import { TestEngine } from '../testing/engine.ts'
import { gate, never, say, tool } from '../testing/scripted-model.ts'

const sent = async (app: TestEngine) => (await app.items('user')).map(({ text }) => text)
const usePath = (app: TestEngine, claude: string) =>
  app.call('settings.update', { patch: { agentPaths: { claude } } })

/** Makes SQLite refuse some writes, as a full disk would, until the result is called. */
function failWrites(app: TestEngine, when: string) {
  const { db } = app.engine.store
  db.run(`CREATE TRIGGER full BEFORE ${when} BEGIN SELECT RAISE(ABORT, 'disk is full'); END`)
  return () => {
    db.run('DROP TRIGGER full')
    expect(app.takeProblems().join()).toContain('disk is full')
  }
}

test.each([
  ['it is deleted', (app: TestEngine) => app.call('threads.delete')],
  ['its project is removed', (app: TestEngine) => app.call('projects.remove')],
  ['the app quits', (app: TestEngine) => app.restart()],
])('a thread takes no message while %s', async (_, end) => {
  const app = await TestEngine.start()
  await app.send('First')
  const ending = end(app)
  await expect(app.send('Late')).rejects.toThrow(/closing|removed/)
  await ending
  expect(app.engine.store.turns.open()).toEqual([])
})

test('a thread that is sent a message while it is archived stays in sight', async () => {
  const app = await TestEngine.start()
  await app.send('First')
  await Promise.all([app.call('threads.archive', { archived: true }), app.send('Late')])
  await app.until(async () => (await sent(app)).includes('Late'))
  expect((await app.summary()).archived).toBe(false)
  await app.call('threads.stop')
})

test('a thread can be deleted while its folder is being checked for hooks', async () => {
  const app = await TestEngine.start()
  const checked = gate()
  const check = vi.spyOn(claudeCode, 'codeThatWouldRun').mockImplementationOnce(async () => {
    await checked.opened
    return [{ file: '.mcp.json', what: 'a server' }]
  })
  onTestFinished(() => check.mockRestore())
  await app.state()
  await app.until(() => check.mock.calls.length > 0)
  await app.call('threads.delete')
  checked.open()
  await app.restart()
  expect(app.takeProblems()).toEqual([])
})

test('an agent that has been ended can start no turn', async () => {
  const start = vi.spyOn(claudeCode, 'start')
  onTestFinished(() => start.mockRestore())
  const app = await TestEngine.start()
  await app.call('threads.agentOptions')
  await app.call('threads.archive', { archived: true })
  const host = start.mock.calls[0]![1]
  for (let line = 0; line < 200; line++) expect(await host.wake(`Line ${line}`)).toBe(false)
  expect(host.takeNotes().length).toBe(50)
  expect((await app.state()).turn).toBeNull()
})

test('messages typed after a stop keep their order, ahead of those held back', async () => {
  const app = await TestEngine.start()
  app.model.on('Slow', never)
  app.model.on('typed', say('Fine.'))
  await app.send('Slow')
  await app.send('held')
  await app.call('threads.stop')
  for (const text of ['typed 1', 'typed 2', 'typed 3']) await app.send(text)
  expect((await app.state()).queue.map(({ text }: any) => text)).toEqual([
    'typed 2',
    'typed 3',
    'held',
  ])
  await app.until(async () => (await app.items('turn-end')).length === 4)
  expect(await sent(app)).toEqual(['Slow', 'typed 1', 'typed 2', 'typed 3'])
})

test('Stop just after a message went out stops it, and spares the server', async () => {
  const app = await TestEngine.start({ choices: { mode: 'full' } })
  const serve = tool('Bash', { command: 'sleep 600', run_in_background: true })
  app.model.on('Serve', serve, serve)
  app.model.on('Slow', never)
  await app.turn('Serve')
  for (let round = 0; round < 3; round++) {
    const working = gate()
    const unsubscribe = app.engine.events.subscribe(({ payload }: any) => {
      if (payload.turn?.phase === 'working') working.open()
    })
    await app.send('Slow')
    await working.opened
    unsubscribe()
    await app.call('threads.stop')
  }
  const [first, second] = (await app.state()).background
  expect(second).toBeDefined()
  await app.call('background.stop', first)
  expect((await app.state()).background).toEqual([second])
})

test('what the agent must be told outlasts a prompt that never reached the model', async () => {
  const command = 'echo held > state; until [ -e go ]; do sleep 0.05; done'
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command }] }] }
  const homeFiles = { '.claude/settings.json': JSON.stringify({ hooks }) }
  const app = await TestEngine.start({ homeFiles })
  const { threads } = app.engine.store
  const notes = ['The files were restored.']
  threads.saveMemory(app.threadId, { ...threads.memory(app.threadId), notes })
  await app.restart()
  await app.send('First')
  await expect.poll(() => app.read('state')).toBe('held\n')
  await app.call('threads.stop')
  writeFileSync(app.path('go'), '')
  await app.turn('Second')
  await app.turn('Third')
  expect(app.model.requests.at(-1)!.text.match(/files were restored/g)).toHaveLength(1)
})

test('"Try again" sends once, even while the trust question holds it', async () => {
  const app = await TestEngine.start()
  await usePath(app, join(app.home, 'missing'))
  await app.turn('Hello')
  writeFileSync(app.path('.mcp.json'), '{ "mcpServers": { "db": { "command": "true" } } }')
  await app.until(async () => (await app.state()).trustQuestion)
  await app.call('threads.retry', { fresh: false })
  await expect(app.call('threads.retry', { fresh: false })).rejects.toThrow('no failed turn')
  expect(await app.state()).toMatchObject({ queue: [{ text: 'Hello' }], remedyItemId: null })
})

test('Stop gives up an agent that hangs as it starts', async () => {
  const app = await TestEngine.start()
  const hanging = join(app.home, 'hanging')
  writeFileSync(hanging, '#!/bin/sh\necho up > state\nexec cat > /dev/null\n', { mode: 0o755 })
  await usePath(app, hanging)
  await app.send('Hello')
  await expect.poll(() => app.read('state')).toBe('up\n')
  await app.call('threads.stop')
  await usePath(app, CLAUDE)
  await app.turn('Again')
  expect(await app.items('reply')).toMatchObject([{ text: 'Done.' }])
})

test('a turn that cannot be stored leaves its message queued, and the thread usable', async () => {
  const app = await TestEngine.start()
  const mend = failWrites(
    app,
    `UPDATE ON threads WHEN NEW.memory ->> '$.unanswered' NOT NULL
    AND NEW.memory ->> '$.queue' = '[]'`,
  )
  await app.send('Hello')
  const { turn, queue, queuePaused } = await app.state()
  expect([turn, queue.length, queuePaused]).toEqual([null, 1, true])
  mend()
  await app.call('queue.sendNow', { messageId: queue[0].id })
  await app.idle()
  expect(await sent(app)).toEqual(['Hello'])
  await app.until(() => app.events.some(({ name }) => name === 'thread.items'))
})

test('output and endings outlast a time when they cannot be stored', async () => {
  const app = await TestEngine.start({ choices: { mode: 'full' } })
  const command = 'echo early; sleep 600'
  app.model.on('Serve', tool('Bash', { command, run_in_background: true }))
  let mend = failWrites(app, "INSERT ON chunks WHEN NEW.text LIKE 'early%'")
  await app.turn('Serve')
  await app.until(() => app.events.some(({ name }) => name === 'problem'))
  mend()
  await app.call('threads.rename', { title: 'Any change writes what is waiting' })
  const [{ actionId }] = (await app.state()).background
  expect(await app.output(actionId)).toBe('early\n')

  mend = failWrites(app, 'INSERT ON action_details')
  await app.call('restore.stopThreads')
  mend()
  expect((await app.state()).background).toEqual([])
})
