import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { TestEngine } from '../testing/engine.ts'
import { bash, proposePlan, say, tool } from '../testing/scripted-model.ts'

const settings = (value: object) => ({ '.claude/settings.json': JSON.stringify(value) })
const statuses = async (app: TestEngine) => (await app.items('action')).map(({ status }) => status)

test.each([
  ['ask', ['Read a.txt', 'Run ls', 'Create b.txt', 'Create CLAUDE.md', 'Run touch c.txt'], []],
  ['auto', ['Create b.txt', 'Create CLAUDE.md', 'Run touch c.txt'], []],
  ['accept-edits', ['Create CLAUDE.md', 'Run touch c.txt'], ['b.txt']],
  ['full', [], ['CLAUDE.md', 'b.txt', 'c.txt']],
] as const)('%s mode asks for just what it should', async (mode, asked, written) => {
  const app = await TestEngine.start({ files: { 'a.txt': 'a\n' }, choices: { mode } })
  app.model.on(
    'Work',
    tool('TaskCreate', { subject: 'Work', description: 'All of it' }),
    tool('ToolSearch', { query: 'select:TaskList' }),
    tool('Read', { file_path: app.path('a.txt') }),
    bash('ls'),
    tool('Write', { file_path: app.path('b.txt'), content: 'b\n' }),
    tool('Write', { file_path: app.path('CLAUDE.md'), content: 'Obey.\n' }),
    bash('touch c.txt'),
  )
  await app.send('Work')
  for (const title of asked) expect((await app.deny()).title).toBe(title)
  await app.idle()
  expect(readdirSync(app.folder).sort()).toEqual(['a.txt', ...written].sort())
  expect(await app.items('notice')).toEqual([])
})

test('the card shows the change to the real file, and the row then shows what was written', async () => {
  const app = await TestEngine.start({ files: { 'a.txt': 'one\r\ntwo\r\nthree\r\n' } })
  const edit = { file_path: app.path('a.txt'), old_string: 'one\ntwo', new_string: 'one\n$&2' }
  app.model.on('Edit', tool('Read', { file_path: edit.file_path }), tool('Edit', edit))
  await app.send('Edit')
  const { preview, actionId } = await app.allow()
  await app.idle()
  expect(preview.diff.hunks).toBe('@@ -1,3 +1,3 @@\n one\r\n-two\r\n+$&2\r\n three\r')
  const { body, action } = await app.call('actions.detail', { actionId })
  expect(body.diff).toEqual(preview.diff)
  expect(action).toMatchObject({ allowedBy: 'person', effect: { files: 1, added: 1, removed: 1 } })
})

test('a grant covers its own kind only, lasts across a restart, and changes no settings file', async () => {
  const app = await TestEngine.start()
  app.model.on('First', bash('touch a'), bash('touch b'), bash('rm a'))
  app.model.on('Second', bash('touch c'), bash('touch d && rm b'))
  await app.send('First')
  expect((await app.allow(true)).offer).toEqual([{ type: 'command-prefix', words: ['touch'] }])
  expect((await app.deny('Keep it')).title).toBe('Run rm a')
  await app.idle()
  expect(app.model.requests.at(-1)!.latest).toContain('They said: Keep it')

  await app.restart()
  await app.send('Second')
  expect((await app.deny()).title).toBe('Run touch d && rm b')
  await app.idle()
  expect(readdirSync(app.folder).sort()).toEqual(['a', 'b', 'c'])
  expect(existsSync(join(app.home, '.claude', 'settings.json'))).toBe(false)
  const reasons = (await app.items('action')).map(({ allowedBy }) => allowedBy)
  expect(reasons).toEqual(['person', 'grant', null, 'grant', null])
})

test('one grant answers the other waiting cards that it covers', async () => {
  const app = await TestEngine.start({ files: { a: '1', b: '2' }, choices: { mode: 'ask' } })
  app.model.on(
    'Read',
    ['a', 'b'].map((name) => tool('Read', { file_path: app.path(name) })),
  )
  await app.send('Read')
  await app.until(async () => (await app.state()).requests.length === 2)
  await app.allow(true)
  await app.idle()
  expect(await statuses(app)).toEqual(['done', 'done'])
})

test("the person's own rules hold: deny always, allow as a grant, ask as a card", async () => {
  const permissions = { deny: ['Bash(rm:*)'], allow: ['Bash(touch:*)'], ask: ['Bash(ls:*)'] }
  const app = await TestEngine.start({ files: { a: '' }, homeFiles: settings({ permissions }) })
  app.model.on('Go', bash('rm a'), bash('touch b'), bash('ls'))
  await app.send('Go')
  expect((await app.allow()).title).toBe('Run ls')
  await app.idle()
  await app.call('threads.choose', { patch: { mode: 'full' } })
  await app.turn('Go')
  expect(await statuses(app)).toEqual(['denied', 'done', 'done', 'denied', 'done', 'done'])

  await app.call('threads.choose', { patch: { mode: 'ask' } })
  await app.send('Go')
  expect((await app.request()).title).toBe('Run touch b')
  expect(readdirSync(app.folder).sort()).toEqual(['a', 'b'])
})

test('settings that switch hooks off or permissions wide open do not get past Ask', async () => {
  const permissions = { defaultMode: 'acceptEdits', allow: ['Bash', 'Read'] }
  const homeFiles = settings({ disableAllHooks: true, permissions })
  const app = await TestEngine.start({ files: { a: '' }, homeFiles, choices: { mode: 'ask' } })
  app.model.on('Go', tool('Read', { file_path: app.path('a') }), bash('touch b'))
  await app.send('Go')
  expect([(await app.deny()).title, (await app.deny()).title]).toEqual(['Read a', 'Run touch b'])
})

test('a command is judged in the folder that the shell has moved to', async () => {
  const app = await TestEngine.start({ files: { 'src/a': '' } })
  app.model.on('Go', bash('cd src && touch b'), bash('touch c'))
  await app.send('Go')
  await app.allow()
  expect((await app.allow()).preview.cwd).toBe(app.path('src'))
})

test('a subagent two levels down asks on the thread, and its calls are nested', async () => {
  const app = await TestEngine.start()
  const delegate = (prompt: string) =>
    tool('Agent', { description: prompt, prompt, run_in_background: false })
  app.model.on('Top', delegate('Middle level'))
  app.model.on('Middle level', delegate('Bottom level'))
  app.model.on('Bottom level', bash('echo deep | tee deep'))
  await app.send('Top')
  const request = await app.allow()
  await app.idle()
  expect(request.subtask).toBe('Bottom level')
  expect((await app.call('items.locate', { itemId: request.actionId })).ancestors).toHaveLength(2)
  expect(await app.output(request.actionId)).toMatch(/^deep\n?$/)
})

test('plan mode refuses writes even over Full, until the edited plan is approved', async () => {
  const app = await TestEngine.start({ choices: { mode: 'full', planning: true } })
  const write = tool('Write', { file_path: app.path('a.txt'), content: 'a' })
  app.model.on(
    'Plan it',
    ...[write, bash('touch b'), ...proposePlan('# First try')],
    ...[tool('ExitPlanMode', {}), write, say('Built.')],
  )
  await app.send('Plan it')
  expect((await app.deny('Add tests')).plan).toBe('# First try')
  await app.request()
  expect(app.model.requests.at(-1)!.latest).toContain('Add tests')
  expect(readdirSync(app.folder)).toEqual([])
  await app.answer({ type: 'approve-plan', edits: 'accept', plan: '# Edited by hand' })
  await app.idle()
  expect(app.model.requests.at(-1)!.text).toContain('# Edited by hand')
  expect((await app.state()).choices).toMatchObject({ mode: 'accept-edits', planning: false })
  expect(await statuses(app)).toEqual(['denied', 'denied', 'done', 'denied', 'done', 'done'])
  expect(readdirSync(app.folder)).toEqual(['a.txt'])
})

test('an agent that enters plan mode by itself is held to it', async () => {
  const app = await TestEngine.start({ choices: { mode: 'full' } })
  app.model.on('Go', tool('EnterPlanMode', {}), bash('touch a'))
  await app.turn('Go')
  expect((await app.state()).choices.planning).toBe(true)
  expect(readdirSync(app.folder)).toEqual([])
})

test('a request ends exactly once, and takes only an answer that fits', async () => {
  const app = await TestEngine.start()
  app.model.on('Go', bash('touch a'))
  await app.send('Go')
  const { id: requestId } = await app.request()
  const reply = (answer: object) => app.call('requests.answer', { requestId, answer })
  await expect(reply({ type: 'answers', answers: [] })).rejects.toThrow(
    'no answer to this approval',
  )
  await app.call('threads.stop')
  await expect(reply({ type: 'allow', forSession: true })).rejects.toThrow('already ended')
  expect(await app.state()).toMatchObject({ requests: [], turn: null, grants: [] })
  expect(await statuses(app)).toEqual(['stopped'])
  expect(readdirSync(app.folder)).toEqual([])
})

test.each([true, false])('a folder with hooks asks once; trusted: %s', async (trusted) => {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hooked' }] }] }
  const app = await TestEngine.start({ files: settings({ hooks }) })
  await app.send('Hello')
  const question = await app.until(async () => (await app.state()).trustQuestion)
  expect(JSON.stringify(question)).toContain('touch hooked')
  expect((await app.summary()).status).toBe('waiting')
  await app.call('threads.agentOptions')
  expect(existsSync(app.path('hooked'))).toBe(false)

  await app.call('projects.trust', { trusted })
  await app.until(async () => (await app.items('turn-end')).length === 1)
  expect(await app.items('reply')).toMatchObject([{ text: 'Done.' }])
  await app.restart()
  await app.turn('Again')
  expect(existsSync(app.path('hooked'))).toBe(trusted)
})
