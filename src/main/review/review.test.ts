import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { existsSync, lstatSync, readdirSync, utimesSync, writeFileSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { captionOf } from '../../shared/review.ts'
import { TestEngine } from '../testing/engine.ts'
import { bytesOf, commitAll, git, writeFiles, type Files } from '../testing/repository.ts'
import { bash } from '../testing/scripted-model.ts'
import { diffContents } from './text-diff.ts'
import { numbered, toolsOf, turn } from './testing/steps.ts'

const MARKS: Record<string, string> = { created: '+', modified: '~', deleted: '-' }
const start = (files: Files) => TestEngine.start({ files, choices: { mode: 'full' } })
const counts = (lines: any) => (lines ? `+${lines.added} -${lines.removed}` : 'uncounted')

async function changes(app: TestEngine, threadId = app.threadId) {
  const review = await app.call('review.thread', { threadId })
  return review.changes.map((file: any) =>
    [MARKS[file.change], file.path, counts(file.lines), file.shared && 'shared']
      .concat(file.doubt && 'doubted', file.earlierUnknown && 'unknown')
      .filter(Boolean)
      .join(' '),
  )
}

async function files(app: TestEngine) {
  await app.call('review.thread')
  const rows = await app.call('review.files', { from: 0, limit: 500 })
  return rows.map((file: any) => {
    const back = file.takenBack === 'none' ? '' : ` (${file.takenBack} taken back)`
    return `${file.path}: ${captionOf(file)}${file.lines ? ` ${counts(file.lines)}` : ''}${back}`
  })
}

async function changedLines(app: TestEngine, path: string) {
  const parts = await app.call('review.diff', { path })
  return parts.map(({ diff }: any) => diff.hunks.match(/^[+-].*/gm).join(' '))
}

const change = (app: TestEngine, file: string, from: string, to: string) =>
  writeFileSync(app.path(file), app.read(file).replace(from, to))

function stateOfGit(app: TestEngine) {
  const folder = app.path('.git')
  const times = ['.', ...readdirSync(folder, { recursive: true, encoding: 'utf8' })].map((path) => {
    const { mtimeNs, ctimeNs } = lstatSync(join(folder, path), { bigint: true })
    return `${path} ${mtimeNs} ${ctimeNs}`
  })
  return { times, bytes: bytesOf(folder) }
}

test('shows what the thread did, apart from what the person did, and only while it stands', async () => {
  const app = await start({
    'a.txt': numbered(30),
    'b.txt': numbered(30),
    'old.txt': 'old\n',
    'readme.md': 'Shop\n',
    'make.sh': "mkdir -p out/empty; echo made > out/made.txt; printf '\\0' > out/blob; rm old.txt",
  })
  const { read, write, edit } = toolsOf(app)
  commitAll(app.folder)
  change(app, 'a.txt', 'line 15.', 'uncommitted')
  await turn(
    app,
    'First',
    ...[read('readme.md'), read('missing.txt'), read('a.txt'), bash('ls; cat readme.md')],
    ...[edit('a.txt', 'line 1.', 'one'), write('new.txt', 'x\n'), edit('new.txt', 'x', 'y')],
    ...[bash('sh make.sh'), bash('echo > passing'), bash('rm passing')],
  )
  const first = ['~ a.txt +1 -1', '+ new.txt +1 -0', '- old.txt +0 -1', '+ out/blob uncounted']
  await app.until(async () => (await app.call('review.totals'))[app.threadId])
  expect(await app.call('review.totals')).toEqual({
    [app.threadId]: { files: 5, added: 3, removed: 2 },
  })
  expect(await changes(app)).toEqual([...first, '+ out/made.txt +1 -0'])
  expect(await changedLines(app, 'a.txt')).toEqual(['-line 1. +one'])
  expect(await files(app)).toEqual([
    'readme.md: read 2 times',
    'a.txt: modified 1 time +1 -1',
    'new.txt: created, then modified 1 time +2 -1',
    'old.txt: deleted +0 -1',
    'out/blob: created',
    'out/made.txt: created +1 -0',
    'passing: created, then deleted +1 -1',
  ])
  expect(await app.call('review.thread', { limit: 2 })).toMatchObject({
    changes: { length: 2 },
    totals: { files: 5 },
    accessed: 7,
  })

  change(app, 'a.txt', 'line 8.', 'by the person')
  change(app, 'b.txt', 'line 8.', 'by the person')
  expect(await changes(app)).toContain('~ a.txt +1 -1 shared')
  await turn(app, 'Second', bash("sed -i 's/line 25./late/' a.txt b.txt"))
  expect((await changes(app)).slice(0, 2)).toEqual(['~ a.txt +2 -2 shared', '~ b.txt +1 -1 shared'])
  expect(await changedLines(app, 'a.txt')).toEqual(['-line 1. +one', '-line 25. +late'])

  // A revert that has to merge, and its undoing.
  const target = { itemId: (await app.items('action')).find(({ kind }) => kind === 'edit').id }
  await app.call('edits.setReverted', { target, reverted: true })
  expect(await changes(app)).toContain('~ a.txt +1 -1 shared')
  expect(await changedLines(app, 'a.txt')).toEqual(['-line 25. +late'])
  expect(await files(app)).toContain('a.txt: modified 1 time +1 -1 (some taken back)')
  await app.call('edits.setReverted', { target, reverted: false })
  expect(await changes(app)).toContain('~ a.txt +2 -2 shared')

  // A restore of the thread's part alone, which keeps the person's lines.
  const [message] = await app.items('user')
  const preview = await app.call('restore.preview', { target: { itemId: message.id } })
  const choice = { scope: 'thread', files: [...preview.files.keys()], databases: [] }
  const { editId } = await app.call('restore.confirm', { previewId: preview.id, ...choice })
  expect(app.read('a.txt')).toContain('by the person')
  await expect.poll(async () => (await app.call('review.totals'))[app.threadId].files).toBe(0)
  expect(await changes(app)).toEqual([])
  expect(await files(app)).toContain('out/made.txt: created (all taken back)')
  await app.call('edits.setReverted', { target: { editIds: [editId] }, reverted: true })
  expect(await changes(app)).toHaveLength(6)

  // Taken back by hand.
  git(app.folder, 'checkout', '-q', 'old.txt')
  expect(await changes(app)).not.toContain('- old.txt +0 -1')
})

test("leaves out another thread's files, even when their commands overlap", async () => {
  const app = await start({ 'both.txt': numbered(30) })
  const go = join(app.root, 'go')
  execFileSync('mkfifo', [go])
  const first = app.threadId
  await turn(app, 'Top', bash("sed -i 's/line 1\\./top/' both.txt"))
  app.model.on('Wait', bash(`touch started; cat '${go}'; echo a > first.txt`))
  await app.send('Wait')
  await app.until(() => existsSync(app.path('started')))

  const second = (app.threadId = (await app.call('threads.create')).id)
  const { read, edit } = toolsOf(app)
  const script = bash("echo b > second.txt; echo 'echo > whose' | sh")
  await turn(app, 'Bottom', read('both.txt'), edit('both.txt', 'line 30.', 'bottom'), script)
  await writeFile(go, '')
  app.threadId = first
  await app.idle()

  expect(await changes(app, second)).toEqual([
    '~ both.txt +1 -1',
    '+ second.txt +1 -0',
    '+ whose +1 -0 doubted',
  ])
  expect(await changes(app, first)).toEqual([
    '~ both.txt +1 -1 shared',
    '+ first.txt +1 -0',
    '+ started +0 -0',
    '+ whose +1 -0 doubted',
  ])
  expect(await changedLines(app, 'both.txt')).toEqual(['-line 1. +top'])
})

test('with checkpoints off, compares with the commit before the thread, and never writes to .git', async () => {
  const app = await start({
    'a.txt': numbered(30),
    'mine.txt': numbered(30),
    'src/b.txt': 'b\n',
    'src/same.txt': 'same\n',
    'lib/one.txt': '1\n',
    'untouched.txt': 'u\n',
    '.gitattributes': '* diff=trap\n',
  })
  const { read, edit } = toolsOf(app)
  commitAll(app.folder)
  const base = git(app.folder, 'rev-parse', '--short=7', 'HEAD').trim()
  await app.call('projects.updateSettings', { patch: { checkpoints: false } })
  change(app, 'untouched.txt', 'u', 'by the person')
  change(app, 'mine.txt', 'line 20.', 'by the person')
  const later = "GIT_COMMITTER_DATE='2090-01-01T00:00:00Z' git -c user.name=A -c user.email=a@b.c"
  await turn(
    app,
    'Work',
    ...[read('a.txt'), edit('a.txt', 'line 1.', 'one'), read('mine.txt')],
    edit('mine.txt', 'line 1.', 'one'),
    bash('cd src && sed -i s/^b/c/ *.txt && echo n | tee new.txt > /dev/null; mv ../lib ../moved'),
    bash(`${later} commit -qam Later`),
  )
  const trap = `touch '${join(app.root, 'sprung')}'`
  for (const key of ['core.fsmonitor', 'diff.external', 'diff.trap.textconv']) {
    git(app.folder, 'config', key, trap)
  }
  // Git would refresh its index for this file, if it were let.
  utimesSync(app.path('a.txt'), 1, 1)
  const before = stateOfGit(app)
  await app.restart()

  expect(await changes(app)).toEqual([
    '~ a.txt +1 -1',
    '- lib/one.txt +0 -1',
    '~ mine.txt +1 -1 shared',
    '+ moved/one.txt +1 -0',
    '~ src/b.txt +1 -1',
    '+ src/new.txt +1 -0',
  ])
  expect((await app.call('review.thread')).notes[0]).toContain(`compared with commit ${base}`)
  expect(await changedLines(app, 'mine.txt')).toEqual(['-line 1. +one'])
  expect(await files(app)).toContain('src/new.txt: created +1 -0')
  expect(stateOfGit(app)).toEqual(before)
  expect(existsSync(join(app.root, 'sprung'))).toBe(false)
  expect(await app.call('edits.list', { limit: 5 })).toMatchObject({ edits: [] })
})

test('with no git either, rebuilds changes from the edits and says what it does not know', async () => {
  const app = await start({ 'a.txt': 'a\r\nb\r\nc', 'log.txt': 'old\n', 'gone.txt': 'x\n' })
  const { read, write, edit } = toolsOf(app)
  await turn(app, 'Covered', write('covered.txt', 'c\n'))
  await app.call('projects.updateSettings', { patch: { checkpoints: false } })
  await turn(
    app,
    'Work',
    ...[read('a.txt'), edit('a.txt', 'a', 'one'), edit('a.txt', 'one', 'uno')],
    ...[write('new.txt', '1\n2\n'), edit('new.txt', '2', 'two'), edit('new.txt', 'absent', 'x')],
    ...[write('../outside.txt', 'o\n'), bash('echo more >> log.txt; rm gone.txt')],
  )
  const outside = join(app.root, 'outside.txt')
  expect(await changes(app)).toEqual([
    `+ ${outside} +1 -0`,
    '~ a.txt +1 -1',
    '+ covered.txt +1 -0',
    '- gone.txt uncounted unknown',
    '~ log.txt uncounted unknown',
    '+ new.txt +2 -0',
  ])
  expect((await app.call('review.thread')).notes.join(' ')).toMatch(/no earlier commit: rebuilt/)
  expect(await changedLines(app, 'a.txt')).toEqual(['-a +uno'])
  expect(await app.call('review.diff', { path: 'log.txt' })).toMatchObject([
    { caption: expect.stringContaining('earlier content is unknown') },
  ])

  writeFiles(app.folder, { 'a.txt': 'a\r\nb\r\nc', 'new.txt': 'rewritten\n' })
  expect(await changes(app)).toContain('+ new.txt +2 -0 shared')
  expect(await files(app)).toContain('a.txt: modified 2 times (all taken back)')
})

test('reads a thread that Belay did not run from its stored actions alone', async () => {
  const app = await start({ 'a.ts': 'let a = 2\nlet b\n', 'b.txt': 'b\n', 'src/c.ts': 'c\n' })
  const edit = (path: string, from: string | null, to: string, basis: string) => {
    const diff = diffContents(path, from === null ? null : Buffer.from(from), Buffer.from(to))
    return { kind: 'edit', object: path, body: { type: 'edit', diff, basis } }
  }
  const ran = (command: string) => ({
    kind: 'terminal',
    body: { type: 'terminal', command, cwd: app.folder },
  })
  const actions: any[] = [
    { kind: 'read', object: 'src', body: { type: 'call' } },
    edit('a.ts', 'a = 1', 'a = 2', 'fragment'),
    edit('b.txt', null, 'b\n', 'unknown'),
    { ...ran('echo > src/c.ts'), status: 'error' },
    ran('echo > x.tmp; rm *.tmp; cat "no\0such"; cp -r src/ copy'),
  ]
  writeFiles(app.folder, { 'copy/.hidden': '', 'copy/deep/c.ts': 'c\n' })
  for (const [position, { body, ...action }] of actions.entries()) {
    const row = { id: randomUUID(), type: 'action', parentId: null, at: Date.now(), position }
    const item = { ...row, status: 'done', verb: '', object: '', checkpoint: null, ...action }
    app.engine.store.items.save(app.threadId, item)
    app.engine.store.items.saveDetail(item.id, { body, call: '{}', result: '' })
  }
  const copies = ['~ copy/.hidden uncounted unknown', '~ copy/deep/c.ts uncounted unknown']
  expect(await changes(app)).toEqual(['~ a.ts +1 -1', '~ b.txt uncounted unknown', ...copies])
  expect(await files(app)).toHaveLength(4)
})
