import { join } from 'node:path'
import { expect, test } from 'vitest'
import { TestEngine } from '../../testing/engine.ts'
import { PIXEL } from '../../testing/pixel.ts'
import { writeFiles } from '../../testing/temp.ts'
import { detailOf, importOne, outline } from '../testing/imports.ts'
import { ClaudeLog } from '../testing/logs.ts'

test('stores what a live thread has, though its folder is on another machine', async () => {
  const app = await TestEngine.start()
  const log = new ClaudeLog()
  const file_path = '/nowhere/shop/src/cart.ts'
  const originalFile = Array.from({ length: 40 }, (_, line) => `\tline ${line + 1}\n`).join('')
  const image = { type: 'image', source: { media_type: 'image/png', data: PIXEL } }
  const context = { type: 'text', text: '<ide_opened_file>cart.ts</ide_opened_file>' }
  log.user([context, image, { type: 'text', text: 'Fix the cart' }])
  log.block({ type: 'thinking', thinking: 'Where is it?' }, { id: 'one', tokens: 9 })
  log.block({ type: 'text', text: 'Looking.' }, { id: 'one', tokens: 9 })
  const todos = [{ content: 'Fix', status: 'in_progress' }]
  log.block(
    { type: 'tool_use', id: 't', name: 'TodoWrite', input: { todos } },
    { id: 'one', tokens: 159 },
  )
  log.result('t', 'ok')
  const firstReply = await importOne(app, log.write(join(app.root, 'log.jsonl')))
  expect(firstReply.outputTokens).toBe(159)

  log.call('e', 'Edit', { file_path, old_string: '\tline 20\n', new_string: '\ttwenty\n' })
  log.result('e', 'Updated', { originalFile })
  log.call('w', 'Write', { file_path: '/nowhere/shop/new.md', content: 'a\nb\n' })
  log.result('w', 'File created successfully', { type: 'create' })
  log.call('b', 'Bash', { command: 'npm test' }).result('b', 'Exit code 3\nboom', 'Error', true)
  log.call('s', 'Bash', { command: 'make' })
  log.result('s', 'The start…', { stdout: 'The start', persistedOutputPath: '/elsewhere/s.txt' })
  writeFiles(app.root, { [`${log.id}/tool-results/s.txt`]: 'The start and the end' })
  log.call('g', 'Bash', { command: 'serve' }).result('g', 'Running', { backgroundTaskId: 'g1' })
  log.add('attachment', { attachment: { type: 'queued_command', prompt: 'And the docs' } })
  log.say('Done.')
  log.user(
    '<task-notification><task-id>g1</task-id><status>failed</status><summary>It failed (exit code 2)</summary></task-notification>',
  )
  log.call('n', 'Bash', { command: 'sleep 99' }).user('[Request interrupted by user]')
  log.user('Caveat: not for the model', { isMeta: true })
  log.user('<command-name>/model</command-name><command-args>opus</command-args>')
  log.user('<local-command-stdout>Set to \x1b[1mOpus\x1b[22m</local-command-stdout>')
  log.records.push({ type: 'custom-title', customTitle: 'Cart work' }, { type: 'from-the-future' })
  expect(await importOne(app, log.write(join(app.root, 'log.jsonl')))).toEqual({
    ...{ id: firstReply.id, title: 'Cart work', folder: '/nowhere/shop', actions: 7 },
    ...{ outputTokens: 229, skippedLines: 1, unknownRecords: 1 },
  })
  expect(await outline(app)).toEqual([
    ...['user: Fix the cart', 'reasoning: Where is it?', 'reply: Looking.'],
    ...['Updated the to-do list  (done)', 'todos: active'],
    ...[
      'Edited src/cart.ts (done)',
      'Wrote new.md (done)',
      'Ran npm test (error)',
      'Ran make (done)',
    ],
    ...[
      'Ran in the background serve (error)',
      'user: And the docs',
      'reply: Done.',
      'turn-end: done',
    ],
    ...['wake', 'Ran sleep 99 (stopped)', 'turn-end: stopped', 'user: /model opus'],
    'notice: Set to Opus',
  ])
  expect(await app.summary()).toMatchObject({
    imported: true,
    status: 'idle',
    tokens: { output: 229 },
  })
  const [prompt] = await app.items('user')
  expect((await app.call('images.read', { imageId: prompt.images[0].id })).dataUrl).toContain(PIXEL)
  expect((await detailOf(app, 'src/cart.ts')).body.diff.hunks).toBe(
    '@@ -17,7 +17,7 @@\n \tline 17\n \tline 18\n \tline 19\n-\tline 20\n+\ttwenty\n \tline 21\n \tline 22\n \tline 23',
  )
  expect(await detailOf(app, 'npm test')).toMatchObject({ action: { exitCode: 3 }, output: 'boom' })
  expect((await detailOf(app, 'make')).output).toBe('The start and the end')
  expect(await app.call('actions.timeline', { segments: 100 })).toHaveLength(7)
  expect((await app.call('review.thread')).totals).toEqual({ files: 2, added: 3, removed: 1 })
  expect(await app.call('items.find', { query: 'boom' })).toMatchObject([{ part: 'output' }])
  expect((await app.state()).latestTodosId).toBe((await app.items('todos'))[0].id)
  expect(await app.call('imports.follow')).toMatchObject({ folderMissing: true, live: false })

  // Nothing is left for the next start to take for a crash, and the person's own title stays.
  await app.call('threads.rename', { title: 'Mine' })
  const before = await app.items()
  await app.restart()
  log.records.push({ type: 'custom-title', customTitle: 'Theirs' })
  expect((await importOne(app, log.write(join(app.root, 'log.jsonl')))).title).toBe('Mine')
  expect(await app.items()).toEqual(before)
  expect(app.engine.store.items.threadsWithUnfinished()).toEqual([])
})

test("shows an old version's failed command, and the files that commands read elsewhere", async () => {
  const app = await TestEngine.start()
  const log = new ClaudeLog().user('Look').run('cat notes.md')
  log.call('b', 'Bash', { command: 'make' }).result('b', 'No rule', 'Error: No rule', true)
  await importOne(app, log.write(join(app.root, 'log.jsonl')))
  expect(await detailOf(app, 'make')).toMatchObject({
    action: { status: 'error' },
    output: 'No rule',
  })
  const files = await app.call('review.files', { from: 0, limit: 10 })
  expect(files).toMatchObject([{ path: 'notes.md', state: 'read' }])
})

test('folds only real rewinds, and keeps history once across a compaction', async () => {
  const app = await TestEngine.start()
  const log = new ClaudeLog().user('One')
  const first = log.call('a', 'Bash', { command: 'a' }).last
  const second = log.call('b', 'Bash', { command: 'b' }).last
  log.result('b', 'from b', { stdout: 'from b' })
  log.last = first
  log.result('a', 'from a', { stdout: 'from a' })
  log.last = second
  const point = log.say('Both ran.').last
  log.user('Wrong way').run('rm a').say('Removed.').user('Further').say('Yes.')
  const path = log.write(join(app.root, 'log.jsonl'))
  await importOne(app, path)
  await app.call('items.pin', { itemId: (await app.items('reply'))[1].id, pinned: true })

  log.last = point
  log
    .add('attachment', { attachment: { type: 'todo_reminder' } })
    .user('Right way')
    .say('Kept.')
  const kept = log.records.slice(-2)
  log.add('system', { subtype: 'compact_boundary', parentUuid: null })
  log.user('This session is being continued…', { isCompactSummary: true })
  log.records.push(log.records[1], ...kept)
  log.last = kept[1].uuid
  log.user('Go on').say('Went on.').append(path)
  expect(await importOne(app, path)).toMatchObject({ actions: 3, outputTokens: 80 })
  expect(await outline(app)).toEqual([
    ...['user: One', 'Ran a (done)', 'Ran b (done)', 'reply: Both ran.', 'turn-end: done'],
    ...['~ user: Wrong way', '~ Ran rm a (done)', '~ reply: Removed.', '~ turn-end: done'],
    ...['~ user: Further', '~ reply: Yes.', '~ turn-end: done', 'user: Right way', 'reply: Kept.'],
    ...['notice: Earlier context was compacted into a summary', 'turn-end: done'],
    ...['user: Go on', 'reply: Went on.', 'turn-end: done'],
  ])
  expect([(await detailOf(app, 'a')).output, (await detailOf(app, 'b')).output]).toEqual([
    'from a',
    'from b',
  ])
  expect(await app.call('items.pinned')).toHaveLength(1)
})

test('nests subagents under their calls, wherever they are logged, and lists none', async () => {
  const app = await TestEngine.start()
  const folder = join(app.home, '.claude/projects/shop')
  const log = new ClaudeLog().user('Delegate')
  for (const name of ['inline', 'beside', 'under', 'running']) {
    log.call(name, 'Task', { description: name, prompt: `Do ${name}` })
  }
  const work = (name: string) => log.subagent(name).user(`Do ${name}`).run(`echo ${name}`)
  log.records.push(...work('inline').records)
  log.result('inline', 'ok').result('under', 'ok', { agentId: 'under' })
  log.result('beside', 'ok', { agentId: 'beside' })
  const beside = work('beside').write(join(folder, 'agent-beside.jsonl'))
  work('under').write(join(folder, log.id, 'subagents/agent-under.jsonl'))
  work('other words').write(join(folder, log.id, 'subagents/agent-x.jsonl'))
  writeFiles(folder, { [`${log.id}/subagents/agent-x.meta.json`]: '{"toolUseId":"running"}' })
  log.subagent('warm').user('Warmup').say('Ready').write(join(folder, 'agent-warm.jsonl'))
  const path = log.write(join(folder, `${log.id}.jsonl`))

  expect((await app.call('imports.list')).sessions).toMatchObject([{ path, threadId: null }])
  expect(await importOne(app, folder)).toMatchObject({ actions: 8, outputTokens: 80 })
  expect(await outline(app)).toEqual([
    'user: Delegate',
    ...['Delegated a subtask inline (done)', '  Ran echo inline (done)'],
    ...['Delegated a subtask beside (done)', '  Ran echo beside (done)'],
    ...['Delegated a subtask under (done)', '  Ran echo under (done)'],
    ...['Delegated a subtask running (stopped)', '  Ran echo other words (done)'],
  ])
  await expect(app.call('imports.open', { path: beside })).rejects.toThrow("is a subagent's log")
})
