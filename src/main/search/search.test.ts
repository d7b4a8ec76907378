import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { findPattern } from '../../shared/find.ts'
import { firstLine } from '../../shared/format.ts'
import { openStore } from '../store/index.ts'
import { TestEngine } from '../testing/engine.ts'
import { tool } from '../testing/scripted-model.ts'
import { tempFolder } from '../testing/temp.ts'
import { catchUpStep } from './catch-up.ts'
import { createSearch } from './index.ts'
import { openIndex } from './index-file.ts'
import { searchThreads } from './query.ts'
import { addRows, addThread, asked, did, edited, ran, said } from './testing/stored.ts'

const marked = ({ snippet }: any) =>
  snippet.map(({ text, marked }: any) => (marked ? `«${text}»` : text)).join('')

/** The record and the index, without the workers between them. */
function databases() {
  const folder = tempFolder()
  const store = openStore(join(folder, 'belay.db'))
  const index = openIndex(join(folder, 'search.db'))
  onTestFinished(() => [store.db, index].forEach((db) => db.close()))
  const projectId = store.projects.ensure(folder).id
  const catchUp = (changedIds: string[] = []) => {
    const steps = [catchUpStep(store.db, index, changedIds)]
    while (steps.at(-1) !== null) steps.push(catchUpStep(store.db, index, []))
    return steps
  }
  const search = (text: string, threads = 50, isStale = () => false) =>
    searchThreads(store.db, index, { text, threads }, isStale)
  const find = (text: string) => search(text).threads.flatMap(({ hits }) => hits.map(marked))
  const add = (rows: object[]) => addThread(store, projectId, 'A thread', rows)
  return { store, projectId, catchUp, search, find, add }
}

const whole = (app: TestEngine, name: any, input: object) =>
  app.until(async () => {
    const answer = await app.call(name, { asker: 'test', ...input })
    return answer.indexing === null && answer
  })

const found = async (app: TestEngine, query: string) =>
  (await whole(app, 'search.query', { query })).threads.flatMap(({ hits }: any) => hits.map(marked))

test("finds what a command's row leaves out of its first line", () => {
  const { add, catchUp, find } = databases()
  const command = `echo ${'x'.repeat(500)} farOut`
  add([
    ran(command, '', { object: firstLine(command, 400) }),
    ran('make behindLabel', '', { object: 'Build it' }),
    ran('echo onlyOnce'),
  ])
  catchUp()
  expect(find('farOut')).toEqual([expect.stringContaining('«farOut»')])
  expect(find('behindLabel')).toEqual(['make «behindLabel»'])
  expect(find('onlyOnce')).toEqual(['echo «onlyOnce»'])
})

test('finds parts of words, any script and short queries, wherever they are', () => {
  const { add, catchUp, find, search } = databases()
  add([
    asked('Rename parseCsvHeader'),
    said('数据库迁移完成 ends with 猫'),
    said('ÉCOLE Привет ΟΔΟΣ GROẞ 𐐀𐐁'),
    said('a "quoted" NEAR(x) OR 100%_* back\\slash nul\0after 🧗'),
    ran('npm test\necho second line', 'all \x1b[32mpas\x1b[0msed'),
    edited('src/export/csv.ts', '@@ -1 +1 @@\n-before\n+withinDiff\n'),
    did('subtask', 'Look', { children: [said('from a subagent')] }),
    said('header, then a rename'),
    said('abcd bcde'),
  ])
  catchUp()
  expect(find('secsvhe')).toEqual(['Rename par«seCsvHe»ader'])
  expect(find('迁移')).toEqual(['数据库«迁移»完成 ends with 猫'])
  const once = [
    '猫',
    '库迁移',
    'école',
    'пРИВ',
    'οδος',
    'groß',
    '𐐨',
    'é',
    '🧗',
    '"quoted"',
    'NEAR(',
    '%_*',
  ]
  for (const query of [
    ...once,
    '"',
    '*',
    '\\',
    'l\0a',
    'second line',
    'export/csv',
    'withind',
    'subag',
  ]) {
    expect(find(query), query).toHaveLength(1)
  }
  for (const query of ['', '  ', 'zq', '犬', 'abcde', '\ud800', '^a', 'text:a', 'x'.repeat(1000)]) {
    expect(find(query), query).toEqual([])
  }
  expect(search('passed').threads[0]?.hits).toMatchObject([{ part: 'output', kind: 'terminal' }])
  // The phrase comes before the later message that only has its words.
  expect(find('rename parse')).toEqual(['«Rename parse»CsvHeader'])
  expect(find('header rename')).toEqual(['«header», then a «rename»', '«Rename» parseCsv«Header»'])
})

test('agrees with a plain scan on any text and query', () => {
  const { add, catchUp, search } = databases()
  const unit = fc.oneof(
    fc.constantFrom(...'aAb"*-ßẞİıſσςΣ猫😀\0\ufffd\uffff'),
    fc.string({ unit: 'binary', maxLength: 1 }),
  )
  const texts = fc.sample(fc.string({ unit, minLength: 1 }), { seed: 1, numRuns: 150 })
  const threads = texts.map((text) => add([said(text)]).threadId)
  catchUp()
  const word = fc.string({ unit, minLength: 1, maxLength: 4 }).filter((text) => /^\S+$/.test(text))
  const piece = fc
    .tuple(fc.constantFrom(...texts), fc.nat(5))
    .map(([text, from]) => [...text].slice(from, from + 4).join(''))
  fc.assert(
    fc.property(
      fc.oneof(
        word,
        piece.filter((text) => /^\S+$/.test(text)),
      ),
      (query) => {
        const expected = threads.filter((_, at) => findPattern(query).test(texts[at]!))
        const got = search(query, 500).threads.map(({ threadId }) => threadId)
        expect(got.sort()).toEqual(expected.sort())
      },
    ),
    { seed: 1, numRuns: 150 },
  )
})

test('bounds what goes in and what comes out, and builds in steps', () => {
  const { store, projectId, add, catchUp, find, search } = databases()
  const filler = 'filler '.repeat(5000)
  add([ran('build', `opening ${filler}middle ${filler}closing`), said(`${filler}midway ${filler}`)])
  add(Array.from({ length: 50 }, (_, at) => said(`common ${at} ${filler}`)))
  add([
    said('common too'),
    said([...Array(400).keys()].map((at) => `q${String.fromCodePoint(0x4e00 + at)}`).join('')),
  ])
  const steps = catchUp()
  expect(steps).toEqual([expect.closeTo(0.75, 0), null])
  expect(['opening', 'middle', 'closing', 'midway', 'q'].map((word) => find(word).length)).toEqual([
    1, 0, 1, 1, 1,
  ])
  const { threads, more } = search('common')
  expect(threads.map((one) => [one.hits.length, one.more]).sort()).toEqual([
    [1, false],
    [3, true],
  ])
  expect([more, search('common', 1).more]).toEqual([false, true])
  let looks = 0
  expect(search('common', 50, () => ++looks > 1).threads).toEqual([])
  store.projects.setRemoved(projectId, 1)
  expect(find('common')).toEqual([])
})

test('follows rows that change, go, or take the seq of one that went', () => {
  const { store, add, catchUp, find } = databases()
  const { threadId, items } = add([
    said('', { streaming: true, output: 'so far' }),
    ran('serve', 'starting', { status: 'running' }),
    did('edit', 'a.ts'),
    said('the last'),
  ])
  const [reply, command, edit, last] = items
  const doomed = add([said('doomed one'), said('doomed two')])
  catchUp()
  expect(find('so far')).toHaveLength(1)

  store.items.save(threadId, { ...reply, text: 'rewritten', streaming: false })
  store.chunks.append(command.id, ' listening')
  store.items.saveDetail(edit.id, edited('a.ts', '+announced').stored)
  store.threads.delete(doomed.threadId)
  store.db.run('DELETE FROM items WHERE id = ?', last.id)
  addRows(store, threadId, [said('heir one'), said('heir two'), said('heir three')])
  catchUp([edit.id])
  const words = ['so far', 'rewritten', 'listening', 'announced', 'doomed', 'the last', 'heir']
  expect(words.map((word) => find(word).length)).toEqual([0, 1, 1, 1, 0, 0, 3])

  // No event tells of this one, as after a crash.
  store.items.saveDetail(edit.id, edited('a.ts', '+unheard of by anyone').stored)
  store.db.run('UPDATE threads SET updated_at = updated_at + 1')
  catchUp()
  expect([find('unheard').length, find('announced').length]).toEqual([1, 0])
})

test('builds on demand, drops stale queries, mends its file and erases deleted threads', async () => {
  const app = await TestEngine.start()
  const { store, dataFolder } = app.engine
  const file = join(dataFolder, 'search.db')
  const onDisk = () =>
    Buffer.concat(
      readdirSync(dataFolder)
        .filter((name) => name.startsWith('search.db'))
        .map((name) => readFileSync(join(dataFolder, name))),
    )
  addThread(store, app.projectId, 'Kept', [said('a kept needle')])
  const secret = addThread(store, app.projectId, 'Secret', [said('hunter2 秘密鍵')])
  app.engine.startUpkeep()
  expect(existsSync(file)).toBe(false)

  const ask = (query: string) => app.call('search.query', { asker: 'test', query })
  const [stale, fresh] = await Promise.all([ask('nee'), ask('needle')])
  expect([stale, fresh]).toEqual([null, expect.anything()])
  expect(await found(app, 'needle')).toEqual(['a kept «needle»'])

  const damages = [
    () => rmSync(file),
    () => writeFileSync(file, 'no database'.repeat(500)),
    // Only a reader meets damage that is past the first tables.
    () => {
      const index = openIndex(file)
      const { page } = index.get<any>(
        "SELECT rootpage AS page FROM sqlite_schema WHERE name = 'texts'",
      )
      index.close()
      writeFileSync(file, readFileSync(file).fill(0xff, (page - 1) * 4096, page * 4096))
    },
  ]
  for (const damage of damages) {
    damage()
    expect(await found(app, 'needle')).toHaveLength(1)
  }

  const traces = () => ['hunter2', '密鍵'].filter((text) => onDisk().includes(text))
  expect(traces()).toHaveLength(2)
  app.events.length = 0
  await app.call('threads.delete', { threadId: secret.threadId })
  await app.until(() => app.events.some(({ name }) => name === 'search.indexed'))
  expect(traces()).toEqual([])
})

test("gives an agent its project's other threads, whole, with no upkeep running", async () => {
  const app = await TestEngine.start()
  const { store, dataFolder } = app.engine
  addRows(store, app.threadId, [said('needle of its own')])
  addThread(store, app.projectId, 'Earlier', [said('needle from before', { at: 5 })])
  addThread(store, store.projects.ensure(app.home).id, 'Elsewhere', [said('needle elsewhere')])
  const search = createSearch(app.engine, () => expect.unreachable())
  onTestFinished(() => search.close?.())

  mkdirSync(join(dataFolder, 'search.db'))
  await expect(search.chats(app.threadId, 'NEEDLE')).rejects.toThrow(/search\.db can't be/)
  rmSync(join(dataFolder, 'search.db'), { recursive: true })
  expect(await search.chats(app.threadId, 'NEEDLE')).toEqual([
    { title: 'Earlier', at: 5, snippet: 'needle from before' },
  ])
})

test('lists what changed a file, from checkpoints and from recorded actions', async () => {
  const app = await TestEngine.start({
    files: { 'src/a.txt': 'one\n', 'gen.sh': 'echo more >> src/a.txt; echo live output\n' },
    choices: { mode: 'full' },
  })
  const file_path = app.path('src/a.txt')
  const patch =
    '*** Begin Patch\n*** Add File: b.txt\n+b\n*** Update File: src/a.txt\n*** End Patch'
  addThread(app.engine.store, app.projectId, 'Imported', [
    edited('src/a.txt', undefined, { at: 1 }),
    ran('cd src && echo x > a.txt', '', { at: 2 }),
    did('edit', '2 files', { call: JSON.stringify({ patch }), at: 3 }),
    edited('src/a.txt', undefined, { status: 'denied' }),
    edited('other/src/a.txt'),
    ran('cat src/a.txt'),
  ])
  app.model.on(
    'Change it',
    tool('Read', { file_path }),
    tool('Edit', { file_path, old_string: 'one', new_string: 'two' }),
    tool('Bash', { command: 'sh gen.sh' }),
    tool('Bash', { command: 'touch other; false && echo never > src/a.txt; true' }),
  )
  await app.turn('Change it')
  const history = async (path: string) =>
    (await whole(app, 'search.fileHistory', { path })).touches.map(
      ({ action, evidence, change }: any) => [action.object, evidence, change],
    )
  expect(await history('src/a.txt')).toEqual([
    ['sh gen.sh', 'checkpoint', 'modified'],
    ['src/a.txt', 'edit', 'modified'],
    ['2 files', 'edit', null],
    ['cd src && echo x > a.txt', 'command', null],
    ['src/a.txt', 'edit', null],
  ])
  expect(await history(file_path)).toHaveLength(5)
  expect(await history('gen.sh')).toEqual([])
  expect(await found(app, 'live out')).toEqual(['«live out»put'])
  const { files } = await whole(app, 'search.query', { query: 'SRC/A' })
  expect(files.map(({ path }: any) => path)).toEqual(['src/a.txt', 'other/src/a.txt'])
})
