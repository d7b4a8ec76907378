import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { afterAll, expect, test, vi } from 'vitest'
import { project, workerPath } from './testing/project.ts'

const script = fileURLToPath(new URL('./testing/faulty-store.ts', import.meta.url))
type Project = ReturnType<typeof project>

// Some of these start dozens of processes, which takes long on a busy machine.
vi.setConfig({ testTimeout: 400_000 })

const compileCache = fs.mkdtempSync(join(tmpdir(), 'belay-test-'))
afterAll(() => fs.rmSync(compileCache, { recursive: true }))

function run(p: Project, fault: object, target?: string) {
  const env = { ELECTRON_RUN_AS_NODE: '1', NODE_COMPILE_CACHE: compileCache }
  const job = JSON.stringify({ options: { ...p.options, workerPath }, target, fault })
  const { signal, stdout, stderr } = spawnSync(process.execPath, [script, job], { env })
  return { killed: signal === 'SIGKILL', error: String(stdout).trim(), safety: String(stderr) }
}

/** A checkpoint, and since then one change of every kind. */
async function changedProject() {
  const p = project({ edited: 'old', 'gone/deleted': 'old', swapped: 'a file', script: '#!' })
  const original = p.state()
  const { id } = await p.store.save()
  await p.store.close()
  p.remove('gone')
  p.remove('swapped')
  p.write({ edited: 'only copy', 'swapped/inner': 'only copy too', 'new/created': 'and this' })
  fs.chmodSync(p.at('script'), 0o755)
  return { p, id, original, changed: p.state() }
}

test('a restore killed at any step is finished or rolled back, and can be undone', async () => {
  const outcomes = new Set()
  for (let killAt = 0, killed = true; killed; killAt++) {
    const { p, id, original, changed } = await changedProject()
    const result = run(p, { killAt }, id)
    killed = result.killed
    expect(result.error).toBe('')
    const recovery = await p.store.recover()
    outcomes.add(recovery?.outcome)
    if (recovery) {
      expect(recovery).toMatchObject({ label: 'cut short', safety: result.safety, detail: null })
      expect(p.state()).toEqual(recovery.outcome === 'finished' ? original : changed)
    } else expect([original, changed]).toContainEqual(p.state())
    expect(await p.store.recover()).toBeNull()
    if (result.safety) await p.restore(result.safety)
    expect(p.state()).toEqual(changed)
    await p.store.close()
  }
  expect(outcomes).toEqual(new Set([undefined, 'rolled-back', 'finished']))
})

test('a save killed at any step harms neither the folder nor the store', async () => {
  let killAt = 0
  for (let killed = true; killed; killAt++) {
    const p = project({ a: 'old' })
    const { id } = await p.store.save()
    await p.store.close()
    p.write({ a: 'new', 'd/b': 'more' })
    const changed = p.state()
    killed = run(p, { killAt }).killed
    expect(p.state()).toEqual(changed)
    p.expectSoundStore()
    const { safety } = await p.restore(id)
    expect(Object.keys(p.state()).map(p.read)).toEqual(['old'])
    await p.restore(safety.id)
    expect(p.state()).toEqual(changed)
    await p.store.close()
  }
  expect(killAt).toBeGreaterThan(10)
})

test('a compaction killed at any step keeps what it was told to', async () => {
  let killAt = 0
  for (let killed = true; killed; killAt += 2) {
    const p = project({ a: 'kept' })
    const { before } = await p.during(() => p.write({ a: 'dropped' }))
    await p.store.close()
    killed = run(p, { killAt, compact: [before] }).killed
    const { safety } = await p.restore(before)
    expect(p.read('a')).toBe('kept')
    await p.restore(safety.id)
    expect(p.read('a')).toBe('dropped')
    await p.store.close()
  }
  expect(killAt).toBeGreaterThan(10)
})

test('recovery leaves alone, and names, a file that was edited after the crash', async () => {
  for (let killAt = 9; ; killAt += 3) {
    const { p, id, changed } = await changedProject()
    expect(run(p, { killAt }, id).killed).toBe(true)
    if (p.read('edited') !== 'old') continue
    p.write({ edited: 'typed since' })
    expect(await p.store.recover()).toMatchObject({
      outcome: 'rolled-back',
      detail: 'Left as found, because something else has written there: edited.',
    })
    return expect(p.state()).toEqual({ ...changed, edited: expect.stringContaining('typed since') })
  }
})

test.each([
  ['renameSync', '/swapped$', 'EACCES', "swapped can't be written: permission denied."],
  ['unlinkSync', '/created', 'EROFS', "new/created can't be written: the disk is read-only."],
  ['openSync', '/.belay-', 'ENOSPC', "edited can't be written: the disk is full."],
])('a restore whose %s fails on %s is rolled back', async (call, path, code, message) => {
  const { p, id, changed } = await changedProject()
  const { error } = run(p, { call, path, code }, id)
  expect(error).toContain(message)
  expect(error).toContain('The files are as they were before.')
  expect(p.state()).toEqual(changed)
  expect(await p.store.recover()).toBeNull()
})

test.each([
  ['openSync', '/edited', 'EACCES', /^edited can't be read: permission denied/],
  ['readdirSync', '/new', 'EACCES', /^new can't be read: permission denied/],
  ['lstatSync', '/script', 'EIO', /^script can't be read: EIO/],
  ['renameSync', '/objects/', 'ENOSPC', /^The disk that holds the checkpoints .* is full/],
])(
  'a save whose %s fails on %s says why, and adds no snapshot',
  async (call, path, code, message) => {
    const { p, id } = await changedProject()
    expect(run(p, { call, path, code }).error).toMatch(message)
    expect(fs.readdirSync(join(p.storeDir, 'refs/belay/snapshots'))).toEqual([id])
  },
)

test.each(['', 'garbage'])('an object left as %j is whole once saved again', async (damage) => {
  const p = project({ a: 'precious' })
  const { id } = await p.store.save()
  const oid = p.git('hash-object', 'a').trim()
  const harm = () =>
    fs.writeFileSync(join(p.storeDir, 'objects', oid.slice(0, 2), oid.slice(2)), damage)
  const stored = () => p.git('--git-dir', p.storeDir, 'show', `${id}:a`)
  harm()
  p.write({ a: 'precious' })
  await p.store.save()
  expect(stored()).toBe('precious')

  harm()
  p.write({ a: 'other' })
  await expect(p.restore(id)).rejects.toThrow(/a can't be written: The saved copy .* damaged/)
  expect(p.read('a')).toBe('other')
})

test('an emptied object is saved again after a restart, though its file is untouched', async () => {
  const p = project({ a: 'precious' })
  const { id } = await p.store.save()
  await p.store.close()
  const oid = p.git('hash-object', 'a').trim()
  fs.writeFileSync(join(p.storeDir, 'objects', oid.slice(0, 2), oid.slice(2)), '')
  expect((await p.reopen().save()).id).toBe(id)
  p.expectSoundStore()
})

test('a damaged copy of a file about to be overwritten is mended first', async () => {
  const p = project({ a: 'old' })
  const span = await p.during(() => p.write({ a: 'only copy' }))
  await p.store.compact([span.before, span.after])
  const packs = join(p.storeDir, 'objects/pack')
  const index = join(
    packs,
    fs.readdirSync(packs).find((name) => name.endsWith('.idx'))!,
  )
  const oid = p.git('hash-object', 'a').trim()
  const line = p
    .git('verify-pack', '-v', index)
    .split('\n')
    .find((row) => row.startsWith(oid))!
  const offset = Number(line.split(/ +/)[4])
  const pack = index.replace(/idx$/, 'pack')
  fs.chmodSync(pack, 0o600)
  fs.writeFileSync(pack, fs.readFileSync(pack).fill(0, offset + 4, offset + 8))

  const { safety } = await p.restore(span.before)
  await p.store.compact([safety.id])
  await p.restore(safety.id)
  expect(p.read('a')).toBe('only copy')
})
