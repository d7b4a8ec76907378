import { randomBytes } from 'node:crypto'
import * as fs from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test, vi } from 'vitest'
import { builtinKit } from '../agents/builtin/testing/kit.ts'
import { storeDirOf } from '../history/folders.ts'
import { importOne, outline } from '../importers/testing/imports.ts'
import { ClaudeLog } from '../importers/testing/logs.ts'
import { projectOf } from '../parallel/testing/shop.ts'
import { TestEngine } from '../testing/engine.ts'
import { bytesOf, git, writeFiles } from '../testing/repository.ts'
import { say, tool } from '../testing/scripted-model.ts'
import { canMount, smallDisk } from '../testing/small-disk.ts'
import { tempFolder } from '../testing/temp.ts'

const agent = builtinKit('anthropic')
const FILES = { 'price.js': '2', 'src/cart.js': 'cart', '.env': 'DATABASE_URL=file:./shop.db\n' }

const troubleOf = async (app: TestEngine) => (await projectOf(app, app.projectId)).trouble

async function restore(app: TestEngine, checkpointId: string) {
  const preview = await app.call('restore.preview', { target: { checkpointId } })
  const all = { scope: 'everything', files: [...preview.files.keys()], databases: [] }
  return app.call('restore.confirm', { previewId: preview.id, ...all })
}

test('a folder that is deleted in a turn stops it, and comes back from its checkpoint', async () => {
  const app = await TestEngine.start({ agent, files: FILES, choices: { mode: 'full' } })
  new Database(app.path('shop.db')).exec("CREATE TABLE wares AS SELECT 'socks' AS name").close()
  app.model.on('Work', agent.write(app.path('new.js'), 'new'), () => {
    fs.rmSync(app.folder, { recursive: true })
    return agent.write(app.path('stray.js'), 'It would make the folder again.')
  })
  await app.turn('Work')
  expect((await app.items()).slice(-2)).toMatchObject([
    { title: 'The folder is gone, so this turn was stopped', detail: app.folder },
    { outcome: 'failed' },
  ])
  expect([fs.existsSync(app.folder), await troubleOf(app)]).toEqual([false, 'missing'])
  await expect(app.send('More')).rejects.toThrow(`The folder ${app.folder} is gone`)

  expect(await app.call('projects.recreate')).toMatchObject({ files: 4, problems: [] })
  expect(bytesOf(app.folder)).toEqual({
    ...FILES,
    'new.js': 'new',
    'shop.db': expect.stringContaining('socks'),
  })
  expect(await troubleOf(app)).toBeUndefined()
  expect((await app.call('trash.list')).files).toEqual([])
  await expect(app.call('projects.recreate')).rejects.toThrow('is still there')

  // Nothing has to ask whether it has come back.
  fs.renameSync(app.folder, `${app.folder} away`)
  await app.call('projects.check')
  expect(await troubleOf(app)).toBe('missing')
  fs.renameSync(`${app.folder} away`, app.folder)
  await app.until(async () => (await troubleOf(app)) === undefined)
})

test('a moved folder is located, joins the project opened there, and its agent goes on', async () => {
  const temp = tempFolder()
  const app = await TestEngine.start({ files: FILES })
  vi.stubEnv('TMPDIR', temp)
  onTestFinished(() => void vi.unstubAllEnvs())
  await app.call('projects.trust', { trusted: true })
  const rules = (folder: string) => join(folder, 'CLAUDE.md')
  app.model.on(
    'Remember plums',
    tool('Write', { file_path: rules(app.folder), content: 'Hi' }),
    say('Noted.'),
  )
  await app.send('Remember plums')
  await app.request()
  // What a running agent has in the system's temporary folder is private.
  const modes = fs.readdirSync(temp).map((name) => fs.statSync(join(temp, name)).mode & 0o077)
  expect(modes.filter(Boolean)).toEqual([])
  await app.allow()
  await app.idle()
  const grant = (folder: string) => ({ type: 'path', access: 'read', path: join(folder, 'src') })
  const { db } = app.engine.store
  db.run(
    'INSERT INTO project_grants VALUES (?, ?, ?)',
    'g',
    app.projectId,
    JSON.stringify(grant(app.folder)),
  )
  await app.call('threads.choose', { patch: { extraFolders: [app.path('src'), app.home] } })

  const [moved, other] = [
    join(app.root, 'moved'),
    tempFolder({ 'blog.md': '', 'price.js': '', x: '' }),
  ]
  await expect(app.call('projects.locate', { folder: other })).rejects.toThrow('is still there')
  fs.renameSync(app.folder, moved)
  expect((await app.call('projects.locate', { folder: other })).doubts).toEqual([
    expect.stringContaining(
      'looks like another project: few of its files are in the last checkpoint',
    ),
  ])
  writeFiles(moved, { 'price.js': 'only in the newer project' })
  const newer = await app.call('projects.open', { folder: moved })
  const thread = await app.call('threads.create', { projectId: newer.id })
  const saved = await app.call('checkpoints.save', { projectId: newer.id })
  const change = (projectId: string, patch: object) =>
    app.call('projects.updateSettings', { projectId, patch })
  await change(app.projectId, { precious: ['a.key'], autoCheckpoint: false })
  await change(newer.id, { precious: ['b.key'], setupCommand: 'make' })
  writeFiles(moved, { 'price.js': '3' })
  expect((await app.call('projects.locate', { folder: moved })).doubts).toEqual([
    expect.stringContaining('already a project in Belay'),
  ])
  await app.call('projects.locate', { folder: moved, confirmed: true })

  const { projects, threads } = await app.call('workspace.load')
  expect(projects).toMatchObject([
    { id: app.projectId, name: 'moved', folder: moved, trusted: true },
  ])
  expect(projects[0].settings).toMatchObject({
    precious: ['a.key', 'b.key'],
    autoCheckpoint: false,
    setupCommand: 'make',
  })
  expect(threads.find(({ id }: any) => id === thread.id).projectId).toBe(app.projectId)
  expect(await app.call('grants.inProject')).toEqual([{ id: 'g', grant: grant(moved) }])
  expect((await app.state()).choices.extraFolders).toEqual([join(moved, 'src'), app.home])
  expect(db.all('SELECT path FROM instruction_changes')).toEqual([{ path: rules(moved) }])
  await restore(app, saved.id)
  expect(bytesOf(moved)['price.js']).toBe('only in the newer project')
  git(storeDirOf(app.engine.dataFolder, app.projectId), 'fsck', '--no-dangling')

  await app.turn('Go on')
  expect((await app.items()).slice(-2)).toMatchObject([{ text: 'Done.' }, { outcome: 'done' }])
  const { text } = app.model.requests.at(-1)!
  expect(text).toContain('Remember plums')
  expect(text).toContain(`has moved from ${app.folder} to ${moved}`)
})

test.runIf(canMount)('a restore into a full or read-only folder changes nothing', async () => {
  const app = await TestEngine.start({ agent })
  const disk = smallDisk(app.folder, 2)
  writeFiles(app.folder, { '.gitignore': 'filler\n', a: 'old', large: randomBytes(300_000) })
  const { id } = await app.call('checkpoints.save')
  writeFiles(app.folder, { a: 'new', large: 'small' })
  const now = () => [
    app.read('a'),
    app.read('large'),
    fs.readdirSync(app.folder).filter((n) => n !== 'filler').length,
  ]

  disk.fill(50_000)
  // Both are written at once, so either may be the one that finds no room.
  await expect(restore(app, id)).rejects.toThrow(
    /^(a|large) can't be written: the disk is full\. The files are as they were before\. Free some space, then try again\.$/,
  )
  expect(now()).toEqual(['new', 'small', 3])
  disk.free()

  disk.remount('ro')
  await app.call('projects.check')
  expect(await troubleOf(app)).toBe('read-only')
  await expect(restore(app, id)).rejects.toThrow(
    'the disk is read-only. The files are as they were before. Make the folder writable, then try again.',
  )
  expect(now()).toEqual(['new', 'small', 3])

  disk.remount('rw')
  await app.call('projects.check')
  expect(await troubleOf(app)).toBeUndefined()
  expect(await restore(app, id)).toMatchObject({ outcome: 'done' })
  expect(app.read('a')).toBe('old')
})

test('a folder known only from imported sessions is absent, and may join a project', async () => {
  const app = await TestEngine.start({ agent, files: FILES })
  const { projects, threads } = app.engine.store
  const choices = { ...projects.choices(app.projectId), effort: 'high' }
  projects.rememberChoices(app.projectId, choices)
  await app.call('projects.trust', { trusted: false })
  const log = new ClaudeLog({ cwd: join(app.root, 'elsewhere') }).user('Tidy').say('Tidied.')
  const path = log.write(join(app.root, `${log.id}.jsonl`))
  await importOne(app, path)
  const { projectId } = app
  const trouble = () => app.call('projects.check').then(() => troubleOf(app))
  const own = threads.create(projectId, 'claude', choices)
  expect(await trouble()).toBe('absent')
  threads.mark(own, { empty: false })
  expect(await trouble()).toBe('missing')

  await app.call('projects.locate', { folder: app.folder, confirmed: true })
  expect(projects.list()).toMatchObject([{ folder: app.folder, trusted: false }])
  expect(projects.choices(projectId)).toEqual(choices)
  log.user('More').append(path)
  await importOne(app, path)
  expect(await outline(app)).toEqual(
    expect.arrayContaining([`notice: The folder is now ${app.folder}`, 'user: More']),
  )
})

test.runIf(canMount)('the folder that an unmounted disk leaves is not an emptied one', async () => {
  const app = await TestEngine.start({ agent, choices: { mode: 'full' } })
  const disk = smallDisk(app.folder, 2)
  writeFiles(app.folder, FILES)
  app.model.on('Work', () => {
    disk.unmount()
    return agent.command('touch stray')
  })
  await app.turn('Work')
  expect((await app.items()).at(-2)).toMatchObject({ title: expect.stringContaining('is gone') })
  await app.call('projects.check')
  expect([fs.readdirSync(app.folder), await troubleOf(app)]).toEqual([[], 'missing'])
  await expect(app.call('checkpoints.save')).rejects.toThrow('its disk is not connected')
  const [latest] = await app.call('checkpoints.list')
  await expect(restore(app, latest.id)).rejects.toThrow('its disk is not connected')

  // A disk that is there with nothing on it is just that.
  const next = smallDisk(app.folder, 2)
  await app.call('projects.check')
  expect(await troubleOf(app)).toBeUndefined()
  next.unmount()
  await app.call('projects.check')
  expect(await app.call('projects.recreate')).toMatchObject({ files: 3 })
  expect([bytesOf(app.folder), await troubleOf(app)]).toEqual([FILES, undefined])
})
