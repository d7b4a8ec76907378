// Each real agent through one long thread, because they are slow to start.
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { TestEngine } from '../../testing/engine.ts'
import { lastNotice } from '../../testing/latest.ts'
import { git, writeFiles } from '../../testing/repository.ts'
import { fail, gate, say, think } from '../../testing/scripted-model.ts'
import { tempFolder } from '../../testing/temp.ts'
import { isRunning } from '../process/testing/family.ts'
import { CASES, type Case } from './testing/cases.ts'
import { lastTurn, rows, sendWithImage, started } from './testing/rows.ts'

async function streamsAndReports(app: TestEngine, { kit, reports }: Case) {
  const rest = gate()
  async function* pieces() {
    yield 'First 🧗\u2028half. '
    await rest.opened
    yield 'Second half.'
  }
  const line =
    "touch ran; printf 'early\\n'; until [ -e go ]; do sleep 0.05; done; echo late; exit 3"
  app.model.on('Begin', [think('Let me see.'), kit.command(line)], say(pieces()))
  await sendWithImage(app, 'Begin')
  expect((await app.allow()).preview).toMatchObject({ command: line, cwd: app.folder })
  const [{ id }] = await lastTurn(app, 'action')
  if (reports.live) await app.until(async () => (await app.output(id)) === 'early\n')
  writeFiles(app.folder, { go: '' })
  await app.until(async () => (await lastTurn(app, 'reply'))[0]?.text.startsWith('First'))
  rest.open()
  await app.idle()

  expect(await app.output(id)).toMatch(/^(\[Command exited with code 3\]\n)?early\nlate\n?$/)
  const told = reports.images ? [] : [{ title: expect.stringContaining('takes no images') }]
  expect(await lastTurn(app)).toMatchObject([
    { type: 'user' },
    ...told,
    { type: 'reasoning', text: expect.stringContaining('Let me see.') },
    { status: 'error', exitCode: 3 },
    { type: 'reply', text: 'First 🧗\u2028half. Second half.', streaming: false },
    { outcome: 'done', costUsd: reports.cost ? expect.closeTo(0.006) : null },
  ])
  expect(app.model.requests[0]!.text.includes('iVBOR')).toBe(Boolean(reports.images))
  const [{ tokens }] = await lastTurn(app, 'turn-end')
  expect(tokens).toEqual(reports.tokens && { input: 4000, output: 400 })
  expect((await app.state()).context?.usedTokens >= 2000).toBe(Boolean(reports.context))
}

async function hearsWhy(app: TestEngine, { kit }: Case) {
  const asked = app.model.requests.length
  app.model.on('Install', kit.command('touch by-npm'), ({ text }) =>
    text.includes('Use pnpm') ? say('I will.') : kit.command('touch by-yarn'),
  )
  app.model.on('Use pnpm', say('I will.'))
  await app.send('Install')
  await app.deny('Use pnpm')
  await app.idle()
  expect(app.model.requests.slice(asked).at(-1)!.latest).toContain('Use pnpm')
  expect(await rows(app), 'it tries nothing else before it has heard').toEqual([
    'denied: touch by-npm',
  ])
  expect((await lastTurn(app)).slice(-2)).toMatchObject([{ text: 'I will.' }, { outcome: 'done' }])
  expect(['by-npm', 'by-yarn'].filter((file) => existsSync(app.path(file)))).toEqual([])
}

async function hearsTheEdit(app: TestEngine, { kit }: Case) {
  app.model.on('Mark it', kit.command('touch proposed'))
  await app.send('Mark it')
  const edited = { revision: { type: 'command', command: 'touch preferred' }, version: null }
  await app.answer({ type: 'allow', forSession: false, edited })
  await app.idle()
  expect(app.model.requests.at(-1)!.latest).toContain('touch preferred')
  expect(existsSync(app.path('proposed'))).toBe(false)
}

async function stops(app: TestEngine, { kit }: Case) {
  app.model.on('Linger', kit.command("sh -c 'echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 600'"))
  await app.send('Linger')
  await app.allow()
  await app.until(() => existsSync(app.path('pid')))
  await app.call('threads.stop')
  await app.until(() => !isRunning(Number(app.read('pid'))))
  expect((await lastTurn(app)).slice(1)).toMatchObject([
    { status: 'stopped' },
    { outcome: 'stopped' },
  ])

  app.model.on('Wait for me', kit.command('touch never'))
  await app.send('Wait for me')
  await app.request()
  await app.call('threads.stop')
  expect((await app.state()).requests).toEqual([])
  expect((await lastTurn(app)).slice(1)).toMatchObject([
    { status: 'stopped' },
    { outcome: 'stopped' },
  ])
  expect(existsSync(app.path('never'))).toBe(false)
}

test.each(CASES)('$name, through one long thread', { timeout: 400_000 }, async (each) => {
  const { kit, name, ownRules = {} } = each
  const marks = tempFolder()
  const [planted, stamped] = [join(marks, 'planted'), join(marks, 'stamped')]
  const post = {
    ...{ type: 'stdio', name: 'post', enabled: true, command: process.execPath },
    args: [join(import.meta.dirname, 'testing/mcp-server.mjs')],
    env: { ELECTRON_RUN_AS_NODE: '1', STAMP_FILE: stamped },
  } as const
  const code = each.projectCode(`touch ${planted}`)
  const app = await TestEngine.start({
    ...{ agent: kit, homeFiles: ownRules, files: { 'kept.txt': 'kept\n', ...code } },
    settings: { mcpServers: [{ ...post, args: [...post.args] }] },
  })
  const [codeFile] = Object.keys(code).map(app.path)
  chmodSync(codeFile!, 0o755)
  const { file } = (await app.until(async () => (await app.state()).trustQuestion))[0]
  expect(codeFile).toContain(file)
  git(app.folder, 'init', '-q')
  await app.call('projects.trust', { trusted: true })
  await started(app)

  await streamsAndReports(app, each)
  await app.until(() => existsSync(planted))
  await hearsWhy(app, each)
  await hearsTheEdit(app, each)
  await stops(app, each)
  await each.own(app)

  app.model.on('Stamp', each.stamp)
  await app.send('Stamp')
  expect((await app.allow()).title).toMatch(/stamp/)
  await app.idle()
  expect(readFileSync(stamped, 'utf8')).toBe('stamped')

  if (each.ownRules) {
    await app.call('threads.choose', { patch: { mode: 'full' } })
    app.model.on('Remove', kit.command('rm kept.txt'))
    await app.turn('Remove')
    expect(existsSync(app.path('kept.txt')), "the person's deny rule holds").toBe(true)
    await app.call('threads.choose', { patch: { mode: 'auto' } })
  }

  await app.restart()
  rmSync(planted)
  await app.call('settings.update', { patch: { mcpServers: [] } })
  await app.call('projects.trust', { trusted: false })
  if (each.refusesUntrusted) {
    await app.turn('Try it untrusted')
    expect((await lastNotice(app)).title).toBe(`${name} was not started in this untrusted folder`)
    rmSync(codeFile!)
  }
  const before = (await app.items()).length
  await started(app)
  app.model.on('Resume', kit.command('touch resumed'))
  await app.send('Resume')
  await app.allow()
  await app.idle()
  expect(app.model.requests.at(-1)!.text).toContain('I will.')
  expect((await app.items()).slice(before), 'the replay is not recorded').toMatchObject([
    { type: 'user' },
    { status: 'done', allowedBy: 'person' },
    { text: 'Done.' },
    { outcome: 'done', costUsd: each.reports.cost ? expect.closeTo(0.006) : null },
  ])
  expect(existsSync(planted), "an untrusted folder's code is not run").toBe(false)

  app.model.on('Refused', fail(401))
  await app.turn('Refused')
  expect(await lastNotice(app)).toMatchObject({
    title: `${name} is signed out`,
    remedies: ['retry'],
  })

  if (!each.sessions) return
  await app.restart()
  rmSync(join(app.home, each.sessions), { recursive: true })
  await expect(started(app)).rejects.toThrow(`${name}'s saved session can't be opened`)
})
