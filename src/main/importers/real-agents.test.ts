import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { claudeKit } from '../agents/claude/testing/kit.ts'
import { codexKit, codexKitWith } from '../agents/codex/testing/kit.ts'
import { TestEngine } from '../testing/engine.ts'
import { say, tool } from '../testing/scripted-model.ts'
import { detailOf, importOne, outline } from './testing/imports.ts'

const CODEX = ['exec', '--skip-git-repo-check', '--dangerously-bypass-approvals-and-sandbox']
const ARGUMENTS: Record<string, (prompt: string, sessionId?: string) => string[]> = {
  claude: (prompt, id) => [
    '-p',
    prompt,
    '--allowedTools=Bash,Edit,Agent',
    ...(id ? ['-r', id] : []),
  ],
  codex: (prompt, id) => [...CODEX, ...(id ? ['resume', id] : []), prompt],
}

/** One turn of the agent's own command line. */
async function inTerminal(app: TestEngine, agentId: string, prompt: string, sessionId?: string) {
  const program = join(app.home, 'bin', agentId)
  const options = { cwd: app.folder, env: app.env }
  const running = promisify(execFile)(program, ARGUMENTS[agentId]!(prompt, sessionId), options)
  running.child.stdin?.end()
  await running
}

const sessionOf = (app: TestEngine): string =>
  (app.engine.store.threads.memory(app.threadId).resume as any).sessionId

const endAgent = (app: TestEngine) => app.call('threads.archive', { archived: true })

const turn = (name: string) => [`user: ${name}`, `reply: After ${name}`, 'turn-end: done']

test.each([claudeKit, codexKit])(
  "imports $agentId's own log, continues it, and takes in only what a terminal adds",
  async (kit) => {
    const app = await TestEngine.start({ agent: kit, files: { 'a.txt': 'one\n' } })
    const path = app.path('a.txt')
    const steps = [kit.read(path), kit.edit(path, 'one', 'two'), kit.command('echo hi; exit 3')]
    app.model.on('Begin here', ...steps, say('Begun.'))
    for (const name of ['Second', 'Third']) app.model.on(name, say(`After ${name}`))
    await inTerminal(app, kit.agentId, 'Begin here')

    const { sessions } = await app.call('imports.list')
    expect(sessions).toMatchObject([
      { agentId: kit.agentId, title: 'Begin here', folder: app.folder },
    ])
    const imported = await importOne(app, sessions[0].path)
    expect(imported).toMatchObject({ actions: 3, skippedLines: 0 })
    const first = await outline(app)
    expect(first).toEqual([
      ...['user: Begin here', expect.stringContaining('a.txt'), 'Edited a.txt (done)'],
      ...['Ran echo hi; exit 3 (error)', 'reply: Begun.', 'turn-end: done'],
    ])
    expect((await detailOf(app, 'echo hi; exit 3')).output.trim()).toBe('hi')
    expect((await app.call('review.thread')).totals).toEqual({ files: 1, added: 1, removed: 1 })

    // The log is followed throughout, so it shows Belay's own turn as that is written.
    const past = (app.engine.store.threads.memory(app.threadId).resume as any).totalCostUsd
    await app.call('imports.follow')
    await app.send('Second')
    await app.until(async () => (await app.items('turn-end')).length === 2)
    expect(app.model.requests.at(-1)!.text).toContain('Begun.')
    if (kit === claudeKit) expect((await app.items('turn-end'))[1].costUsd).toBeCloseTo(past / 4)
    await endAgent(app)
    await importOne(app, sessions[0].path)
    expect(await outline(app)).toEqual([...first, ...turn('Second')])

    await inTerminal(app, kit.agentId, 'Third', sessionOf(app))
    await expect.poll(() => outline(app)).toEqual([...first, ...turn('Second'), ...turn('Third')])
    const again = await importOne(app, sessions[0].path)
    expect(again).toMatchObject({ id: imported.id, skippedLines: 0 })
    expect(again.outputTokens).toBe((imported.outputTokens / 4) * 6)
  },
)

test.each([
  { kit: claudeKit, end: 'done' },
  { kit: codexKit, end: 'done' },
  { kit: codexKit, end: 'failed' },
])(
  'never lists a $kit.agentId session that Belay ran ($end), but shows what a terminal added to it',
  async ({ kit, end }) => {
    const app = await TestEngine.start({ agent: kit })
    for (const name of ['First', 'Second']) app.model.on(name, say(`After ${name}`))
    // Codex logs a note as part of the prompt.
    const { threads } = app.engine.store
    threads.saveMemory(app.threadId, { ...threads.memory(app.threadId), notes: ['It has moved.'] })
    await app.restart()
    await app.turn('First')
    expect(app.model.requests.at(-1)!.text).toContain('It has moved.')
    await endAgent(app)
    if (end === 'failed') {
      // As after a crash: the turn ends before its agent logged the prompt, and is closed later.
      const { db } = app.engine.store
      db.run(`UPDATE turns SET ended_at = started_at, outcome = 'failed'`)
      db.run(`DELETE FROM items WHERE type = 'reply'`)
      db.run(`UPDATE items SET position = 1 WHERE type = 'turn-end'`)
      db.run(
        `UPDATE items SET data = json_set(data, '$.outcome', 'failed', '$.position', 1) WHERE type = 'turn-end'`,
      )
    }
    const first = turn('First').toSpliced(1, 0, ...(end === 'failed' ? ['turn-end: failed'] : []))
    const rows = [...first, ...turn('Second')]
    await inTerminal(app, kit.agentId, 'Second', sessionOf(app))
    expect((await app.call('imports.list')).sessions).toEqual([])
    expect(await app.call('imports.follow')).toBeNull()
    await expect.poll(() => outline(app)).toEqual(rows)
    const { threadId } = app
    const folder = kit === claudeKit ? '.claude/projects' : '.codex/sessions'
    expect((await importOne(app, join(app.home, folder))).id).toBe(threadId)
    expect(await outline(app)).toEqual(rows)
  },
)

/** Codex's command line can't revert, so this asks its server, as its other clients do. */
async function revertLastTurn(app: TestEngine, threadId: string) {
  const options = { cwd: app.folder, env: app.env }
  const server = spawn(join(app.home, 'bin', 'codex'), ['app-server'], options)
  onTestFinished(() => void server.kill())
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]()
  const ask = async (method: string, params: object) => {
    server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`)
    for (;;) {
      const { id, result, error } = JSON.parse((await lines.next()).value)
      if (error) throw new Error(error.message)
      if (id === method) return result
    }
  }
  const capabilities = { experimentalApi: true }
  await ask('initialize', { clientInfo: { name: 'test', version: '1' }, capabilities })
  await ask('thread/resume', { threadId, excludeTurns: true })
  const { data } = await ask('thread/turns/list', { threadId })
  await ask('thread/revert', { threadId, beforeTurnId: data[0].id })
  server.stdin.end()
  await once(server, 'exit')
}

test("shows Codex's scripts, its subagents and a turn that was reverted", async () => {
  const app = await TestEngine.start({ agent: codexKitWith({ model: null }) })
  const patch = JSON.stringify('*** Begin Patch\n*** Add File: c.txt\n+x\n*** End Patch')
  const script = `await tools.exec_command({ cmd: 'echo yo' })\nawait tools.apply_patch(${patch})`
  const delegate = tool('collaboration.spawn_agent', { task_name: 'helper', message: 'Assist' })
  const wait = tool('collaboration.wait_agent', { timeout_ms: 60_000 })
  app.model.on('Script it', tool('exec', script), delegate, wait, say('Done.'))
  app.model.on('Assist', say('Helped.'))
  for (const name of ['Wrong', 'Right']) app.model.on(name, say(`After ${name}`))
  const sessions = join(app.home, '.codex/sessions')
  await inTerminal(app, 'codex', 'Script it')
  await importOne(app, sessions)
  await inTerminal(app, 'codex', 'Wrong', sessionOf(app))
  await revertLastTurn(app, sessionOf(app))
  await inTerminal(app, 'codex', 'Right', sessionOf(app))
  expect((await app.call('imports.list')).sessions).toMatchObject([{ title: 'Script it' }])
  expect(await importOne(app, sessions)).toMatchObject({ actions: 5, skippedLines: 0 })
  expect(await outline(app)).toEqual([
    ...['user: Script it', "Ran code await tools.exec_command({ cmd: 'echo yo' }) (done)"],
    ...['Ran echo yo (done)', 'Wrote c.txt (done)', 'Delegated a subtask helper (done)'],
    ...['  reply: Helped.', 'reply: Done.', 'turn-end: done'],
    ...turn('Wrong').map((line) => `~ ${line}`),
    ...turn('Right'),
  ])
})
