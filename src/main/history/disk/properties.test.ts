import * as fs from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ancestorsOf, onDisk } from './paths.ts'
import { project } from './testing/project.ts'

const name = fc.constantFrom('a', 'a.b', 'A', 'é ', 'x\udcff', '_a', 'notes.json')
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'))
const step = fc.record({
  path,
  kind: fc.constantFrom('file', 'file', 'file', 'link', 'folder', 'remove', 'chmod', 'move'),
  other: name,
  content: fc.uint8Array({ maxLength: 6 }),
  bits: fc.constantFrom(0o644, 0o755, 0o600, 0o664, 0o700),
})
type Step = typeof step extends fc.Arbitrary<infer T> ? T : never
const steps = fc.array(step, { maxLength: 10, size: 'max' })

function perform(folder: string, { path, kind, other, content, bits }: Step) {
  const at = (part: string) => onDisk(folder, part)
  const stat = (part: string) => fs.lstatSync(at(part), { throwIfNoEntry: false })
  const remove = (part: string) => {
    const bytes = Buffer.from(at(part))
    if (!stat(part)?.isDirectory()) return stat(part) && fs.unlinkSync(bytes)
    for (const child of ['a', 'a.b', 'A', 'é ', 'x\udcff', '_a', 'notes.json'])
      remove(`${part}/${child}`)
    fs.rmdirSync(bytes)
  }
  for (const above of ancestorsOf(path)) {
    if (stat(above)?.isDirectory()) continue
    remove(above)
    fs.mkdirSync(at(above))
  }
  const old = stat(path)
  if (kind === 'chmod') {
    if (old && !old.isSymbolicLink()) fs.chmodSync(at(path), old.isFile() ? bits : bits | 0o700)
  } else if (kind === 'move') {
    if (!old || path.split('/')[0] === other) return
    remove(other)
    fs.renameSync(at(path), at(other))
  } else {
    if (kind !== 'file' || !old?.isFile()) remove(path)
    if (kind === 'file') fs.writeFileSync(at(path), content, { mode: bits })
    if (kind === 'link') fs.symlinkSync(onDisk('.', other), at(path))
    if (kind === 'folder') fs.mkdirSync(at(path))
  }
}

test('restore gives back the checkpoint, and either undo gives back the state before', async () => {
  const property = fc.asyncProperty(steps, steps, fc.boolean(), async (first, second, byRevert) => {
    const p = project()
    for (const one of first) perform(p.folder, one)
    const original = p.state()
    const { id } = await p.store.save()
    for (const one of second) perform(p.folder, one)
    const changed = p.state()
    const { span } = await p.restore(id)
    expect(p.state()).toEqual(original)
    await (byRevert ? p.revert(span) : p.restore(span.before))
    expect(p.state()).toEqual(changed)
    await p.store.close()
  })
  await fc.assert(property, { seed: 20, numRuns: 100 })
})

test('reverting every span, all at once, gives back the start', async () => {
  const property = fc.asyncProperty(
    steps,
    fc.array(steps, { maxLength: 3 }),
    async (first, later) => {
      const p = project()
      for (const one of first) perform(p.folder, one)
      const original = p.state()
      const spans = []
      for (const some of later)
        spans.push(await p.during(() => some.map((one) => perform(p.folder, one))))
      await p.revert(...spans)
      expect(p.state()).toEqual(original)
      await p.store.close()
    },
  )
  await fc.assert(property, { seed: 21, numRuns: 60 })
})

test('a long-lived store, quick or not, sees what a new one sees', async () => {
  const p = project()
  const how = fc.constantFrom('full', 'quick', 'quick', 'reopened', 'compacted')
  const property = fc.asyncProperty(steps, how, async (some, way) => {
    if (way === 'reopened') await p.store.close()
    if (way === 'compacted') await p.store.compact([])
    for (const one of some) perform(p.folder, one)
    const { id } = await p.store.save({ quick: way !== 'full' })
    const fresh = project({}, { folder: p.folder }).store
    expect(id).toBe((await fresh.save()).id)
    await fresh.close()
  })
  await fc.assert(property, { seed: 22, numRuns: 80, endOnFailure: true })
  p.expectSoundStore()
})
