import type { ChildProcess } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { setImmediate } from 'node:timers/promises'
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

test('a call whose process is killed is made again in a new one, but only once', async () => {
  const p = project({ a: 'old' })
  const store = p.open()
  const killedDuring = async <Value>(call: () => Promise<Value>, andTheNext = false) => {
    const [pid] = children()
    // Stopped, it can't answer before the kill.
    process.kill(pid!, 'SIGSTOP')
    const answer = call()
    await setImmediate()
    const killNext = (message: any) => process.nextTick(() => message.process.kill('SIGKILL'))
    if (andTheNext) subscribe('child_process', killNext)
    process.kill(pid!, 'SIGKILL')
    return answer.finally(() => unsubscribe('child_process', killNext))
  }
  const first = await store.save()
  p.write({ b: 'new' })
  expect((await killedDuring(() => store.save({ quick: true }))).fileCount).toBe(2)
  expect(summary((await killedDuring(() => store.planRestore(first.id))).changes)).toEqual(['D b'])
  await expect(killedDuring(() => store.save(), true)).rejects.toThrow('process stopped (SIGKILL)')
  p.expectSoundStore()
})

test('the changes between two snapshots are remembered, until a compaction drops them', async () => {
  const p = project({ a: 'old', b: 'old' })
  const store = p.open()
  const before = (await store.save()).id
  p.write({ a: 'new', b: 'new' })
  const span = { before, after: (await store.save()).id }
  expect(summary((await store.changes(span)).splice(0))).toEqual(['M a', 'M b'])
  expect(summary(await store.changes({ ...span, paths: ['b'] }))).toEqual(['M b'])
  const [pid] = children()
  process.kill(pid!, 'SIGSTOP')
  expect(summary(await store.changes(span))).toEqual(['M a', 'M b'])
  process.kill(pid!, 'SIGCONT')
  await store.compact(() => [span.after])
  await expect(store.changes(span)).rejects.toThrow()
})

test('`keep` sees a save that was asked for before the compaction', async () => {
  const p = project({ a: 'a' })
  const store = p.open()
  const kept: string[] = []
  void store.save().then(({ id }) => kept.push(id))
  await store.compact(() => kept)
  expect(p.saved(kept[0]!)).toEqual(['a'])
})
