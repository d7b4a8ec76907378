import {
  chmodSync,
  existsSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { TestEngine } from '../testing/engine.ts'
import { bytesOf, commitAll, git, writeFiles, type Files } from '../testing/repository.ts'
import { say, tool } from '../testing/scripted-model.ts'
import { lines, PERSON, stampsOf, summarise } from './testing/samples.ts'

const UNCOMMITTED = { type: 'uncommitted' }

async function start(files: Files) {
  const app = await TestEngine.start({
    files,
    homeFiles: { '.gitconfig': PERSON },
    choices: { mode: 'full' },
  })
  commitAll(app.folder)
  const groups = (scope: object = UNCOMMITTED) => app.call('repository.changes', { scope })
  const unstaged = async () => (await groups()).at(-1)
  const file = async (path: string) => ({
    type: 'file',
    ...(await unstaged()).files.find((row: any) => row.path === path),
  })
  const hunk = async (path: string, index: number) => {
    const input = { scope: UNCOMMITTED, group: 'unstaged', file: await file(path) }
    const { hunkIds } = await app.call('repository.diff', input)
    return { ...input.file, type: 'hunk', hunkId: hunkIds[index] }
  }
  const all = async () => ({ type: 'group', version: (await unstaged()).version })
  const discard = (selection: object) => app.call('repository.discard', { selection })
  const undo = ({ editId }: any) =>
    app.call('edits.setReverted', { target: { editIds: [editId] }, reverted: true })
  return { app, groups, file, hunk, all, discard, undo }
}

test('discards hunks and files, saves them first, and can undo that', async () => {
  const { app, groups, hunk, all, discard, undo } = await start({
    ...{ '.gitattributes': '*.bat text eol=crlf\n', 'run.bat': lines(20, {}, '\r\n') },
    ...{ 'a b"c': lines(20), '-x': 'gone\n', 'logo.png': Buffer.of(0, 1), link: 'a file\n' },
  })
  const committed = bytesOf(app.folder)
  writeFiles(app.folder, { 'a b"c': lines(20, { 10: 'staged' }) })
  git(app.folder, 'add', '-A')
  writeFiles(app.folder, {
    'a b"c': lines(20, { 1: 'top', 10: 'staged', 20: 'bottom' }).slice(0, -1),
    'run.bat': lines(20, { 1: 'top', 20: 'bottom' }, '\r\n'),
    ...{ 'logo.png': Buffer.of(0, 2), 'new/日本語.txt': 'only copy\n' },
  })
  for (const path of ['-x', 'link']) rmSync(app.path(path))
  symlinkSync('logo.png', app.path('link'))
  chmodSync(app.path('logo.png'), 0o700)
  const repository = stampsOf(app.path('.git'))

  expect((await discard(await hunk('a b"c', 1))).text).toBe('Discarded a change to a b"c')
  expect(app.read('a b"c')).toBe(lines(20, { 1: 'top', 10: 'staged' }))
  await discard(await hunk('run.bat', 0))
  expect(app.read('run.bat')).toBe(lines(20, { 20: 'bottom' }, '\r\n'))
  const before = bytesOf(app.folder)
  const discarded = await discard(await all())
  expect(bytesOf(app.folder)).toEqual({ ...committed, 'a b"c': lines(20, { 10: 'staged' }) })
  expect(summarise(await groups())).toEqual(['staged modified a b"c'])
  expect(statSync(app.path('logo.png')).mode & 0o777).toBe(0o600)
  expect(existsSync(app.path('new'))).toBe(false)
  expect(stampsOf(app.path('.git'))).toEqual(repository)

  await app.call('threads.delete')
  const label = 'Before you discarded the changes to 6 files'
  expect((await app.call('checkpoints.list'))[0]).toMatchObject({ kind: 'safety', label })
  expect((await undo(discarded)).text).toBe('Undid discarding the changes to 6 files')
  expect(bytesOf(app.folder)).toEqual(before)
  expect(readlinkSync(app.path('link'))).toBe('logo.png')
})

test("refuses to discard what has changed, or what a checkpoint can't save", async () => {
  const { app, groups, file, hunk, all, discard } = await start({ 'a.txt': 'a\n' })
  const database = new Database(app.path('data.db'))
  database.exec('CREATE TABLE orders (id)')
  git(app.folder, 'add', 'data.db')
  database.exec('INSERT INTO orders VALUES (1)').close()
  writeFiles(app.folder, { 'a.txt': 'shown\n', 'huge.bin': '', 'vendor/a': 'a\n' })
  commitAll(app.path('vendor'))
  writeFiles(app.folder, { '.env': 'DATABASE_URL=file:./app.db\n', 'data.db-wal': '' })
  new Database(app.path('app.db')).exec('CREATE TABLE users (id)').close()
  truncateSync(app.path('huge.bin'), 110_000_000)
  const shown = [await file('a.txt'), await hunk('a.txt', 0), await all()]
  writeFiles(app.folder, { 'a.txt': 'newer\n' })
  const before = await groups()

  for (const selection of shown) await expect(discard(selection)).rejects.toThrow('changed since')
  await expect(discard(await file('huge.bin'))).rejects.toThrow('too large for a checkpoint')
  await expect(discard(await file('vendor'))).rejects.toThrow('a repository of its own')
  await expect(discard(await file('data.db'))).rejects.toThrow('a SQLite database')
  await expect(discard(await file('app.db'))).rejects.toThrow('app.db')
  await expect(discard(await file('data.db-wal'))).rejects.toThrow("A checkpoint can't save")
  await expect(discard(await all())).rejects.toThrow('nothing was discarded')
  expect(await groups()).toEqual(before)
})

test('in a subfolder, discards there and commits only what was shown as staged', async () => {
  const { app, groups, all, discard } = await start({ 'web/c.txt': 'c\n', 'c.txt': 'outside\n' })
  app.projectId = (await app.call('projects.open', { folder: app.path('web') })).id
  app.threadId = (await app.call('threads.create')).id
  writeFiles(app.folder, { 'web/c.txt': 'changed\n', 'c.txt': 'changed\n' })
  await discard(await all())
  expect(bytesOf(app.folder)).toEqual({ 'web/c.txt': 'c\n', 'c.txt': 'changed\n' })

  writeFiles(app.folder, { 'web/a.txt': 'a\n' })
  await app.call('repository.stage', { group: 'unstaged', selection: await all() })
  const commit = (message: string, [{ version }]: any) =>
    app.call('repository.commit', { message, staged: version })
  const shown = await groups()
  writeFiles(app.folder, { 'b.txt': 'b\n' })
  git(app.folder, 'add', 'b.txt')
  await expect(commit(' \n', shown)).rejects.toThrow('The commit message is empty')
  await expect(commit('Add a', shown)).rejects.toThrow('What is staged has changed')
  expect((await commit('Add both', await groups())).outcome).toBe('done')
  expect(await groups()).toEqual([])
})

test("gives each turn's changes, and doesn't blame a discard on the agent", async () => {
  const { app, groups, file, discard } = await start({ 'a.txt': lines(20), 'mine.txt': 'old\n' })
  const waitForTest = 'touch ../running; until [ -e ../go ]; do sleep 0.05; done'
  const bash = (command: string) => [tool('Bash', { command }), say('Done.')]
  app.model.on('First', ...bash("sed -i '1s/.*/agent/' a.txt"))
  app.model.on('Second', ...bash(`${waitForTest}; echo end >> a.txt; echo b > b.txt`))
  await app.turn('First')
  writeFiles(app.folder, { 'a.txt': lines(20, { 1: 'agent', 10: 'mine' }), 'mine.txt': 'new\n' })
  await app.send('Second')
  await app.until(() => existsSync(app.path('../running')))
  await discard(await file('mine.txt'))
  writeFiles(app.root, { go: '' })
  await app.idle()

  expect(app.read('mine.txt')).toBe('old\n')
  const turns = await app.call('repository.turns')
  expect(turns.map(({ prompt }: any) => prompt)).toEqual(['Second', 'First'])
  const ofTurn = async (turnId: string | null) => summarise(await groups({ type: 'turn', turnId }))
  expect(await ofTurn(null)).toEqual(['turn modified a.txt', 'turn created b.txt'])
  expect(await ofTurn(turns[1].id)).toEqual(['turn modified a.txt'])
  const scope = { type: 'turn', turnId: null }
  const input = { scope, group: 'turn', file: { path: 'a.txt', from: null } }
  const { parts } = await app.call('repository.diff', input)
  expect(parts).toMatchObject([{ added: 1, removed: 0, hunks: expect.stringContaining('+end') }])
  const lastLine = (await app.items('turn-end')).at(-1)
  await app.call('edits.setReverted', { target: { itemId: lastLine.id }, reverted: true })
  expect((await groups(scope))[0].notes).toEqual(['This has been reverted since.'])
})
