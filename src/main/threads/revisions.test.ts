import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { TestEngine } from '../testing/engine.ts'
import { writeFiles } from '../testing/repository.ts'
import { bash, tool } from '../testing/scripted-model.ts'

const command = (command: string) => ({ type: 'command', command })
const file = (path: string, content: string) => ({ type: 'file', path, content })

/** The next card, as the window edits it. */
async function card(app: TestEngine) {
  const { id: requestId, actionId } = await app.request()
  const review = (revision: object) => app.call('requests.review', { requestId, revision })
  const answer = (edited: object, rest = {}) =>
    app.call('requests.answer', {
      requestId,
      answer: { type: 'allow', forSession: false, edited, ...rest },
    })
  return {
    ...{ actionId, review, answer },
    start: await app.call('requests.editable', { requestId }),
    /** Resolves when the model has been told. */
    async allow(revision: object) {
      const asked = app.model.requests.length
      const reviewed = await review(revision)
      await answer({ revision, version: reviewed.version })
      const { latest: told } = await app.until(() => app.model.requests[asked])
      return { ...reviewed, told }
    },
  }
}

test("the person's command, content and path run in place of the proposal, and the agent is told", async () => {
  const files = { 'a.txt': 'one\r\ntwo\r\nthree', 'b.txt': 'bee\n', '.gitignore': 'out/\n' }
  const app = await TestEngine.start({ files, choices: { mode: 'ask' } })
  app.model.on(
    'Go',
    ...[bash('touch theirs'), bash('touch same')],
    tool('Read', { file_path: app.path('a.txt') }),
    tool('Read', { file_path: app.path('a.txt') }),
    tool('Edit', { file_path: app.path('a.txt'), old_string: 'two', new_string: '2' }),
    tool('Write', { file_path: app.path('new.txt'), content: 'new\n' }),
  )
  await app.send('Go')

  const run = await card(app)
  expect((await run.review(command('rm b.txt'))).warning).toContain('can delete')
  await expect(run.review(command(' '))).rejects.toThrow('The command is empty')
  await expect(run.review(file('a.txt', ''))).rejects.toThrow('no file to edit')
  await expect(run.answer(run.start, { always: true })).rejects.toThrow('only once')
  expect(await run.allow(command('touch mine; exit 3'))).toMatchObject({
    handsBack: false,
    told: expect.stringMatching(/This ran instead:\s+```\ntouch mine; exit 3/),
  })
  expect((await (await card(app)).allow(command('touch same'))).told).not.toContain('edited')

  const read = await (await card(app)).allow({ type: 'path', path: 'b.txt' })
  expect(read.told).toMatch(/bee.*b\.txt was read instead/s)
  await app.allow()

  const edit = await card(app)
  expect(edit.start.revision).toEqual(file('a.txt', 'one\r\n2\r\nthree'))
  await expect(edit.allow(file('a.txt', files['a.txt']))).rejects.toThrow('change nothing')
  expect((await edit.allow(file('a.txt', '$&  \r\n2\r\nthree'))).told).toContain('+$&')

  const write = await card(app)
  expect((await write.review(file('b.txt', 'x'))).warning).toContain('b.txt exists')
  expect((await write.review(file('AGENTS.md', 'x'))).warning).toContain('instructions')
  await expect(write.review(file('.', 'x'))).rejects.toThrow('not an ordinary file')
  await write.allow(file('out/moved.txt', 'mine'))
  await app.idle()

  expect(readdirSync(app.folder).sort()).toEqual(
    [...Object.keys(files), 'mine', 'out', 'same'].sort(),
  )
  expect([app.read('a.txt'), app.read('out/moved.txt')]).toEqual(['$&  \r\n2\r\nthree', 'mine'])
  expect(await app.items('action')).toMatchObject([
    { object: 'touch mine; exit 3', exitCode: 3, allowedBy: 'person' },
    ...[{ object: 'touch same' }, { object: 'b.txt' }, { object: 'a.txt' }],
    { status: 'done', effect: { added: 2, removed: 2 } },
    // An ignored file is in a checkpoint only if the action named it.
    { object: 'out/moved.txt', effect: { files: 1, added: 1 } },
  ])
  expect((await app.call('actions.detail', run)).body.command).toBe('touch mine; exit 3')
  expect((await app.call('actions.approval', run)).proposed.command).toBe('touch theirs')
  expect((await app.call('actions.approval', write)).proposed.diff.path).toBe('new.txt')
})

test('an edited call is not allowed over an unseen change, or in plan mode', async () => {
  const app = await TestEngine.start({ files: { a: 'one\n' } })
  const file_path = app.path('a')
  app.model.on(
    'Go',
    tool('Read', { file_path }),
    tool('Edit', { file_path, old_string: 'one', new_string: '1' }),
    tool('Write', { file_path: app.path('b'), content: 'theirs' }),
  )
  await app.send('Go')
  const edit = await card(app)
  const revision = file('a', 'uno\n')
  writeFiles(app.folder, { a: 'one\nby hand\n' })
  await expect(edit.answer({ ...edit.start, revision })).rejects.toThrow('changed on disk')
  expect(app.read('a')).toBe('one\nby hand\n')

  await app.call('threads.choose', { patch: { planning: true } })
  await expect(edit.answer({ ...edit.start, revision })).rejects.toThrow('Plan mode is on')
  await app.call('threads.choose', { patch: { planning: false } })
  expect((await edit.allow(revision)).preview.diff.hunks).toContain('-by hand')
  expect(app.read('a')).toBe('uno\n')

  await card(app)
  writeFiles(app.folder, { b: 'by hand' })
  await app.allow()
  await app.idle()
  expect(app.model.requests.at(-1)!.latest).toContain('changed on disk before this could run')
  expect(app.read('b')).toBe('by hand')
})

test('where deny rules would be skipped, the edit is handed back, and runs once unasked', async () => {
  const permissions = { deny: ['Bash(rm:*)', 'Read(secret)'] }
  const app = await TestEngine.start({
    files: { kept: '', secret: 'hush', mixed: 'a\r\nb\n' },
    homeFiles: { '.claude/settings.json': JSON.stringify({ permissions }) },
    choices: { mode: 'ask' },
  })
  const read = (name: string) => tool('Read', { file_path: app.path(name) })
  app.model.on(
    'Go',
    ...[bash('touch a'), bash('rm kept'), read('kept'), read('secret')],
    ...[bash('touch b'), bash('touch mine too'), bash('touch mine'), bash('touch mine')],
    read('mixed'),
    tool('Edit', { file_path: app.path('mixed'), old_string: 'a', new_string: 'A' }),
    tool('Write', { file_path: app.path('mixed'), content: 'Z\r\nb\n' }),
  )
  await app.send('Go')
  const handedBack = async (revision: object) => {
    const { handsBack, told } = await (await card(app)).allow(revision)
    expect(handsBack).toBe(true)
    return told
  }
  expect(await handedBack(command('rm kept'))).toContain('Run:\n```\nrm kept\n```')
  await handedBack({ type: 'path', path: 'secret' })
  await handedBack(command('touch mine'))
  expect((await app.deny()).title).toBe('Run touch mine too')
  expect((await app.deny()).title).toBe('Run touch mine')
  await app.allow()
  // Claude Code's Edit can't be told which line gets which ending.
  expect(await handedBack(file('mixed', 'Z\r\nb\n'))).toContain('Z\r\nb\n')
  await app.idle()
  expect(readdirSync(app.folder).sort()).toEqual(['kept', 'mine', 'mixed', 'secret'])
  expect(app.read('mixed')).toBe('Z\r\nb\n')
  expect(app.model.requests.at(-1)!.text).not.toContain('hush')
  expect((await app.items('action')).at(-1)).toMatchObject({ status: 'done', allowedBy: 'person' })
})

test("an edit doesn't get past the person's own hook", async () => {
  const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: 'true' }] }] }
  const app = await TestEngine.start({
    homeFiles: { '.claude/settings.json': JSON.stringify({ hooks }) },
  })
  app.model.on('Go', bash('touch a'))
  await app.send('Go')
  expect((await (await card(app)).review(command('touch b'))).handsBack).toBe(true)
})
