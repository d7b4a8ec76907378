import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../testing/temp.ts'
import { fs } from './fs.ts'
import { onDisk } from './paths.ts'
import {
  applied,
  manyFiles,
  project,
  quietly,
  stateOf,
  summary,
  timesOf,
} from './testing/project.ts'

type Project = ReturnType<typeof project>

/** Checks that a restore takes `act` back, and that restoring the safety snapshot brings it again. */
async function expectRoundTrip(p: Project, act: () => unknown) {
  const original = p.state()
  const { id } = await p.store.save()
  await act()
  const changed = p.state()
  expect(changed).not.toEqual(original)
  const { safety, plan } = await p.restore(id)
  expect(p.state()).toEqual(original)
  await p.restore(safety.id)
  expect(p.state()).toEqual(changed)
  p.expectSoundStore()
  return plan
}

test('uncommitted edits and untracked files come back, and .git is not touched', async () => {
  const p = project({ staged: 'committed\n' })
  p.commitAll()
  p.write({ staged: 'committed\nstaged\n' })
  p.git('add', 'staged')
  p.write({
    staged: 'committed\nstaged\nunstaged\n',
    untracked: Buffer.of(0, 255, 13),
    '.git/index.lock': '',
  })
  const times = timesOf(p.at('.git'))
  await expectRoundTrip(p, () => {
    p.write({ staged: 'overwritten' })
    p.remove('untracked')
  })
  expect(timesOf(p.at('.git'))).toEqual(times)
})

test('after a commit on another branch, files go back and HEAD stays', async () => {
  const p = project({ a: 'one' })
  p.commitAll()
  p.git('pack-refs', '--all')
  const head = () => p.git('rev-parse', 'HEAD').trim()
  const saved = await p.store.save()
  expect(saved.head).toEqual({ branch: 'main', commit: head() })
  p.git('switch', '-qc', 'feature/x')
  p.write({ a: 'two' })
  p.git('commit', '-qam', 'Two')
  const moved = { branch: 'feature/x', commit: head() }
  const { plan, after } = await p.restore(saved.id)
  expect([plan.now.head, after.head, p.read('a')]).toEqual([moved, moved, 'one'])
  p.git('switch', '-q', '--detach')
  expect((await p.store.save()).head).toEqual({ branch: null, commit: moved.commit })
})

test.each([false, true])(
  'an empty folder is a checkpoint (repository: %s)',
  async (isRepository) => {
    const p = project()
    if (isRepository) p.git('init', '-q', '-b', 'main')
    const plan = await expectRoundTrip(p, () => p.write({ 'src/new': 'new' }))
    expect(plan.now.head).toEqual(isRepository ? { branch: 'main', commit: null } : null)
  },
)

test('line ends come back as they were, whatever git would convert', async () => {
  const p = project({
    '.gitattributes': '* text=auto\n',
    lf: 'a\nb\n',
    crlf: 'a\r\nb\r\n',
    mixed: 'a\r\nb\n',
  })
  p.commitAll()
  p.git('config', 'core.autocrlf', 'true')
  await expectRoundTrip(p, () => p.write({ lf: 'a\r\nb\r\n', crlf: 'a\nb\n', mixed: 'a\nb\r\n' }))
})

test('names are taken literally, down to their bytes', async () => {
  const names = [
    '日本語.txt',
    'a b"c',
    '[id].tsx',
    'a\\b',
    '*',
    '-rf',
    ':(top)',
    'line\nbreak',
    ' ',
    '...',
  ]
  names.push(
    '__proto__',
    'x.asar',
    'git~1',
    '\ufffd',
    '\ufeffbom',
    'bad\udcff',
    'bad\udcfe',
    '💀\udc80',
  )
  const p = project({ 'i.tsx': 'bystander' })
  fs.mkdirSync(onDisk(p.folder, 'dir\udce9'))
  const paths = [...names, 'dir\udce9/inner'].map((name) => onDisk(p.folder, name))
  paths.forEach((path, index) => fs.writeFileSync(path, `file ${index}`))
  const plan = await expectRoundTrip(p, () => paths.forEach((path) => fs.rmSync(path)))
  expect(plan.changes.map(({ path }) => path)).toEqual([...names, 'dir\udce9/inner'].sort())
})

test('files in submodules and nested repositories come back; no .git is touched', async () => {
  const library = project({ 'lib.c': 'library' })
  library.commitAll()
  const p = project({ top: 'top' })
  p.commitAll()
  p.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.folder, 'sub')
  p.git('init', '-q', 'fresh')
  p.write({ 'fresh/draft': 'never committed' })
  const gitTimes = () => [timesOf(p.at('.git')), timesOf(p.at('fresh/.git')), p.read('sub/.git')]
  const times = gitTimes()
  await expectRoundTrip(p, () => {
    p.write({ 'sub/lib.c': 'broken', 'sub/new.c': 'new' })
    p.remove('fresh/draft')
  })
  expect(gitTimes()).toEqual(times)
})

test('a repository made since keeps its .git', async () => {
  const p = project()
  const { id } = await p.store.save()
  p.git('init', '-q', 'clone')
  p.write({ 'clone/a': 'a' })
  await p.restore(id)
  expect(fs.readdirSync(p.at('clone'))).toEqual(['.git'])
})

test('kinds and permission bits come back, and nothing is written through a link', async () => {
  const outside = tempFolder({ target: 'not ours', 'dir/inner': 'not ours' })
  const p = project({
    file: 'mine',
    'dir/inner': 'mine',
    'run.sh': '#!',
    'keys/id': 'secret',
    'full/a': 'a',
  })
  fs.symlinkSync(join(outside, 'target'), p.at('link'))
  fs.mkdirSync(p.at('empty/nested'), { recursive: true })
  fs.mkdirSync(p.at('was-empty'))
  for (const [path, bits] of Object.entries({ 'run.sh': 0o750, 'keys/id': 0o400, keys: 0o700 })) {
    fs.chmodSync(p.at(path), bits)
  }
  const times = timesOf(outside)
  await expectRoundTrip(p, () => {
    for (const path of ['file', 'dir', 'link', 'empty', 'keys']) p.remove(path)
    fs.symlinkSync(join(outside, 'target'), p.at('file'))
    fs.symlinkSync(join(outside, 'dir'), p.at('dir'))
    p.write({ link: 'a file now', 'was-empty/a': 'a', empty: 'a file now' })
    fs.chmodSync(p.at('run.sh'), 0o644)
    fs.chmodSync(p.at('full'), 0o711)
  })
  expect(timesOf(outside)).toEqual(times)
})

test('another name for a hard-linked file keeps its content', async () => {
  const p = project({ a: 'old' })
  const { id } = await p.store.save()
  p.write({ a: 'new' })
  const twin = join(tempFolder(), 'twin')
  fs.linkSync(p.at('a'), twin)
  await p.restore(id)
  expect([p.read('a'), fs.readFileSync(twin, 'utf8')]).toEqual(['old', 'new'])
})

test('in a subfolder of a repository, its rules hold and nothing outside changes', async () => {
  const outer = project({ '.gitignore': '*.log\n/app/out\n', other: 'one', 'app/a': 'one' })
  outer.commitAll()
  const p = project({}, { folder: outer.at('app') })
  const { id, head } = await p.store.save()
  outer.write({ other: 'two', 'app/a': 'two', 'app/x.log': 'log', 'app/out/b': 'built' })
  const { plan } = await p.restore(id)
  expect(summary(plan.changes)).toEqual(['M a'])
  expect([outer.read('other'), head?.branch]).toEqual(['two', 'main'])
})

test('of 100 files, only the edited one is written', async () => {
  const p = project(manyFiles(100))
  const { id } = await p.store.save()
  p.write({ 'd7/f7.txt': 'edited' })
  const others = () => timesOf(p.folder).filter((line) => !/^d7(\/f7.txt)? /.test(line))
  const times = others()
  await p.restore(id)
  expect([p.read('d7/f7.txt'), others()]).toEqual(['file 7\n', times])
})

test('5 MB comes back; 5 GB and a FIFO are never opened, and are named', async () => {
  const medium = Buffer.alloc(5_000_000, 'medium')
  const p = project({ medium, huge: '' })
  fs.truncateSync(p.at('huge'), 5 * 2 ** 30)
  fs.utimesSync(p.at('huge'), 1, 2)
  execFileSync('mkfifo', [p.at('pipe')])
  const huge = fs.statSync(p.at('huge'))
  const { id } = await p.store.save()
  p.remove('medium')
  const { plan } = await p.restore(id)
  expect(fs.readFileSync(p.at('medium')).equals(medium)).toBe(true)
  expect(fs.statSync(p.at('huge'))).toEqual(huge)
  expect(plan.notCovered).toEqual([
    { path: 'huge', reason: 'too-large' },
    { path: 'pipe', reason: 'special' },
  ])
})

test('a file that crossed the size limit either way is left as it is', async () => {
  const p = project({ grows: 'small', shrinks: '' })
  fs.truncateSync(p.at('shrinks'), 2 ** 30)
  const { id } = await p.store.save()
  fs.truncateSync(p.at('grows'), 2 ** 30)
  p.write({ shrinks: 'small' })
  const plan = await p.store.planRestore(id)
  expect([plan.changes, plan.notCovered.map(({ path }) => path)]).toEqual([
    [],
    ['grows', 'shrinks'],
  ])
})

test('a file is not put back over a folder that holds ignored files', async () => {
  const p = project({ '.gitignore': '*.dat\n', out: 'a file' })
  const { id } = await p.store.save()
  p.remove('out')
  p.write({ 'out/only.dat': 'only copy' })
  const { plan } = await p.restore(id)
  expect(plan.notCovered.map(({ path }) => path)).toEqual(['out', 'out/only.dat'])
  expect(p.read('out/only.dat')).toBe('only copy')
})

test('part of a plan can be applied, unless what stays is in the way', async () => {
  const p = project({ a: 'old', b: 'old', c: 'a file' })
  const { id } = await p.store.save()
  p.remove('c')
  p.write({ a: 'new', b: 'new', 'c/inner': 'new' })
  const { changes } = await p.store.planRestore(id)
  const only = (name: string) => changes.filter(({ path }) => path === name)
  await applied(p.store, only('a'))
  await expect(applied(p.store, only('c'))).rejects.toThrow(
    "c can't be put back while c/inner stays.",
  )
  expect(['a', 'b', 'c/inner'].map(p.read)).toEqual(['old', 'new', 'new'])
})

test.each(['the preview', 'the safety snapshot'])(
  'a file edited after %s is kept',
  async (when) => {
    const p = project({ a: 'old', b: 'old' })
    const { id } = await p.store.save()
    p.write({ a: 'new', b: 'new' })
    const { changes } = await p.store.planRestore(id)
    const edit = () => p.write({ b: 'typed just now' })
    if (when === 'the preview') edit()
    const result = await p.store.apply(changes, { ...quietly, onSafetySaved: edit })
    expect(result).toEqual({ outcome: 'stale', paths: ['b'] })
    expect(Object.keys(p.state()).map(p.read)).toEqual(['new', 'typed just now'])
  },
)

test.each(['../escape', '/etc/x', 'a//b', '.git/config', 'sub/.git/HEAD'])(
  '%s is refused',
  async (path) => {
    const p = project({ a: 'a' })
    const span = await p.during(() => p.write({ b: 'b' }))
    const [change] = await p.store.changes(span)
    await expect(applied(p.store, [{ ...change!, path }])).rejects.toThrow(path)
    expect(Object.keys(stateOf(p.folder))).toEqual(['a', 'b'])
  },
)

test('a folder that was deleted whole can be restored once it exists again', async () => {
  const p = project({ 'src/a': 'a' })
  const { id } = await p.store.save()
  p.remove('.')
  await expect(p.store.planRestore(id)).rejects.toThrow('is gone. Create it again')
  fs.mkdirSync(p.folder)
  await p.restore(id)
  expect(p.read('src/a')).toBe('a')
})
