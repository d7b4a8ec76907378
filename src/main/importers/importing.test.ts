import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { TestEngine } from '../testing/engine.ts'
import { writeFiles } from '../testing/temp.ts'
import { detailOf, importOne, outline } from './testing/imports.ts'
import { ClaudeLog, CodexLog, LONG_AGO } from './testing/logs.ts'

const statuses = (app: TestEngine): any[] =>
  app.events.flatMap(({ name, payload }) => (name === 'imports.changed' ? payload : []))

test('skips and counts bad lines, says what is no transcript, and changes no file', async () => {
  const app = await TestEngine.start()
  const damage: Record<string, [skipped: number, (lines: string[]) => string | Buffer]> = {
    bom: [0, (lines) => `\ufeff${lines.join('\n')}`],
    crlf: [0, (lines) => `${lines.join('\r\n')}\r\n\r\n`],
    cr: [0, (lines) => lines.join('\r')],
    utf16: [0, (lines) => Buffer.from(`\ufeff${lines.join('\r\n')}`, 'utf16le')],
    cut: [1, (lines) => [lines[0]!.slice(0, 50), ...lines].join('\n')],
    zeros: [2, (lines) => `${lines[0]}\n\0\0\0\n\0\0${lines.slice(1).join('\n')}\n`],
    unfinished: [1, (lines) => `${lines.join('\n')}\n{"type":"user","mess`],
  }
  for (const [name, [skippedLines, spoil]] of Object.entries(damage)) {
    const path = join(app.root, `${name}.jsonl`)
    const bytes = Buffer.from(spoil(new ClaudeLog().user('Größe 大').run('ls').say('Fin').lines))
    writeFileSync(path, bytes)
    const { mtimeMs } = statSync(path)
    expect(await importOne(app, path), name).toMatchObject({ skippedLines, actions: 1 })
    expect(await outline(app)).toEqual([
      'user: Größe 大',
      'Ran ls (done)',
      'reply: Fin',
      'turn-end: done',
    ])
    expect([readFileSync(path), statSync(path).mtimeMs]).toEqual([bytes, mtimeMs])
  }

  const others = { 'a.jsonl': '{"type":"user","name":"x"}\n', 'b.txt': '[\n{}\n]\n', 'c.jsonl': '' }
  const summary = '{"type":"summary","summary":"Old","leafUuid":"x"}\n'
  writeFiles(app.folder, { ...others, 'd.jsonl': summary })
  const names = ['a.jsonl', 'b.txt', 'c.jsonl', 'd.jsonl', 'e.jsonl', '']
  expect(await app.call('imports.run', { paths: names.map(app.path) })).toEqual({
    threads: [],
    cancelled: false,
    notes: [
      ...['c.jsonl', 'd.jsonl'].map((name) => `${app.path(name)} holds no conversation.`),
      `${app.path('a.jsonl')} is not a Claude Code or Codex transcript.`,
    ],
    skippedFiles: [app.path('a.jsonl')],
    problems: [
      `${app.path('a.jsonl')} is not a Claude Code or Codex transcript.`,
      `${app.path('b.txt')} is not a Claude Code or Codex transcript. Those have one record on each line, not a JSON array.`,
      `${app.path('e.jsonl')} can't be read: there is no such file.`,
      `${app.folder} holds no Claude Code or Codex transcripts.`,
    ],
  })

  const session = new ClaudeLog().user('Go')
  session.subagent('own').user('Look').write(app.path('agent-own.jsonl'))
  session.write(app.path('session.jsonl'))
  const gone = new ClaudeLog()
  const stray = gone.subagent('stray').user('Look').write(app.path('agent-stray.jsonl'))
  expect(await app.call('imports.run', { paths: [app.folder] })).toMatchObject({
    threads: [{ title: 'Go' }],
    problems: [],
    skippedFiles: [app.path('a.jsonl'), stray],
    notes: [
      `${app.path('a.jsonl')} is not a Claude Code or Codex transcript.`,
      `${stray} is a subagent's log, and its session ${gone.id} is not in the folder.`,
    ],
  })

  const quoted = { claude: new ClaudeLog().user('Go').say('Ok'), codex: new CodexLog() }
  quoted.codex.meta().prompt('Go').say('Ok').usage(10).usage(0)
  for (const [name, log] of Object.entries(quoted)) {
    const path = join(app.root, `${name}.jsonl`)
    writeFileSync(path, log.text.replace(/(_tokens":)(\d+)/g, '$1"$2"'))
    expect(await importOne(app, path), name).toMatchObject({ outputTokens: 10 })
    expect((await app.summary()).tokens).toEqual({ input: name === 'claude' ? 100 : 0, output: 10 })
  }
})

test("lists sessions from the agents' own folders, by the folder in their records", async () => {
  const app = await TestEngine.start({ env: { CLAUDE_CONFIG_DIR: '', CODEX_HOME: '' } })
  const folders = ['/p/a-b', '/p/a_b', '/p/a b', '/p/a/b', 'C:\\p\\a-b']
  for (const [index, cwd] of folders.entries()) {
    const log = new ClaudeLog({ cwd, at: LONG_AGO - index * 60_000 })
    log.user('<command-name>/clear</command-name>').user(`Work ${index}`)
    log
      .call('r', 'Read', { file_path: `${cwd}\\src\\a.ts` })
      .say('x'.repeat(100_000))
      .say('End')
    if (index === 0) log.records.push({ type: 'summary', summary: 'Named', leafUuid: log.last })
    log.write(join(app.home, `.claude/projects/-p-a-b/${log.id}.jsonl`))
  }
  const { sessions } = await app.call('imports.list')
  expect(sessions.map(({ folder, title }: any) => [folder, title])).toEqual(
    folders.map((folder, index) => [folder, index ? `Work ${index}` : 'Named']),
  )
  for (const { path } of sessions)
    app.threadId = (await app.call('imports.open', { path })).threadId
  expect(await outline(app)).toContain('Read src/a.ts (stopped)')
  const { projects } = await app.call('workspace.load')
  expect(projects.map(({ folder }: any) => folder).slice(1, 5)).toEqual(folders.slice(0, 4))
  expect((await app.call('imports.list')).sessions.at(-1).threadId).toBe(app.threadId)
  await app.call('threads.delete')
  expect((await app.call('imports.list')).sessions.at(-1).threadId).toBeNull()

  Object.assign(app.env, {
    CLAUDE_CONFIG_DIR: join(app.root, 'c'),
    CODEX_HOME: join(app.root, 'x'),
  })
  await app.restart()
  new ClaudeLog().user('Moved').write(join(app.root, 'c/projects/p/one.jsonl'))
  new CodexLog({ at: 0 })
    .meta()
    .prompt('Also')
    .write(join(app.root, 'x/sessions/2025/03/03/r.jsonl'))
  expect((await app.call('imports.list')).sessions).toMatchObject([
    { agentId: 'claude', title: 'Moved' },
    { agentId: 'codex', title: 'Also' },
  ])
})

test('follows a running session, its subagents and a rewritten log', async () => {
  const app = await TestEngine.start()
  const log = new ClaudeLog({ at: Date.now() - 60_000 }).user('Go')
  const path = log.call('t', 'Task', { prompt: 'Look' }).write(join(app.root, `${log.id}.jsonl`))
  await importOne(app, path)
  const shows = (lines: string[]) =>
    expect.poll(() => outline(app), { interval: 20 }).toEqual(lines)
  await app.call('imports.follow')
  await shows(['user: Go', 'Delegated a subtask Look (running)'])

  log
    .subagent('a')
    .user('Look')
    .say('Seen.')
    .write(join(app.root, log.id, 'subagents/agent-a.jsonl'))
  await shows(['user: Go', 'Delegated a subtask Look (running)', '  reply: Seen.'])
  const added = log.result('t', 'ok').say('Half and half').takeNew()
  appendFileSync(path, added.slice(0, -90))
  const opening = ['user: Go', 'Delegated a subtask Look (done)', '  reply: Seen.']
  await shows(opening)
  await app.until(() => statuses(app).at(-1).state === 'done')
  expect(statuses(app).at(-1)).toMatchObject({ live: true, skippedLines: 0 })
  appendFileSync(path, added.slice(-90))
  const turn = [...opening, 'reply: Half and half', 'turn-end: done']
  await shows(turn)

  log.records.splice(1, 2)
  log.user('More').call('b', 'Bash', { command: 'wait' }).write(path)
  await shows([...turn, 'user: More', 'Ran wait (running)'])
  await app.call('imports.unfollow')
  await shows([...turn, 'user: More', 'Ran wait (stopped)'])
})

test('takes the fullest copy of a session, and no other session saved in its place', async () => {
  const app = await TestEngine.start()
  const log = new ClaudeLog().user('Go').call('t', 'Task', { prompt: 'Look' })
  const helper = log.subagent('a').user('Look').run('ls')
  helper.write(join(app.root, 'own', log.id, 'subagents/agent-a.jsonl'))
  const copy = log.result('t', 'ok', { agentId: 'a' }).write(join(app.root, 'copy.jsonl'))
  const own = log.write(join(app.root, 'own/log.jsonl'))
  const { id } = await importOne(app, copy)
  expect(await importOne(app, own)).toMatchObject({ id, actions: 2 })
  const rows = ['user: Go', 'Delegated a subtask Look (done)', '  Ran ls (done)']
  expect(await outline(app)).toEqual(rows)

  new ClaudeLog({ at: log.at }).user('Another session').say('x'.repeat(9000)).write(own)
  await app.call('imports.follow')
  await app.until(() => statuses(app).at(-1).problem === `${own} no longer holds this session.`)
  await app.call('imports.unfollow')
  expect(await importOne(app, copy)).toMatchObject({ id })
  expect(await outline(app)).toEqual(rows)

  log.records.splice(0, 3)
  log.at += 60_000
  const trimmed = log.user('Later').write(join(app.root, 'trimmed.jsonl'))
  expect(await app.call('imports.run', { paths: [trimmed, copy] })).toMatchObject({
    threads: [{ id }],
    notes: [`${copy} was passed over for ${trimmed}, a later log of the same session.`],
  })
  expect((await outline(app)).filter((row) => !row.startsWith('turn-end'))).toEqual([
    ...rows,
    'user: Later',
  ])
})

test.each(['history.cancel', 'imports.cancel'] as const)(
  '%s stops a run of imports, though the thread is on screen',
  async (cancel) => {
    const app = await TestEngine.start()
    const paths = ['a', 'b'].map((name) => {
      const log = new ClaudeLog()
      for (let turn = 0; turn < 200; turn++) log.user(`Turn ${turn}`).run('ls', 'x'.repeat(8000))
      return log.write(join(app.root, `${name}.jsonl`))
    })
    const { handlers, events } = app.engine
    const stop = events.subscribe(({ name, payload }) => {
      if (name !== 'imports.changed') return
      stop()
      const threadId = (app.threadId = payload.threadId)
      void handlers['imports.follow']({ threadId })
      // Following begins a few promises later.
      setImmediate(() => void handlers[cancel]({ threadId, workId: 'run' }))
    })
    const { threads, cancelled } = await app.call('imports.run', { paths, workId: 'run' })
    expect([threads.length, cancelled]).toEqual([1, true])
    await app.until(() => statuses(app).at(-1).state !== 'reading')
    expect(statuses(app).at(-1).state).toBe('partial')
  },
)

test('loses and doubles nothing when a long import is cancelled, closed or deleted', async () => {
  // With no agent to start, the turn that is sent meanwhile ends at once.
  const app = await TestEngine.start({ settings: { agentPaths: { claude: '/nowhere/claude' } } })
  const log = new ClaudeLog({ cwd: app.folder })
  const long = '😀 a line of output\n'.repeat(120_000)
  for (let turn = 0; turn < 600; turn++) {
    log
      .user(`Turn ${turn}`)
      .run(`step ${turn}`, turn === 599 ? long : 'x'.repeat(8000))
      .say('Ok')
  }
  const path = log.write(join(app.root, 'long.jsonl'))
  const count = async () => (await app.call('items.page', { limit: 0 })).total
  const open = async () => (app.threadId = (await app.call('imports.open', { path })).threadId)

  await open()
  await app.call('threads.delete')
  await open()
  await app.call('imports.cancel')
  const stopped = await app.call('imports.follow')
  expect(stopped.state).toBe('partial')
  expect(stopped.share).toBeGreaterThan(0)
  const stored = await count()
  expect(stored).toBeLessThan(2400)

  const grown = Promise.withResolvers()
  const { items } = app.engine.store
  app.engine.events.subscribe(() => items.count(app.threadId, null) > stored && grown.resolve(0))
  await app.call('imports.carryOn')
  await grown.promise
  await app.restart()
  expect(await count()).toBeLessThan(2400)
  expect((await app.call('imports.follow')).state).toBe('reading')
  await app.send('Sent meanwhile')
  await app.until(async () => (await app.summary()).status === 'failed')
  const { items: later } = await app.call('items.page', { from: 2400, limit: 2 })
  expect(later[0].text).toBe('Sent meanwhile')
  expect(JSON.stringify(later[1])).toContain('/nowhere/claude')

  const rows = app.engine.store.items.page(app.threadId, null, 0, 2400) as any[]
  expect(rows.map((row) => row.text ?? row.status ?? row.outcome)).toEqual(
    Array.from({ length: 600 }, (_, turn) => [`Turn ${turn}`, 'done', 'Ok', 'done']).flat(),
  )
  expect((await app.summary()).tokens.output).toBe(12_000)
  expect(app.engine.store.chunks.whole(rows.at(-3).id) === long).toBe(true)
  expect((await detailOf(app, 'step 599')).result).toMatch(/more characters, in its output\.$/)
})
