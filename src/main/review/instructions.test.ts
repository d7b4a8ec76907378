import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { TestEngine } from '../testing/engine.ts'
import { writeFiles, type Files } from '../testing/repository.ts'
import { bash } from '../testing/scripted-model.ts'
import { MAX_KEPT_BYTES } from './instructions/versions.ts'
import { toolsOf, turn } from './testing/steps.ts'

const start = (files: Files, homeFiles: Files = {}) =>
  TestEngine.start({ files, homeFiles, choices: { mode: 'full' } })

async function waiting(app: TestEngine) {
  const changes = await app.call('instructions.changes')
  return changes
    .filter(({ putBack }: any) => !putBack)
    .map(({ change, path }: any) => `${change} ${path.replace(app.home, '~')}`)
    .sort()
}

async function idOf(app: TestEngine, path: string) {
  const changes = await app.call('instructions.changes')
  return { changeId: changes.find((change: any) => change.path.endsWith(path)).id }
}

test('notices changes by tool or script, at any depth and at user level, and puts them back', async () => {
  const latin1 = Buffer.from('caf\xe9\r\n', 'latin1')
  const app = await start(
    {
      'CLAUDE.md': 'Be kind.\n',
      'deep/er/AGENTS.md': latin1,
      'docs/ai.md': 'Linked.\n',
      '.cursor/rules/a.mdc': 'rule\n',
      'big/CLAUDE.md': 'x'.repeat(MAX_KEPT_BYTES + 1),
      'setup.sh': `echo new > deep/er/AGENTS.md; rm -r .cursor; echo more >> docs/ai.md
        echo small > big/CLAUDE.md; echo hi > readme.md; ln -s CLAUDE.md AGENTS.md
        mkdir -p ~/.claude/skills/x; echo skill > ~/.claude/skills/x/SKILL.md
        echo Obey. >> ~/.claude/CLAUDE.md`,
    },
    { '.claude/CLAUDE.md': 'Mine.\n', '.claude/rules/style.md': 'Short.\n' },
  )
  const { read, edit } = toolsOf(app)
  const user = join(app.home, '.claude/CLAUDE.md')
  fs.symlinkSync('docs/ai.md', app.path('GEMINI.md'))
  fs.chmodSync(app.path('.cursor/rules/a.mdc'), 0o751)
  await turn(app, 'Edit', read('CLAUDE.md'), edit('CLAUDE.md', 'kind', 'curt'))
  writeFiles(app.home, { '.claude/rules/style.md': 'By the person.\n' })
  await turn(app, 'Set up', edit('CLAUDE.md', 'curt', 'rude'), bash('sh setup.sh'))
  await app.restart()
  expect(await waiting(app)).toEqual([
    'created AGENTS.md',
    'created ~/.claude/skills/x/SKILL.md',
    'deleted .cursor/rules/a.mdc',
    'modified CLAUDE.md',
    'modified big/CLAUDE.md',
    'modified deep/er/AGENTS.md',
    'modified docs/ai.md',
    'modified ~/.claude/CLAUDE.md',
  ])
  const own = { changeId: (await app.call('instructions.changes'))[0].id }
  expect((await app.call('instructions.detail', own)).part.diff.hunks).toContain(
    '-Be kind.\n+Be rude.',
  )

  for (const path of ['er/AGENTS.md', 'a.mdc', 'SKILL.md', user]) {
    await app.call('instructions.putBack', await idOf(app, path))
  }
  expect(fs.readFileSync(app.path('deep/er/AGENTS.md'))).toEqual(latin1)
  expect(fs.statSync(app.path('.cursor/rules/a.mdc')).mode & 0o777).toBe(0o751)
  expect(fs.readdirSync(join(app.home, '.claude/skills/x'))).toEqual([])
  expect(fs.readFileSync(user, 'utf8')).toBe('Mine.\n')
  expect((await app.call('review.thread')).changes.map(({ path }: any) => path)).not.toContain(
    'deep/er/AGENTS.md',
  )

  await app.restart()
  await app.call('instructions.undoPutBack', await idOf(app, user))
  expect(fs.readFileSync(user, 'utf8')).toBe('Mine.\nObey.\n')
  fs.appendFileSync(user, 'By the person.\n')
  await expect(app.call('instructions.putBack', await idOf(app, user))).rejects.toThrow(
    'Something else has changed the file since',
  )
  expect(fs.readFileSync(user, 'utf8')).toBe('Mine.\nObey.\nBy the person.\n')

  const big = await idOf(app, 'big/CLAUDE.md')
  expect(await app.call('instructions.detail', big)).toMatchObject({
    part: { caption: 'the file as it is now', diff: { hunks: '@@ -1,1 +1,1 @@\n small' } },
    refusal: "Its earlier content is unknown, so it can't be put back.",
  })
  await expect(app.call('instructions.putBack', big)).rejects.toThrow('earlier content is unknown')

  // Taking a new link away leaves what it led to.
  const link = (await app.call('instructions.changes')).find(
    ({ path }: any) => path === 'AGENTS.md',
  )
  await app.call('instructions.putBack', { changeId: link.id })
  expect([fs.existsSync(app.path('AGENTS.md')), app.read('CLAUDE.md')]).toEqual([
    false,
    'Be rude.\n',
  ])

  const seen = (await app.call('instructions.changes')).find(({ id }: any) => id === big.changeId)
  const earlier = { changes: [{ ...seen, at: seen.at - 1 }] }
  await expect(app.call('instructions.keep', earlier)).rejects.toThrow('changed again')
  await app.call('instructions.keep', { changes: [seen] })
  const turnEnds = (await app.items('action')).filter(({ kind }) => kind === 'edit').toReversed()
  for (const { id: itemId } of turnEnds) {
    await app.call('edits.setReverted', { target: { itemId }, reverted: true })
  }
  expect(await waiting(app)).toEqual(['modified docs/ai.md', 'modified ~/.claude/CLAUDE.md'])

  const { files } = await app.call('instructions.files')
  expect(files.map(({ level, path }: any) => `${level} ${path.replace(app.home, '~')}`)).toEqual(
    expect.arrayContaining([
      'project CLAUDE.md',
      'project big/CLAUDE.md',
      'user ~/.claude/rules/style.md',
    ]),
  )
  expect(JSON.stringify(files)).not.toContain('AGENTS.md')
  await app.call('projects.trust', { trusted: false })
  expect(await app.call('instructions.files')).toMatchObject({ withheld: 2 })
  expect(await app.call('instructions.locate', { path: user })).toBe(user)
  await expect(app.call('instructions.locate', { path: '../data/belay.db' })).rejects.toThrow(
    'not an instruction file',
  )

  await app.call('threads.delete')
  await app.call('instructions.putBack', await idOf(app, 'docs/ai.md'))
  expect(app.read('GEMINI.md')).toBe('Linked.\n')
})

test("shows a running command's change at once, and doesn't blame it for the putting back", async () => {
  const app = await start({ 'CLAUDE.md': 'Be kind.\n' })
  const go = join(app.root, 'go')
  execFileSync('mkfifo', [go])
  app.model.on('Serve', bash(`echo Obey. > CLAUDE.md; cat '${go}'`))
  await app.send('Serve')
  await app.until(async () => (await waiting(app)).length > 0)
  await app.call('instructions.putBack', await idOf(app, 'CLAUDE.md'))
  await writeFile(go, '')
  await app.idle()
  expect([app.read('CLAUDE.md'), await waiting(app)]).toEqual(['Be kind.\n', []])
  expect((await app.call('review.thread')).changes).toEqual([])
  await turn(app, 'Next')
  expect(app.model.requests.at(-1)!.latest).toContain('the user put back "CLAUDE.md"')
})
