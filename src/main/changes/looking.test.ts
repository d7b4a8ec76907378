import { chmodSync, existsSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commitAll } from '../testing/repository.ts'
import { tempFolder } from '../testing/temp.ts'
import { readBranches } from './git/branches.ts'
import { planPullRequest } from './git/pull-request.ts'
import { findRepository } from './git/repository.ts'
import { stage, unstage } from './git/stage.ts'
import { diffOf, listBranch, listUncommitted } from './repository-changes.ts'
import { Checkout } from './testing/checkout.ts'
import { lines, stampsOf, summarise, writeScript } from './testing/samples.ts'

test('lists every kind of change, with its counts and its diff', async () => {
  const shop = await Checkout.of({
    ...{ 'both.txt': lines(3), 'gone.txt': 'x\n', 'old.txt': lines(20), 'run.sh': 'ls\n' },
    ...{ 'logo.png': Buffer.of(0, 1), 'end.txt': 'a\n', link: 'a file\n', '.gitignore': 'dist\n' },
  })
  shop.git('mv', 'old.txt', 'new.txt')
  shop.write({ 'both.txt': lines(3, { 1: 'staged' }), 'new.txt': lines(20, { 2: 'moved' }) })
  shop.git('add', '-A')
  shop.write({ 'both.txt': lines(4, { 1: 'staged' }), 'logo.png': Buffer.of(0, 2), 'end.txt': 'a' })
  shop.write({ 'src/fresh.ts': 'one\ntwo\n', 'dist/out.js': '', 'vendor/lib/a': '' })
  commitAll(shop.path('vendor/lib'))
  shop.remove('gone.txt')
  shop.remove('link')
  symlinkSync('end.txt', shop.path('link'))
  chmodSync(shop.path('run.sh'), 0o755)

  const rows = (await shop.groups()).flatMap(({ name, files }) =>
    files.map(({ change, path, from, counts, remark }) =>
      [name, change, path, from, counts && `+${counts.added}-${counts.removed}`, remark]
        .filter(Boolean)
        .join(' '),
    ),
  )
  expect(rows).toEqual([
    'staged modified both.txt +1-1',
    'staged renamed new.txt old.txt +1-1',
    'unstaged modified both.txt +1-0',
    'unstaged modified end.txt +1-1',
    'unstaged deleted gone.txt +0-1',
    'unstaged modified link +1-1 now a link',
    'unstaged modified logo.png',
    'unstaged modified run.sh +0-0 now executable',
    'unstaged created src/fresh.ts +2-0',
    'unstaged created vendor/lib a repository',
  ])
  const diff = async (path: string) => (await shop.diff('unstaged', path)).parts[0]!
  expect((await diff('end.txt')).hunks).toBe('@@ -1 +1 @@\n-a\n+a\n\\ No newline at end of file')
  expect(await diff('logo.png')).toMatchObject({ binary: true, hunks: '' })
  expect(await diff('src/fresh.ts')).toMatchObject({ change: 'created', added: 2 })
  expect(await diff('link')).toMatchObject({ added: 1, removed: 1 })
  expect((await shop.diff('staged', 'new.txt')).parts[0]!.hunks).toContain('-line 2\n+moved')
})

test('takes odd names as they are', async () => {
  const names = ['*', '-x', ':(top)a', '[id].tsx', 'a\tb\nc', 'a b"c', 'i.tsx', '日本語.txt']
  const shop = await Checkout.of(Object.fromEntries(names.map((name) => [name, 'old\n'])))
  const latin = Buffer.concat([Buffer.from(shop.path('本')), Buffer.of(0xe9)])
  writeFileSync(latin, 'old\n')
  shop.commit({})
  names.forEach((name, index) => shop.write({ [name]: `new ${index}\n` }))
  writeFileSync(latin, `new ${names.length}\n`)

  const { files } = await shop.group('unstaged')
  expect(files.map(({ path }) => path)).toEqual([...names, '本\udce9'])
  for (const [index, file] of files.entries()) {
    expect(file.counts).toEqual({ added: 1, removed: 1 })
    const { parts, hunkIds } = (await diffOf(shop.repository, 'unstaged', file))!
    expect(parts[0]!.hunks).toBe(`@@ -1 +1 @@\n-old\n+new ${index}`)
    const selection =
      index % 2 ? { type: 'file' as const } : { type: 'hunk' as const, hunkId: hunkIds[0]! }
    await stage(shop.repository, 'unstaged', { ...file, ...selection })
    expect(shop.git('diff', '--cached', '--name-only', '-z').split('\0')).toHaveLength(index + 2)
  }
  await unstage(shop.repository, await shop.all('staged'))
  expect(shop.git('diff', '--cached')).toBe('')
})

test('tells a file from the folder that took its place', async () => {
  const shop = await Checkout.of({ docs: 'a file\n' })
  shop.remove('docs')
  shop.write({ 'docs/a.md': 'inside\n' })
  await stage(shop.repository, 'unstaged', await shop.all('unstaged'))
  expect(await shop.summary()).toEqual(['staged deleted docs', 'staged created docs/a.md'])
  expect((await shop.diff('staged', 'docs')).parts[0]!.hunks).toBe('@@ -1 +0,0 @@\n-a file')
  await unstage(shop.repository, await shop.all('staged'))
  expect(await shop.summary()).toEqual(['unstaged deleted docs', 'unstaged created docs/a.md'])
})

test('looking changes no byte or time under .git, and runs none of its programs', async () => {
  const shop = await Checkout.of({
    'a.txt': 'a\n',
    'same.txt': 's\n',
    '.gitattributes': '* diff=x',
  })
  shop.addRemote()
  shop.git('push', '-q', 'origin', 'main')
  shop.git('switch', '-q', '-c', 'topic')
  shop.commit({ 'b.txt': 'b\n' })
  shop.write({ 'a.txt': 'staged\n' })
  shop.git('add', 'a.txt')
  shop.write({ 'a.txt': 'unstaged\n', 'new.txt': 'new\n' })
  // Unchanged but touched, which is what makes git want to refresh its index.
  utimesSync(shop.path('same.txt'), 1000, 1000)
  const program = writeScript(shop.home, 'program', 'touch "$HOME/ran"')
  for (const key of ['core.fsmonitor', 'diff.external', 'diff.x.command', 'diff.x.textconv']) {
    shop.git('config', key, program)
  }
  shop.git('config', 'core.untrackedCache', 'true')
  Object.assign(shop.env, { GIT_EXTERNAL_DIFF: program, GIT_DIR: shop.home, GIT_DIFF_OPTS: '-u0' })
  const before = stampsOf(shop.path('.git'))

  const { repository } = await shop.open('')
  await readBranches(repository)
  await planPullRequest(repository)
  const groups = [...(await shop.groups()), ...(await listBranch(repository, {}))]
  expect(summarise(groups)).toHaveLength(4)
  for (const { name, files } of groups) {
    for (const file of files) {
      expect((await diffOf(repository, name as 'staged', file))!.parts[0]!.added).toBe(1)
    }
  }
  expect(stampsOf(shop.path('.git'))).toEqual(before)
  expect(existsSync(join(shop.home, 'ran'))).toBe(false)
})

test('knows a folder with no repository, one with no commit, and a detached HEAD', async () => {
  const shop = await Checkout.of(null)
  expect(await findRepository(tempFolder(), shop.env)).toBeNull()
  await expect(findRepository(shop.root, { PATH: shop.home })).rejects.toThrow('not installed')
  const nothing = { push: null, base: null }
  expect(await readBranches(shop.repository)).toMatchObject({
    branch: 'main',
    commit: null,
    ...nothing,
  })
  expect(await listBranch(shop.repository, {})).toEqual([])
  shop.write({ 'a.txt': 'a\n' })
  await stage(shop.repository, 'unstaged', await shop.file('unstaged', 'a.txt'))
  expect((await shop.diff('staged', 'a.txt')).parts[0]).toMatchObject({
    change: 'created',
    added: 1,
  })
  await unstage(shop.repository, await shop.file('staged', 'a.txt'))
  expect(await shop.summary()).toEqual(['unstaged created a.txt'])

  shop.commit({})
  shop.git('switch', '-q', '--detach')
  shop.commit({ 'b.txt': 'b\n' })
  const base = { remote: null, branch: 'main', commits: 1 }
  expect(await readBranches(shop.repository)).toMatchObject({ branch: null, push: null, base })
  expect(summarise(await listBranch(shop.repository, {}))).toEqual(['branch created b.txt'])
})

test('shows the conflicts of a merge, and marks them as resolved', async () => {
  const shop = await Checkout.of({ 'a.txt': 'base\n', 'b.txt': 'base\n' })
  shop.git('switch', '-q', '-c', 'theirs')
  shop.commit({ 'a.txt': 'theirs\n', 'b.txt': 'theirs\n', 'c.txt': 'c\n' })
  shop.git('switch', '-q', 'main')
  shop.remove('b.txt')
  shop.commit({ 'a.txt': 'ours\n' })
  expect(() => shop.git('merge', 'theirs')).toThrow()

  expect((await readBranches(shop.repository)).inProgress).toBe('merge')
  const { files } = await shop.group('conflicted')
  expect(files.map(({ remark }) => remark)).toEqual(['both changed it', 'deleted by us'])
  const { parts, hunkIds } = await shop.diff('conflicted', 'a.txt')
  expect(parts[0]!.hunks).toContain('+<<<<<<< HEAD\n ours\n+=======\n+theirs')
  expect(hunkIds).toEqual([])
  await unstage(shop.repository, await shop.all('staged'))
  shop.write({ 'a.txt': 'settled\n' })
  shop.remove('b.txt')
  await stage(shop.repository, 'conflicted', await shop.all('conflicted'))
  expect(await shop.summary()).toEqual(['staged modified a.txt', 'unstaged created c.txt'])
})

test('keeps to a subfolder of a worktree, but shows all that a commit would hold', async () => {
  const shop = await Checkout.of({ '[web]/a.txt': 'a\n', 'api/b.txt': 'b\n', 'api/c.txt': 'c\n' })
  shop.git('worktree', 'add', '-q', '-b', 'topic', 'tree')
  shop.write({ 'tree/[web]/a.txt': '1\n', 'tree/api/b.txt': '2\n', 'tree/api/c.txt': '3\n' })
  shop.git('-C', 'tree', 'add', 'api/b.txt')
  const { repository } = await shop.open('tree/[web]')

  expect(await shop.summary()).toEqual(['staged modified ../api/b.txt', 'unstaged modified a.txt'])
  expect((await shop.diff('staged', '../api/b.txt')).parts[0]!.hunks).toContain('+2')
  await stage(repository, 'unstaged', await shop.all('unstaged'))
  expect(shop.git('-C', 'tree', 'status', '-s')).toBe(
    'M  [web]/a.txt\nM  api/b.txt\n M api/c.txt\n',
  )
  shop.git('-C', 'tree', 'commit', '-q', '-m', 'Both')
  expect(summarise(await listBranch(repository, {}))).toEqual(['branch modified a.txt'])
  const outside = { path: '../../secret', from: null }
  await expect(diffOf(repository, 'unstaged', outside)).rejects.toThrow('not in this repository')
})

test('looks into a submodule without writing, and stages it once it has a new commit', async () => {
  const shop = await Checkout.of({ 'a.txt': 'a\n' })
  const library = await Checkout.of({ 'lib.txt': 'one\n', 'same.txt': 'same\n' })
  shop.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'lib')
  shop.commit({})
  shop.write({ 'lib/lib.txt': 'two\n' })
  utimesSync(shop.path('lib/same.txt'), 1000, 1000)
  const before = stampsOf(shop.path('.git'))
  expect((await shop.diff('unstaged', 'lib')).parts[0]!.hunks).toContain('-dirty')
  expect(stampsOf(shop.path('.git'))).toEqual(before)
  const stageIt = async () => stage(shop.repository, 'unstaged', await shop.file('unstaged', 'lib'))
  await expect(stageIt()).rejects.toThrow('committed there first')
  shop.git('-C', 'lib', 'commit', '-q', '-a', '-m', 'Two')
  await stageIt()
  expect(await shop.summary()).toEqual(['staged modified lib'])
})

test('compares a branch with the point where it left its base', async () => {
  const shop = await Checkout.of({ 'a.txt': lines(9) })
  const base = async () => (await readBranches(shop.repository)).base
  expect(await base()).toBeNull()
  shop.git('switch', '-q', '-c', 'topic')
  shop.git('mv', 'a.txt', 'b.txt')
  shop.commit({})
  shop.git('switch', '-q', 'main')
  shop.commit({ 'later.txt': 'on main\n' })
  shop.git('switch', '-q', 'topic')
  expect(summarise(await listBranch(shop.repository, {}))).toEqual(['branch renamed b.txt'])

  shop.addRemote()
  shop.git('push', '-q', 'origin', 'main', 'main:trunk', 'topic:release/1')
  expect(await base()).toEqual({ remote: 'origin', branch: 'main', commits: 1 })
  shop.git('remote', 'set-head', 'origin', 'trunk')
  shop.git('push', '-q', '-u', 'origin', 'topic')
  expect(await base()).toEqual({ remote: 'origin', branch: 'trunk', commits: 1 })
  shop.git('branch', '-q', '-u', 'origin/release/1')
  expect(await base()).toEqual({ remote: 'origin', branch: 'release/1', commits: 0 })
})

test('gives a long list by pages, and stages all of it', async () => {
  const shop = await Checkout.of({})
  shop.write(Object.fromEntries(Array.from({ length: 250 }, (_, at) => [`f${1000 + at}`, 'x\n'])))
  const [last] = await listUncommitted(shop.repository, { unstaged: 9 })
  expect(last).toMatchObject({ total: 250, page: 2 })
  expect(last!.files.map(({ path }) => path).slice(0, 1)).toEqual(['f1200'])
  expect(last!.files).toHaveLength(50)
  await stage(shop.repository, 'unstaged', { type: 'group', version: last!.version })
  expect(await shop.groups()).toMatchObject([{ name: 'staged', total: 250 }])
})
