import { chmodSync, existsSync, lstatSync, statSync, symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { TestEngine } from '../../../testing/engine.ts'
import { lastAction, told } from '../../../testing/latest.ts'
import { writeFiles } from '../../../testing/repository.ts'
import { tool } from '../../../testing/scripted-model.ts'
import { builtinKit } from '../testing/kit.ts'
import { begin, run } from '../testing/run.ts'

const agent = builtinKit('openai-compatible')
const { read, write, edit } = agent

test('edits keep what a file is, and refuse what the model has not seen', async () => {
  const files = {
    'run.sh': '\ufeffone\r\ntwo\r\nthree\r\n',
    'mixed.txt': 'a\r\nb\nc\n',
    'twice.txt': 'x x\n',
    'latin.txt': Buffer.from('caf\xe9\n', 'latin1'),
    'data.bin': Buffer.from([1, 0, 2]),
  }
  const app = await TestEngine.start({ agent, files, choices: { mode: 'full' } })
  chmodSync(app.path('run.sh'), 0o751)
  symlinkSync('mixed.txt', app.path('link'))

  expect(await run(app, write('twice.txt', 'gone'))).toContain('you have not read it')
  const results = await run(
    app,
    [...Object.keys(files).map(read)],
    [
      edit('run.sh', 'one\ntwo', '$& 1\n2'),
      edit('link', 'b\nc', 'B\nC'),
      edit('twice.txt', 'x', 'y'),
      edit('twice.txt', 'z', 'y'),
      edit('latin.txt', 'caf', 'tea'),
      write('data.bin', 'text'),
      tool('edit_file', { path: 7 }),
      tool('read_file', 'not an object'),
      tool('teleport', {}),
    ],
  )
  for (const said of [
    '2 times',
    'not in the file',
    'not UTF-8',
    'binary file',
    'old_string',
    'not a whole JSON object',
    'Unknown tool',
  ]) {
    expect(results).toContain(said)
  }
  expect(app.read('run.sh')).toBe('\ufeff$& 1\r\n2\r\nthree\r\n')
  expect(app.read('mixed.txt')).toBe('a\r\nB\nC\n')
  expect(lstatSync(app.path('link')).isSymbolicLink()).toBe(true)

  // What it has seen outlasts a restart.
  await app.restart()
  writeFiles(app.folder, { 'twice.txt': 'mine\n' })
  expect(await run(app, [write('run.sh', 'new\n'), write('twice.txt', 'gone')])).toContain(
    'has changed since you read it',
  )
  expect([app.read('run.sh'), app.read('twice.txt')]).toEqual(['\ufeffnew\r\n', 'mine\n'])
  expect(statSync(app.path('run.sh')).mode & 0o777).toBe(0o751)

  await app.call('threads.choose', { patch: { mode: 'auto' } })
  await begin(app, edit('run.sh', 'new', 'newer'))
  await app.request()
  writeFiles(app.folder, { 'run.sh': 'new, and mine\n' })
  await app.allow()
  await app.idle()
  expect(told(app)).toContain('changed while this waited')
  expect(app.read('run.sh')).toBe('new, and mine\n')
})

test('runs what the person edited, and tells the model', async () => {
  const files = { 'a.txt': 'one\r\n', 'b.txt': 'other file\n' }
  const app = await TestEngine.start({ agent, files, choices: { mode: 'ask' } })
  const allowAs = async (revision: object) => {
    const { id: requestId } = await app.request()
    const { version } = await app.call('requests.review', { requestId, revision })
    await app.answer({ type: 'allow', forSession: false, edited: { revision, version } })
  }
  await begin(
    app,
    read('b.txt'),
    edit('a.txt', 'one', 'two'),
    write('c.txt', 'c\n'),
    agent.command('touch proposed'),
  )
  await allowAs({ type: 'path', path: app.path('a.txt') })
  await allowAs({ type: 'file', path: app.path('a.txt'), content: 'three\n' })
  await allowAs({ type: 'file', path: app.path('d.txt'), content: 'd\n' })
  await allowAs({ type: 'command', command: 'touch edited' })
  await app.idle()
  expect([app.read('a.txt'), app.read('d.txt'), app.read('edited')]).toEqual([
    'three\r\n',
    'd\n',
    '',
  ])
  expect(['c.txt', 'proposed'].filter((file) => existsSync(app.path(file)))).toEqual([])
  expect(app.model.requests.at(-1)!.text).not.toContain('other file')
  expect(told(app)).toMatch(/<belay-note>.*touch edited/s)
})

test('searches past ignored files, bounds what it reads, and follows AGENTS.md', async () => {
  const files = {
    'AGENTS.md': 'Top rule.',
    '.gitignore': 'dist/\n',
    'dist/built.js': 'needle',
    'src/AGENTS.md': 'Nested rule.',
    'src/.gitignore': '*.log\n',
    'src/a.ts': 'hay\nNeedle here\n',
    'src/a.log': 'needle',
    'long.txt': 'a line of text\n'.repeat(50_000),
    'slow.txt': `${'a'.repeat(60)}!`,
  }
  const app = await TestEngine.start({ agent, files, homeFiles: { secret: 'needle of the home' } })
  symlinkSync(`${app.home}/secret`, app.path('leak.txt'))
  symlinkSync(`${app.home}/secret`, app.path('dist/AGENTS.md'))
  const search = (input: object) => tool('search_files', input)

  expect(await run(app, search({ pattern: 'needle', ignore_case: true }))).toMatch(
    /\nsrc\/a\.ts:2: Needle here$/,
  )
  expect(await lastAction(app)).toMatchObject({ kind: 'search', summary: '1 match' })
  const found = await run(app, [
    search({ pattern: 'needle', path: 'dist' }),
    search({ glob: '*.{ts,js}' }),
    search({ pattern: '(' }),
  ])
  expect(found).toMatch(/dist\/built\.js:1: needle\n.*\nsrc\/a\.ts\n.*Invalid regular expression/s)

  const long = await run(app, read('long.txt'))
  expect(long.length).toBeLessThan(20_000)
  expect(long).toMatch(/50000 lines in all\. Read on with offset \d+/)

  expect(app.model.requests[0].text).toContain('Top rule.')
  expect(app.model.requests.at(-1)!.text).not.toContain('Nested rule.')
  await run(app, [read('src/a.ts'), read('src/a.log'), read('dist/built.js')])
  expect(app.model.requests.at(-1)!.text.match(/Nested rule|of the home/g)).toEqual(['Nested rule'])
  expect(await app.items('notice')).toMatchObject([{ title: 'dist/AGENTS.md was not read' }])

  await begin(app, search({ pattern: '(a+)+$', path: 'slow.txt' }))
  await app.until(async () => (await lastAction(app)).status === 'running')
  await app.call('threads.stop')
  expect(await lastAction(app)).toMatchObject({ status: 'stopped' })
})
