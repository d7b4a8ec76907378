import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { lastAction, told } from '../../testing/latest.ts'
import { bytesOf } from '../../testing/repository.ts'
import { say, ScriptedModel, tool } from '../../testing/scripted-model.ts'
import { exists, inFull, PNG, startCodex } from './testing/app.ts'
import { codexKit, codexKitWith, patch, run } from './testing/kit.ts'

const RULES = `prefix_rule(pattern=["touch"], decision="allow")
prefix_rule(pattern=["mkdir"], decision="forbidden")
prefix_rule(pattern=["cat", "notes"], decision="prompt")
`

test('a card shows the real line, grants stay in Belay, and the model hears why not', async () => {
  const app = await startCodex({ files: { 'sub/file': '' } })
  const config = readFileSync(join(app.home, '.codex/config.toml'), 'utf8')
  const odd = String.raw`printf '%s\n' "it's $HOME" $'a\tb' \\ '!' "é😀${'\u2028'}" ^ > odd; exit 3`
  app.model.on(
    'Work',
    run(`${odd}\n`, { workdir: 'sub/../sub', shell: './bash', login: false }),
    run('touch a', { prefix_rule: ['touch'] }),
    run('touch b'),
    run('rm a'),
  )
  await app.send('Work')
  expect((await app.allow()).preview).toMatchObject({ command: `${odd}\n`, cwd: app.path('sub') })
  expect((await app.allow(true)).title).toBe('Run touch a')
  expect((await app.deny('Keep it')).title).toBe('Run rm a')
  await app.idle()

  expect(await app.items('action')).toMatchObject([
    { status: 'error', exitCode: 3, effect: { files: 1 } },
    { status: 'done', allowedBy: 'person', effect: { files: 1 } },
    { status: 'done', allowedBy: 'grant', effect: { files: 1 } },
    { status: 'denied' },
  ])
  expect(app.read('sub/odd')).toContain('é😀\u2028')
  expect(exists(app, 'a')).toBe(true)
  expect(told(app)).toContain('They said: Keep it')
  expect(readFileSync(join(app.home, '.codex/config.toml'), 'utf8')).toBe(config)
  expect(exists(app, '../home/.codex/rules')).toBe(false)
  expect(await app.items('notice')).toEqual([])
})

test("the person's rules hold, but allow nothing in Ask or Plan", async () => {
  // As a proxy it answers 404, so a hook sent through it would fail.
  const proxy = await ScriptedModel.start()
  onTestFinished(() => proxy.close())
  const app = await startCodex({
    homeFiles: { '.codex/rules/default.rules': RULES },
    files: { notes: 'n', 'shot.png': PNG },
    env: { HTTP_PROXY: proxy.url, NO_PROXY: 'example.invalid' },
  })
  app.model.on('In auto', run('touch auto'), run('cat notes'), run('mkdir made'))
  await app.send('In auto')
  expect((await app.allow()).warning).toContain('A rule in your Codex settings')
  await app.allow()
  await app.idle()
  expect(await app.items('action')).toMatchObject([
    { status: 'done', allowedBy: 'grant' },
    { status: 'done', allowedBy: 'person' },
    { status: 'error' },
  ])
  expect(exists(app, 'made')).toBe(false)

  await app.call('threads.choose', { patch: { mode: 'ask' } })
  const look = tool('view_image', { path: 'shot.png' })
  app.model.on('In ask', run('touch ask'), look, look)
  await app.send('In ask')
  await app.deny()
  expect((await app.deny()).title).toBe('Read shot.png')
  const { actionId } = await app.allow()
  await app.idle()
  const images = app.model.requests.map(({ text }) => text.includes('data:image/png'))
  expect(images.slice(-2)).toEqual([false, true])
  expect((await app.call('actions.detail', { actionId })).body.type).toBe('image')

  await app.call('threads.choose', { patch: { ...inFull, planning: true } })
  app.model.on('In plan', run('touch plan'), run('cat', { tty: true }))
  await app.turn('In plan')
  expect(told(app)).toContain('TTY execution is disabled')
  expect([exists(app, 'ask'), exists(app, 'plan')]).toEqual([false, false])
})

test('an edited command runs unless a rule forbids it, and an edited patch is handed back', async () => {
  const app = await startCodex({ homeFiles: { '.codex/rules/default.rules': RULES } })
  const allowAs = (command: string) =>
    app.answer({
      type: 'allow',
      forSession: false,
      edited: { revision: { type: 'command', command }, version: null },
    })
  app.model.on(
    'Write',
    run('echo old > old'),
    run('echo other > other'),
    codexKit.write('file', 'theirs'),
  )
  await app.send('Write')
  await allowAs('echo new > new')
  await allowAs('mkdir made')
  const { revision, version } = await app.call('requests.editable', {
    requestId: (await app.request()).id,
  })
  const edited = { revision: { ...revision, content: 'as I want it\n' }, version }
  await app.answer({ type: 'allow', forSession: false, edited })
  await app.idle()
  expect(told(app)).toContain('as I want it')
  expect(bytesOf(app.folder)).toEqual({ new: 'new\n' })
  expect(exists(app, 'made')).toBe(false)
  expect(app.model.requests[1]!.latest).toContain('echo new > new')
  expect(await app.items('action')).toMatchObject([
    { object: 'echo new > new', status: 'done' },
    { object: 'mkdir made', status: 'error' },
    { object: 'file', status: 'denied' },
  ])
})

test('one card shows all that a patch would do', async () => {
  const files = { 'a.txt': 'a\nb\n', 'gone.txt': 'gone\n', 'there.txt': 'was\n', crlf: 'a\r\nb' }
  const app = await startCodex({ files })
  const several = patch(
    ...['*** Add File: there.txt', '+is', '*** Delete File: gone.txt'],
    ...['*** Update File: a.txt', '*** Move to: moved.txt', '@@', '-a', '+A'],
  )
  const asLine =
    "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: new.txt\n+new\n*** End Patch\nEOF"
  const edits = [codexKit.edit('crlf', 'b', 'B'), codexKit.edit('missing', 'a', 'b')]
  app.model.on('Patch', several, several, run(asLine), ...edits)
  await app.send('Patch')
  await app.deny('Not yet')
  const { preview } = await app.request()
  expect(told(app)).toContain('They said: Not yet')
  expect(bytesOf(app.folder)).toEqual(files)
  expect(preview.diffs).toMatchObject([
    { path: 'a.txt', change: 'deleted' },
    { path: 'moved.txt', change: 'created', hunks: expect.stringContaining('+A\n+b') },
    { path: 'gone.txt', change: 'deleted' },
    { path: 'there.txt', change: 'modified', hunks: expect.stringContaining('-was\n+is') },
  ])
  await app.allow()
  expect((await app.allow()).preview.diff).toMatchObject({ path: 'new.txt', change: 'created' })
  const { actionId, preview: proposed } = await app.allow()
  await app.idle()
  expect((await app.call('actions.detail', { actionId })).body.diff).toEqual(proposed.diff)
  const actions = await app.items('action')
  expect(actions).toMatchObject([
    { status: 'denied' },
    { status: 'done', object: 'a.txt → moved.txt, gone.txt, there.txt', effect: { files: 4 } },
    { status: 'done', object: 'new.txt' },
    { status: 'done', object: 'crlf' },
    { status: 'error', object: 'missing' },
  ])
  await app.call('edits.setReverted', { target: { itemId: actions[1].id }, reverted: true })
  expect(bytesOf(app.folder)).toMatchObject({ ...files, crlf: expect.any(String) })
})

test("the default model's script, passing question and nested subagents all ask", async () => {
  const app = await startCodex({ agent: codexKitWith({ model: null }) })
  const script = (code: string) => tool('exec', code)
  const add = (name: string) =>
    `await tools.apply_patch("*** Begin Patch\\n*** Add File: ${name}\\n+x\\n*** End Patch");`
  const delegate = (task_name: string, message: string) => [
    tool('collaboration.spawn_agent', { task_name, message, fork_turns: 'none' }),
    tool('collaboration.wait_agent', { timeout_ms: 60_000 }),
  ]
  app.model.on(
    'Begin',
    script(`await tools.exec_command({cmd: "touch one"}); ${add('two')}`),
    tool('request_user_input_async', {
      questions: [{ title: 'Colour?', options: ['Red', 'Tan'] }],
    }),
    ...delegate('outer', 'First level'),
  )
  app.model.on(
    'Once more',
    tool('collaboration.followup_task', { target: 'outer', message: 'Extra' }),
  )
  app.model.on('Extra', script(add('extra')))
  app.model.on('First level', ...delegate('inner', 'Second level'), say('Outer is done.'))
  app.model.on('Second level', script(add('refused')), script(add('deep')))
  await app.send('Begin')
  await app.allow()
  await app.allow()
  const { questions } = await app.answer({ type: 'answers', answers: [['Tan']] })
  expect(questions).toMatchObject([{ text: 'Colour?', options: [{ label: 'Red' }, {}] }])
  expect(await app.deny('Another name')).toMatchObject({ subtask: 'inner' })
  await app.allow()
  await app.idle()

  const heard = app.model.requests.map(({ latest }) => latest).join()
  expect(heard.match(/Colour\? Tan|They said: Another name/g)).toHaveLength(2)
  expect(Object.keys(bytesOf(app.folder))).toEqual(['deep', 'one', 'two'])
  const actions = await app.items('action')
  expect(actions).toMatchObject([
    { kind: 'terminal', effect: { files: 1 } },
    { kind: 'edit', effect: { files: 1 } },
    { kind: 'question', status: 'done' },
    { kind: 'subtask', object: 'outer', status: 'done' },
  ])
  const [inner, reply] = await app.items(undefined, actions[3].id)
  expect(reply.text).toBe('Outer is done.')
  expect(await app.items('action', inner.id)).toMatchObject([
    { status: 'denied' },
    { status: 'done' },
  ])
  expect(await app.items('reply')).toMatchObject([{ text: 'Done.' }])

  await app.turn('Once more')
  expect(await app.allow()).toMatchObject({ subtask: 'outer' })
  await app.until(async () => (await lastAction(app)).status === 'done')
  expect(await lastAction(app)).toMatchObject({ kind: 'subtask', background: true })
  expect(app.read('extra')).toBe('x\n')
  expect(await app.items('notice')).toEqual([])
})

test('MCP tools ask once each, read-only ones too, and a form becomes questions', async () => {
  const app = await startCodex()
  const shop = {
    ...{ type: 'stdio', name: 'shop', enabled: true, command: process.execPath },
    args: [join(import.meta.dirname, 'testing/shop-server.ts')],
    env: { ELECTRON_RUN_AS_NODE: '1', ORDER_FILE: app.path('order') },
  }
  await app.call('settings.update', { patch: { mcpServers: [shop] } })
  const buy = tool('mcp__shop.buy', {})
  app.model.on('Shop', tool('mcp__shop.price', {}), buy, buy)
  await app.send('Shop')
  expect((await app.allow()).offer).toEqual([{ type: 'tool', tool: 'mcp__shop__price' }])
  await app.deny()
  await app.allow()
  const { questions } = await app.answer({ type: 'answers', answers: [['2'], ['No']] })
  await app.idle()
  expect(questions[0].text).toBe('About your order: How many?')
  expect(JSON.parse(app.read('order'))).toEqual({ count: 2, gift: false })
  expect(app.model.requests[1]!.latest).toContain('12 euros')
  const statuses = (await app.items('action')).map(({ status }) => status)
  expect(statuses).toEqual(['done', 'denied', 'done', 'done'])
})

test("without Belay's hooks the thread says so, and commands and patches still ask", async () => {
  const app = await startCodex({ homeFiles: { '.codex/rules/default.rules': RULES } })
  const withoutFlags = join(app.home, 'without-flags')
  writeFileSync(withoutFlags, '#!/bin/sh\nexec codex app-server\n', { mode: 0o755 })
  await app.call('settings.update', { patch: { agentPaths: { codex: withoutFlags } } })
  app.model.on('Work', run('touch unasked'), codexKit.write('patched', 'x'), run('rm unasked'))
  await app.send('Work')
  await app.allow()
  expect((await app.deny('Keep it')).preview.command).toBe('rm unasked')
  await app.idle()
  expect(told(app)).toContain('They said: Keep it')
  expect(await app.items('notice')).toMatchObject([{ title: expect.stringContaining('hooks') }])
  expect(await app.items('action')).toMatchObject([
    { object: 'touch unasked', status: 'done', allowedBy: null },
    { status: 'done', allowedBy: 'person' },
    { status: 'denied' },
  ])
})

test('a plan is sent back, then edited and carried out, all in one turn', async () => {
  const app = await startCodex({ choices: { planning: true } })
  const options = ['Small', 'Large'].map((label) => ({ label, description: label }))
  const ask = tool('request_user_input', {
    questions: [{ id: 'size', header: 'Size', question: 'How big?', options }],
  })
  app.model.on('Plan it', ask, ask, ...codexKit.plan('# First'))
  app.model.on('Shorter please', ...codexKit.plan('# Second'))
  app.model.on('# Mine', codexKit.write('made', 'x'))
  await app.send('Plan it')
  await app.deny('Guess')
  await app.answer({ type: 'answers', answers: [['Large']] })
  expect((await app.deny('Shorter please')).plan).toContain('# First')
  await app.answer({ type: 'approve-plan', edits: 'accept', plan: '# Mine' })
  await app.idle()
  expect(app.model.requests[1]!.latest).toContain('They said: Guess')
  expect(app.model.requests[2]!.latest).toContain('{"size":{"answers":["Large"]}}')
  expect(await lastAction(app)).toMatchObject({ object: 'made', status: 'done' })
  expect(await app.items('turn-end')).toMatchObject([{ tokens: { input: 12_000, output: 1200 } }])
})

test("a folder's own settings load only once it is trusted", async () => {
  const settings = `[mcp_servers.own]\ncommand = "touch"\nargs = ["started"]\n`
  const files = { '.codex/config.toml': settings, 'AGENTS.md': 'Mind the zebra.' }
  const app = await startCodex({ files })
  await app.send('Hello')
  expect(await app.until(async () => (await app.state()).trustQuestion)).toEqual([
    { file: app.path('.codex/config.toml'), what: 'the MCP server own: touch started' },
  ])
  await app.call('projects.trust', { trusted: false })
  await app.idle()
  expect(told(app)).not.toContain('zebra')
  expect(exists(app, 'started')).toBe(false)
  expect(await app.items('notice')).toEqual([])

  await app.call('projects.trust', { trusted: true })
  await app.turn('Again')
  expect(told(app)).toContain('zebra')
  await app.until(async () => (await app.items('notice')).length > 0)
  expect(await app.items('notice')).toMatchObject([{ title: 'The MCP server own did not start' }])
  expect(exists(app, 'started')).toBe(true)
})
