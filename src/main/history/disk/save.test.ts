import { randomBytes } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder, writeFiles } from '../../testing/temp.ts'
import { manyFiles, project, summary, timesOf } from './testing/project.ts'

const similar = (index: number) => `${'a line that every file has\n'.repeat(40)}${index}\n`
const sizeOf = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .reduce(
      (sum, item) => sum + (item.isFile() ? fs.statSync(join(item.parentPath, item.name)).size : 0),
      0,
    )

/** A stamp is trusted only once the clock has moved on from it. */
const outgrowStamp = (path: string) =>
  expect.poll(() => Date.now() - fs.statSync(path).ctimeMs).toBeGreaterThan(50)

test('an edit that keeps the size and the modification time is seen', async () => {
  const p = project({ a: 'one' })
  fs.utimesSync(p.at('a'), 1000, 1000)
  await outgrowStamp(p.at('a'))
  const span = await p.during(async () => {
    // With no watcher left, only the stat cache can tell.
    await p.store.close()
    p.write({ a: 'two' })
    fs.utimesSync(p.at('a'), 1000, 1000)
  })
  expect(summary(await p.store.changes(span))).toEqual(['M a'])
})

test('after a restart, only changed files are read; a damaged cache is ignored', async () => {
  const p = project({ same: 'same', edited: 'one' })
  await outgrowStamp(p.at('edited'))
  await p.store.save()
  await p.store.close()
  p.write({ edited: 'two' })
  const reopened = p.reopen()
  const { id } = await reopened.save()
  expect(reopened.unremembered).toBe(1)
  await reopened.close()
  fs.truncateSync(join(p.storeDir, 'belay/stat-cache'), 100)
  expect([(await reopened.save()).id, reopened.unremembered]).toEqual([id, 2])
})

test.each([false, true])(
  'every one of many files written at once is seen (quick: %s)',
  async (quick) => {
    const count = quick ? 50_000 : 4000
    const p = project(manyFiles(20))
    const before = (await p.store.save()).id
    for (let i = 0; i < count; i++) fs.writeFileSync(p.at(`d${i % 20}/new${i}`), `${i % 3000}`)
    const after = (await p.store.save({ quick })).id
    expect(await p.store.changes({ before, after })).toHaveLength(count)
    // A write through a name outside the folder gives the watcher nothing to hint at.
    const twin = join(tempFolder(), 'twin')
    fs.linkSync(p.at('d7/new7'), twin)
    fs.writeFileSync(twin, 'edited')
    const last = (await p.store.save()).id
    expect(summary(await p.store.changes({ before: after, after: last }))).toEqual(['M d7/new7'])
  },
)

test.each([
  ['git', process.env.PATH],
  ['no git', ''],
])('a large first checkpoint outlives the repository, with %s', async (_, PATH) => {
  const p = project(manyFiles(600, similar), { env: { PATH } })
  p.commitAll()
  p.git('gc', '-q')
  p.write({ 'd1/f1.txt': similar(2), untracked: 'new' })
  const [original, times] = [p.state(), timesOf(p.at('.git'))]
  const { id, fileCount } = await p.store.save()
  expect([fileCount, timesOf(p.at('.git'))]).toEqual([601, times])
  p.git('update-ref', '-d', 'refs/heads/main')
  p.git('rm', '-rqf', '.')
  p.git('reflog', 'expire', '--expire=now', '--all')
  p.git('gc', '-q', '--prune=now')
  p.remove('.git')
  p.expectSoundStore()
  await p.restore(id)
  expect(p.state()).toEqual(original)
})

test('a repository that lacks its own objects is saved from the files', async () => {
  const p = project(manyFiles(600))
  p.commitAll()
  p.remove(`.git/objects/${p.git('hash-object', 'd1/f1.txt').slice(0, 2)}`)
  expect((await p.store.save()).fileCount).toBe(600)
  p.expectSoundStore()
})

test("the person's signing, hooks, filters and GIT_DIR have no effect", async () => {
  const decoy = tempFolder()
  const env = { GIT_DIR: decoy, GIT_OBJECT_DIRECTORY: decoy, GIT_TRACE: join(decoy, 'trace') }
  const p = project({ ...manyFiles(600), '.gitattributes': '* filter=spy\n' }, { env })
  p.commitAll()
  const spy = join(p.home, 'reference-transaction')
  fs.writeFileSync(spy, `#!/bin/sh\ntouch ${decoy}/ran\n`, { mode: 0o755 })
  const config = `[commit]\ngpgsign\n[gpg]\nprogram=${spy}\n[filter "spy"]\nclean=${spy}\n`
  writeFiles(p.home, { '.gitconfig': `${config}[core]\nhooksPath=${p.home}\nfsmonitor=${spy}\n` })
  const { id } = await p.store.save()
  await p.store.compact([id])
  expect([p.saved(id).length, fs.readdirSync(decoy)]).toEqual([601, []])
})

test('the home folder, what holds it, and too many files are refused', async () => {
  const home = join(tempFolder({ 'me/a': '' }), 'me')
  const at = (folder: string) => project({}, { folder, env: { HOME: home } })
  const own = at(home)
  await expect(own.store.save()).rejects.toThrow('is your home folder')
  expect(fs.existsSync(own.storeDir)).toBe(false)
  await expect(at(dirname(home)).store.save()).rejects.toThrow('far more than a project')

  const p = project(manyFiles(40), { fileLimit: 39 })
  await expect(p.store.save()).rejects.toThrow('more than 39 files')
  expect(sizeOf(join(p.storeDir, 'objects'))).toBe(0)
  p.write({ '.gitignore': 'd1\n' })
  expect((await p.store.save()).fileCount).toBe(39)
})

test('more than the disk can hold is refused before anything is written', async () => {
  const p = project()
  const { bavail, bsize } = fs.statfsSync(p.folder)
  for (let bytes = 0; bytes < bavail * bsize * 1.2; bytes += 1e8) {
    p.write({ [bytes]: '' })
    fs.truncateSync(p.at(String(bytes)), 1e8)
  }
  await expect(p.store.save()).rejects.toThrow('could fill the disk')
  expect(sizeOf(join(p.storeDir, 'objects'))).toBe(0)
})

test.each([
  ['git', process.env.PATH],
  ['no git', ''],
])('compacting frees what was dropped and keeps the rest, with %s', async (_, PATH) => {
  const p = project({}, { env: { PATH } })
  const long = randomBytes(60_000).toString('hex')
  const ids = []
  for (const version of ['1', '2', '3']) {
    p.write({ a: long + version })
    ids.push((await p.store.save()).id)
  }
  p.write({ bulky: randomBytes(2_000_000) })
  await outgrowStamp(p.at('bulky'))
  const dropped = (await p.store.save()).id
  await p.store.compact(ids)
  expect(sizeOf(p.storeDir)).toBeLessThan(400_000)
  p.expectSoundStore()
  await expect(p.store.planRestore(dropped)).rejects.toThrow('no longer in the store')

  // The stat cache must not go on vouching for content that was dropped.
  await p.store.close()
  expect((await p.store.save({ quick: true })).id).toBe(dropped)
  p.expectSoundStore()
  for (const [index, id] of ids.entries()) {
    await p.restore(id)
    expect(p.read('a')).toBe(long + (index + 1))
  }
})

test('a store that was deleted or compacted by another process is noticed', async () => {
  const p = project({ a: 'a' })
  await outgrowStamp(p.at('a'))
  const { id } = await p.store.save()
  await p.reopen().compact([])
  expect(p.saved((await p.store.save({ quick: true })).id)).toEqual(['a'])
  fs.rmSync(p.storeDir, { recursive: true })
  expect((await p.store.save({ quick: true })).id).toBe(id)
  p.expectSoundStore()
})
