import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../testing/temp.ts'
import { lines, workspace } from './testing/workspace.ts'

test('says who changed each file, and keeps what others did', async () => {
  const w = workspace({ mine: '0', theirs: '0', hand: '0', both: lines(), tangled: lines() })
  mkdirSync(join(w.folder, 'empty'))
  const [a, b] = [w.thread('A'), w.thread('B')]
  const message = await a.say('Go')
  expect((await a.edit('mine', '1\n')).effect).toEqual({ files: 1, added: 1, removed: 1 })
  await a.run('npm install', { lock: 'x\n', 'empty/new': 'x\n' })
  expect((await a.run('ls', {})).effect).toBeNull()
  await a.edit('both', lines({ 1: 'a' }))
  await a.edit('tangled', lines({ 1: 'a' }))
  w.write({ hand: '1', both: lines({ 1: 'a', 12: 'me' }) })
  await b.say('Also')
  await b.edit('theirs', '1')
  await b.edit('tangled', lines({ 1: 'b' }))
  expect((await a.finish()).effect).toEqual({ files: 5, added: 5, removed: 3 })

  const shown = await w.preview(message)
  expect(w.owners(shown)).toEqual({
    mine: ['thread', 'changed by this thread'],
    lock: ['thread', 'changed while npm install ran'],
    empty: ['thread', 'changed while npm install ran'],
    'empty/new': ['thread', 'changed while npm install ran'],
    both: ['both', 'changed by this thread and outside this thread'],
    tangled: ['tangled', 'changed by this thread and by “B”'],
    hand: ['others', 'changed outside this thread'],
    theirs: ['others', 'changed by “B”'],
  })
  expect(await w.confirm(shown, 'thread')).toMatchObject({ outcome: 'done' })
  expect(w.bytes()).toEqual({
    ...{ mine: '0', theirs: '1', hand: '1' },
    ...{ both: lines({ 12: 'me' }), tangled: lines({ 1: 'b' }) },
  })
  expect(a.told()).toContain('"mine"')
  expect(b.told()).toBe('')

  await w.confirm(await w.preview(message))
  expect(w.read('theirs')).toBe('0')
  expect(b.told()).toContain('"theirs"')
  expect(b.notices()[0]?.title).toBe('Restored 4 files to before “Go”, from outside this thread')
})

test("overlapping commands can't be told apart, but an edit tool's file can", async () => {
  const w = workspace()
  const [a, b] = [w.thread('A'), w.thread('B')]
  const message = await a.say('Go')
  await b.say('Also')
  const build = await a.begin('make', null)
  w.write({ early: '1' })
  const tests = await b.begin('npm test', null)
  w.write({ during: '1' })
  await b.edit('named', '1')
  expect(await tests.end()).toMatchObject({ files: 1 })
  expect(await build.end()).toMatchObject({ files: 2 })

  expect(w.owners(await w.preview(message))).toEqual({
    early: ['thread', 'changed while make ran'],
    during: [
      'unsure',
      "writer can't be told: changed while make ran and while npm test ran in “B”",
    ],
    named: ['others', 'changed by “B”'],
  })
  expect(await w.revert(build)).toMatchObject({
    outcome: 'unsure',
    doubt: 'npm test ran in another thread at the same time',
    list: { files: [{ path: 'during' }] },
  })
  expect(Object.keys(w.bytes())).toHaveLength(3)
  await w.revert(build, true, true)
  expect(w.bytes()).toEqual({ named: '1' })
})

test('a server in the background neither claims nor reverts what others wrote', async () => {
  const w = workspace({ code: lines(), other: '0' })
  const [a, b] = [w.thread('A'), w.thread('B')]
  const message = await a.say('Serve')
  const server = await a.begin('npm run dev', null, true)
  expect((await a.finish()).effect).toBeNull()
  w.write({ log: '1' })
  await b.say('Work')
  await b.edit('code', lines({ 1: 'b' }))
  await b.run('touch made', { made: '1' })
  await w.revert(await b.edit('other', '1'))
  w.write({ code: lines({ 1: 'b', 12: 'generated' }) })
  expect(w.owners(await w.preview(message)).log).toEqual([
    'unsure',
    "writer can't be told: changed while npm run dev ran",
  ])
  expect(await w.revert(server)).toMatchObject({ text: 'It is still running. Stop it first.' })

  expect(await server.end()).toEqual({ files: 2, added: 2, removed: 1 })
  expect(await w.revert(server)).toMatchObject({ outcome: 'unsure' })
  await w.revert(server, true, true)
  expect(w.bytes()).toEqual({ code: lines({ 1: 'b' }), made: '1', other: '0' })
})

test('ignored files that an edit tool wrote go back; those outside are named as not covered', async () => {
  const elsewhere = tempFolder({ note: '0' })
  const w = workspace({
    '.gitignore': 'dist/\nCLAUDE.local.md\n',
    'dist/old': '0',
    'dist/kept': '0',
  })
  w.write({ real: '0', 'CLAUDE.local.md': '0' })
  symlinkSync('real', join(w.folder, 'link'))
  symlinkSync(join(elsewhere, 'note'), join(w.folder, 'away'))
  const before = w.bytes()
  const a = w.thread('A')
  const message = await a.say('Go')
  await a.edit('dist/old', '1')
  await a.edit('dist/new', '1')
  await a.edit('link', '1')
  await a.run('sed', { 'CLAUDE.local.md': '1' })
  const away = await a.edit('away', '1')
  expect(await w.call('edits.ofAction', away)).toMatchObject({ outside: [join(elsewhere, 'note')] })
  const after = w.bytes()

  const shown = await w.preview(message)
  expect(w.owners(shown).real).toEqual(['thread', 'changed by this thread'])
  expect(shown.notCovered.map(({ path }: any) => path)).toEqual([join(elsewhere, 'note'), 'dist/'])
  const { undo } = await w.confirm(shown)
  expect(w.bytes()).toEqual(before)
  await w.restoreWhole(undo)
  expect(w.bytes()).toEqual(after)
})

test('a command keeps what it changed during a revert, and is not given the revert', async () => {
  const w = workspace({ a: '0', doomed: 'x' })
  const [agent, other] = [w.thread('A'), w.thread('B')]
  await agent.say('Go')
  const message = await other.say('Go')
  const edit = await agent.edit('a', '1')
  const command = await other.begin('clean', null)
  // A revert opens its row between its safety checkpoint and its first write.
  const { edits } = w.engine.history.services
  const open = edits.open.bind(edits)
  edits.open = (row) => (w.write({ doomed: null }), open(row))
  await w.revert(edit)
  expect(await command.end()).toMatchObject({ files: 1 })
  expect(w.owners(await w.preview(message))).toEqual({
    doomed: ['thread', 'changed while clean ran'],
  })
})

test('a command is not given the work of a project inside its own', async () => {
  const w = workspace({ own: '0', 'inner/edited': '0', 'inner/built': '0' })
  const [outer, inner] = [w.thread('Outer'), w.thread('Inner', 'inner')]
  const message = await outer.say('Go')
  await inner.say('Go')
  const tests = await outer.begin('test', null)
  const edit = await inner.edit('inner/edited', '1')
  w.write({ own: '1' })
  await tests.end()
  const wait = await outer.begin('wait', null)
  await w.revert(edit)
  expect(await wait.end()).toBeNull()
  await w.revert(edit, false)
  const lint = await outer.begin('lint', null)
  await inner.run('make', { 'inner/built': '1' })
  await lint.end()
  expect(w.owners(await w.preview(message))).toEqual({
    own: ['thread', 'changed while test ran'],
    'inner/edited': ['others', 'changed outside this thread'],
    'inner/built': ['unsure', "writer can't be told: changed while lint ran"],
  })
})
