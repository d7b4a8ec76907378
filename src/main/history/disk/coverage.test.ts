import * as fs from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { tempFolder, writeFiles } from '../../testing/temp.ts'
import { project, summary, timesOf } from './testing/project.ts'

const saved = async (p: ReturnType<typeof project>, quick = false) =>
  p.saved((await p.store.save({ quick })).id)

test('ignored data survives when .gitignore is emptied', async () => {
  const p = project({ '.gitignore': 'data/\nlater/\n', 'data/rows': 'only copy' })
  const span = await p.during(() => p.write({ '.gitignore': '', 'later/rows': 'only copy' }))
  expect(summary(await p.store.changes(span))).toEqual(['M .gitignore', 'A later/rows'])
  const { plan } = await p.restore(span.before)
  expect(summary(plan.changes)).toEqual(['M .gitignore'])
  expect(plan.notCovered.map(({ path }) => path)).toEqual(['data/', 'later/'])
  expect(['data/rows', 'later/rows'].map(p.read)).toEqual(['only copy', 'only copy'])
})

test('data survives when it and its rule both came after the checkpoint', async () => {
  const p = project({ a: 'a' })
  const { id } = await p.store.save()
  p.write({ '.gitignore': 'data/\n', 'data/rows': 'only copy' })
  const { plan } = await p.restore(id)
  expect(plan.notCovered).toEqual([{ path: 'data/', reason: 'ignored' }])
  expect(Object.keys(p.state())).toEqual(['a', 'data', 'data/rows'])
})

test('a saved file comes back though it has been ignored since, and that can be undone', async () => {
  const p = project({ 'notes/a': 'mine', 'notes/b': 'mine' })
  const { id } = await p.store.save()
  p.write({ '.gitignore': 'notes\n', 'notes/a': 'overwritten', 'notes/c': 'unknown' })
  p.remove('notes/b')
  const changed = p.state()
  const { span } = await p.restore(id)
  expect(['notes/a', 'notes/b', 'notes/c'].map(p.read)).toEqual(['mine', 'mine', 'unknown'])
  await p.restore(span.before)
  expect(p.state()).toEqual(changed)
})

test('an ignored .env comes back; node_modules is left, and named', async () => {
  const p = project({
    '.gitignore': '.env\nnode_modules\n',
    '.env': 'KEY=1',
    'node_modules/x/.env': '1',
  })
  const { id } = await p.store.save()
  p.write({ '.env': 'KEY=', 'node_modules/x/.env': '2' })
  const { plan } = await p.restore(id)
  expect(['.env', 'node_modules/x/.env'].map(p.read)).toEqual(['KEY=1', '2'])
  expect(plan.notCovered).toEqual([{ path: 'node_modules/', reason: 'ignored' }])
})

test('a precious pattern reaches into an ignored folder only by naming it', async () => {
  const files = [
    '.env/bin/python',
    '.tool/rules/a.md',
    '.tool/cache',
    'keys/deep/k',
    'conf/x.local',
  ]
  const p = project({ '.gitignore': '*\n', ...Object.fromEntries(files.map((path) => [path, ''])) })
  p.store.setCoverage({ precious: ['.env*', '.tool/rules/*.md', 'keys/', '*.local'], exclude: [] })
  expect(await saved(p)).toEqual(['.tool/rules/a.md', 'keys/deep/k'])
})

test('with no ignore rules, the usual bulk is skipped unless it is tracked', async () => {
  const p = project({ 'target/kept': '' })
  p.commitAll()
  p.write({ 'web/node_modules/x': '', '.venv/y': '', 'target/built': '', 'src/target': '' })
  expect(await saved(p)).toEqual(['src/target', 'target/kept'])
})

test.each([
  ['git', process.env.PATH],
  ['no git', ''],
])("the person's and the repository's own rules hold, with %s", async (_, PATH) => {
  const p = project({ 'a.swp': '', 'b.tmp': '', 'c.bak': '', 'D.TMP': '' }, { env: { PATH } })
  p.git('init', '-q')
  writeFiles(p.home, { '.config/git/ignore': '*.swp\n', ignores: '*.bak\n' })
  expect(await saved(p)).toEqual(['D.TMP', 'b.tmp', 'c.bak'])
  p.write({ '.git/info/exclude': '*.tmp\n' })
  expect(await saved(p, true)).toEqual(['D.TMP', 'c.bak'])
  writeFiles(p.home, { '.gitconfig': '[core]\n\texcludesFile = ~/ignores\n' })
  p.git('config', 'core.ignorecase', 'true')
  expect(await saved(p, true)).toEqual(['a.swp'])
})

test.each([['--index-version=2'], ['--index-version=4'], ['--split-index']])(
  'a tracked file is covered though ignored (%s)',
  async (flag) => {
    const p = project({
      '.gitignore': 'out\n',
      'out/deep/kept': '',
      'out/deep/kept2': '',
      'out/other': '',
    })
    p.commitAll()
    expect(await saved(p)).toEqual(['.gitignore'])
    p.git('add', '-f', 'out/deep/kept')
    p.git('add', '-fN', 'out/deep/kept2')
    p.git('update-index', ...flag.split('='))
    expect(await saved(p, true)).toEqual(['.gitignore', 'out/deep/kept', 'out/deep/kept2'])
  },
)

test('linked worktrees and SHA-256 repositories are understood', async () => {
  const main = project({ '.gitignore': '*.gen\n', 'a.gen': '' })
  main.git('init', '-q', '--object-format=sha256')
  main.git('add', '-f', '.')
  main.git('commit', '-qm', 'Commit')
  const folder = join(tempFolder(), 'tree')
  main.git('worktree', 'add', '-qb', 'side', folder)
  const p = project({}, { folder })
  const { id, head } = await p.store.save()
  expect(p.saved(id)).toEqual(['.gitignore', 'a.gen'])
  expect(head).toEqual({ branch: 'side', commit: main.git('rev-parse', 'HEAD').trim() })
})

test('a project that an outer repository ignores is saved all the same', async () => {
  const outer = project({ '.gitignore': '*\n', 'code/app/a': '' })
  outer.git('init', '-q')
  expect(await saved(project({}, { folder: outer.at('code/app') }))).toEqual(['a'])
})

test('what is covered is what git would add, for any rules', async () => {
  const folder = fc.constantFrom('', 'a/', '[x]/', 'a/b c/', '[x]/a/', 'a/b c/*/', '!/')
  const file = fc.tuple(folder, fc.constantFrom('f', 'g.o', 'b')).map((parts) => parts.join(''))
  const body = fc.constantFrom(
    '*.o',
    'f',
    '/f',
    'a',
    'a/',
    'b c',
    'b c/',
    '*',
    '*/',
    'a/**',
    '**/b',
    'a/f',
    '/*',
    'f ',
  )
  const pattern = fc.tuple(fc.constantFrom('', '', '!'), body).map((parts) => parts.join(''))
  const rules = fc.array(fc.tuple(folder, fc.array(pattern, { minLength: 1, maxLength: 3 })), {
    maxLength: 4,
  })
  const p = project()
  p.git('init', '-q')
  const property = fc.asyncProperty(
    fc.array(file, { minLength: 8 }),
    rules,
    async (files, layers) => {
      for (const name of fs.readdirSync(p.folder)) if (name !== '.git') p.remove(name)
      p.write(Object.fromEntries(files.map((path) => [path, ''])))
      for (const [where, lines] of layers) p.write({ [`${where}.gitignore`]: lines.join('\n') })
      const untracked = p.git('ls-files', '-zo', '--exclude-standard').split('\0').slice(0, -1)
      // A file that changed just as it became ignored stays for one save.
      await p.store.save()
      expect((await saved(p)).sort()).toEqual(untracked.sort())
    },
  )
  await fc.assert(property, { seed: 11, numRuns: 120 })
})

test('an ignored file that an edit tool names is covered from then on', async () => {
  const p = project({ '.gitignore': 'dist\n', 'dist/old.js': 'built', 'dist/other.js': 'built' })
  const start = (await p.store.save()).id
  const include = ['dist/old.js', 'dist/new.js']
  const span = await p.during(
    () => p.write({ 'dist/old.js': 'edited', 'dist/new.js': 'new' }),
    include,
  )
  expect(summary(await p.store.changes(span))).toEqual(['A dist/new.js', 'M dist/old.js'])
  await p.store.close()
  expect(await saved(p)).toEqual(['.gitignore', 'dist/new.js', 'dist/old.js'])

  expect((await p.store.planRestore(start)).changes).toEqual([])
  const firstCovered = include.map((path) => ({ path, snapshot: span.before }))
  const restored = await p.restore(start, { firstCovered })
  expect(fs.readdirSync(p.at('dist'))).toEqual(['old.js', 'other.js'])
  expect(p.read('dist/old.js')).toBe('built')
  await p.revert(restored.span)
  expect(include.map(p.read)).toEqual(['edited', 'new'])
})

test('naming a link covers the ignored file behind it', async () => {
  const p = project({ '.gitignore': 'real\n', 'real/a': 'one' })
  fs.symlinkSync('real', p.at('link'))
  const span = await p.during(() => p.write({ 'link/a': 'two' }), ['link/a'])
  expect(summary(await p.store.changes(span))).toEqual(['M real/a'])
})

test('excluded files, skipped folders and the store itself are never saved or written', async () => {
  const folder = tempFolder({ a: 'a', 'app.db': 'one', 'data/belay.db': 'ours' })
  const p = project({}, { folder, storeDir: join(folder, 'store'), skip: [join(folder, 'data')] })
  const { id } = await p.store.save()
  p.store.setCoverage({ precious: [], exclude: ['app.db'] })
  p.write({ 'app.db': 'two', 'app.db-wal': 'log' })
  const times = timesOf(p.at('data'))
  expect(await saved(p, true)).toEqual(['a'])
  const { plan } = await p.restore(id)
  expect(plan.notCovered.map(({ path, reason }) => `${reason} ${path}`)).toEqual([
    'excluded app.db',
    'excluded data/',
    'excluded store/',
  ])
  p.remove('app.db')
  expect((await p.store.planRestore(id)).changes).toEqual([])
  expect([timesOf(p.at('data')), p.read('app.db-wal')]).toEqual([times, 'log'])
})

test('a file that stops being tracked falls under the ignore rules', async () => {
  const p = project({ '.gitignore': '*.gen\n', 'd/a.gen': '', 'd/b': '' })
  p.git('init', '-q')
  p.git('add', '-f', '.')
  expect(await saved(p)).toEqual(['.gitignore', 'd/a.gen', 'd/b'])
  p.git('rm', '-rq', '--cached', 'd')
  expect(await saved(p, true)).toEqual(['.gitignore', 'd/b'])
})

test('files that change just as they become ignored are seen to, and then let go', async () => {
  const p = project({ 'data/x': 'one', 'data/y': 'one', 'data/z': 'one' })
  const span = await p.during(() => {
    p.write({ '.gitignore': 'data/\n', 'data/y': 'two', 'data/new': 'never covered' })
    p.remove('data/x')
  })
  expect(summary(await p.store.changes(span))).toEqual(['A .gitignore', 'D data/x', 'M data/y'])
  expect(p.saved(span.after)).toEqual(['.gitignore', 'data/y'])
  expect(await saved(p)).toEqual(['.gitignore'])
})
