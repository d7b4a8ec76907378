import type { ChildProcess } from 'node:child_process'
import { subscribe } from 'node:diagnostics_channel'
import { expect, test } from 'vitest'
import { applied, manyFiles, project, quietly, summary } from './testing/project.ts'
import type { Progress } from './types.ts'

test('saves, compares, restores and undoes through its own process', async () => {
  const p = project({ 'a.txt': 'one\ntwo\n', 'src/b.txt': 'b\n' })
  const store = p.open()
  const original = p.state()
  const first = await store.save()
  expect(first).toMatchObject({ fileCount: 2, head: null })
  p.write({ 'a.txt': 'one\n2\nthree\n', 'new/c.bin': Buffer.of(0, 1) })
  p.remove('src')
  const edited = p.state()

  const changes = await store.changes({ before: first.id, after: (await store.save()).id })
  expect(summary(changes)).toEqual(['M a.txt', 'A new/c.bin', 'D src/b.txt'])
  expect(await store.countLines(changes)).toEqual([
    { added: 2, removed: 1 },
    null,
    { added: 0, removed: 1 },
  ])
  expect((await store.diff(changes[0]!)).hunks).toBe('@@ -1,2 +1,3 @@\n one\n-two\n+2\n+three')

  const { plan, span } = await p.restore(first.id, {}, store)
  expect(summary(plan.changes)).toEqual(['M a.txt', 'D new/c.bin', 'A src/b.txt'])
  expect(p.state()).toEqual(original)
  await applied(store, (await store.planRevert([span])).changes)
  expect(p.state()).toEqual(edited)
  p.expectSoundStore()
})

const started: ChildProcess[] = []
subscribe('child_process', (message: any) => started.push(message.process))
const children = () =>
  started.flatMap(({ pid, exitCode, signalCode }) => (exitCode === null && !signalCode ? pid! : []))

test('a store starts nothing until it must, and lets its process go when idle', async () => {
  const p = project({ a: 'a' }, { idleMs: 100 })
  const store = p.open()
  await store.compact(() => [])
  expect([await store.recover(), await store.sizeInBytes(), children()]).toEqual([null, 0, []])
  const { id } = await store.save()
  expect(children()).toHaveLength(1)
  await expect.poll(children).toEqual([])
  expect((await store.save({ quick: true })).id).toBe(id)
  expect(await store.sizeInBytes()).toBeGreaterThan(0)
  await store.close()
  expect(children()).toEqual([])
  await expect(store.save()).rejects.toThrow('closed')
})

test('long work reports progress and can be cancelled, running or waiting', async () => {
  const p = project(manyFiles(3000))
  const store = p.open()
  const stop = new AbortController()
  const running = store.save({ signal: stop.signal, onProgress: () => stop.abort() })
  const waiting = store.save({ signal: stop.signal })
  await expect(waiting).rejects.toMatchObject({ name: 'AbortError' })
  await expect(running).rejects.toMatchObject({
    name: 'AbortError',
    message: 'The work was cancelled.',
  })
  const phases = new Set()
  const { fileCount } = await store.save({ onProgress: ({ phase }) => phases.add(phase) })
  expect([fileCount, ...phases]).toEqual([3000, 'scanning', 'saving'])
  p.expectSoundStore()
})

test('nothing is written if the safety snapshot is not recorded, or on a cancel', async () => {
  const p = project({ a: 'old' })
  const store = p.open()
  const { id } = await store.save()
  p.write({ a: 'new' })
  const { changes } = await store.planRestore(id)
  const failure = new Error('No room for the row.')
  const apply = (onSafetySaved: () => void | Promise<void>, signal?: AbortSignal) =>
    store.apply(changes, { label: 'test', onSafetySaved, signal })
  await expect(apply(() => Promise.reject(failure))).rejects.toBe(failure)
  const stop = new AbortController()
  await expect(apply(() => stop.abort(), stop.signal)).rejects.toThrow('cancelled')
  expect(Object.keys(p.state()).map(p.read)).toEqual(['new'])
})

test('if its process is killed mid-restore, the store puts the files right and goes on', async () => {
  const p = project(manyFiles(400))
  const store = p.open()
  const { id } = await store.save()
  p.write(manyFiles(400, () => 'changed'))
  const changed = p.state()
  const { changes } = await store.planRestore(id)
  const [pid] = children()
  let killed = false
  const onProgress = ({ phase }: Progress) => {
    if (phase === 'writing') killed ||= process.kill(pid!, 'SIGKILL')
  }
  await expect(store.apply(changes, { ...quietly, onProgress })).rejects.toThrow(
    /process stopped \(SIGKILL\).*The files are as they were before/s,
  )
  expect(p.state()).toEqual(changed)
  expect((await store.save()).fileCount).toBe(400)
})

test('`keep` sees a save that was asked for before the compaction', async () => {
  const p = project({ a: 'a' })
  const store = p.open()
  const kept: string[] = []
  void store.save().then(({ id }) => kept.push(id))
  await store.compact(() => kept)
  expect(p.saved(kept[0]!)).toEqual(['a'])
})
