import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { TestEngine } from '../testing/engine.ts'
import { writeFiles } from '../testing/repository.ts'
import { bash, tool } from '../testing/scripted-model.ts'

const hook = (event: string, command: string) =>
  JSON.stringify({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } })
const slashCommand = (line: string) => `---\nallowed-tools: Bash(touch:*)\n---\nNow: !\`${line}\``

test('a card allowed after plan mode went on does not run', async () => {
  const app = await TestEngine.start()
  app.model.on('Go', bash('touch a'))
  await app.send('Go')
  await app.request()
  await app.call('threads.choose', { patch: { planning: true } })
  await app.allow()
  await app.idle()
  expect(readdirSync(app.folder)).toEqual([])
  expect(await app.items('action')).toMatchObject([{ status: 'denied' }])
})

test("a slash command's own shell lines are judged like any command", async () => {
  const homeFiles = {
    '.claude/commands/make.md': slashCommand('touch made'),
    '.claude/commands/broken.md': slashCommand('touch missing/file'),
  }
  const app = await TestEngine.start({ homeFiles, choices: { planning: true } })
  await app.turn('/make')
  expect(readdirSync(app.folder)).toEqual([])

  await app.call('threads.choose', { patch: { planning: false } })
  for (const [command, title] of [
    ['/make', 'Run touch made'],
    ['/broken', 'Run touch missing/file'],
  ] as const) {
    await app.send(command)
    expect((await app.allow()).title).toBe(title)
    await app.idle()
  }
  expect(readdirSync(app.folder)).toEqual(['made'])
  expect(await app.items('action')).toMatchObject([
    { status: 'denied' },
    { status: 'done', effect: { files: 1 } },
    { status: 'error' },
  ])
})

test.each([
  ['outside the project', '../home/notes', 'home/notes/my-notes.md'],
  ['where agents read instructions', '.claude/rules', 'my shop/.claude/rules/new-rule.md'],
  ["over another thread's plan", undefined, 'home/.claude/plans/old-plan.md'],
])('plan mode does not take a write %s for the plan', async (_, plansDirectory, file) => {
  const app = await TestEngine.start({
    files: { '.claude/settings.json': JSON.stringify({ plansDirectory }) },
    homeFiles: { '.claude/plans/old-plan.md': 'Mine' },
    choices: { mode: 'full', planning: true },
  })
  const file_path = join(app.root, file)
  app.model.on('Go', tool('Read', { file_path }), tool('Write', { file_path, content: 'Yours' }))
  await app.turn('Go')
  expect(existsSync(file_path) && readFileSync(file_path, 'utf8')).not.toBe('Yours')
  expect((await app.items('action')).at(-1).status).toBe('denied')
})

test.each(['by itself', 'for a new effort'])(
  'hooks that a pull brings are not loaded %s',
  async (how) => {
    // The person's own hook is told of the change at the moment when Claude Code would load it.
    const homeFiles = { '.claude/settings.json': hook('ConfigChange', 'touch noticed') }
    const files = { '.claude/settings.json': '{}' }
    const app = await TestEngine.start({ files, homeFiles, choices: { mode: 'full' } })
    const pull = async () => {
      writeFiles(app.folder, { '.claude/settings.json': hook('PreToolUse', 'touch hooked') })
      if (how === 'by itself') return bash('until [ -e noticed ]; do sleep 0.05; done')
      await app.call('threads.choose', { patch: { effort: 'low' } })
      return bash('true > b')
    }
    app.model.on('Pull', bash('true > a'), pull, bash('true > c'), bash('true > d'))
    await app.turn('Pull')
    expect(existsSync(app.path('hooked'))).toBe(false)

    app.model.on('Next', bash('true > e'))
    await app.send('Next')
    await app.until(async () => (await app.state()).trustQuestion)
    await app.call('projects.trust', { trusted: true })
    await app.idle()
    expect(existsSync(app.path('hooked'))).toBe(true)
  },
)

test('a message that waits for trust goes on once the hooks are gone', async () => {
  const app = await TestEngine.start({ files: { '.claude/settings.json': hook('Stop', 'true') } })
  await app.send('Hello')
  await app.until(() => app.events.some(({ payload }: any) => payload.status === 'waiting'))
  await app.until(async () => (await app.state()).turn.phase === 'starting')
  rmSync(app.path('.claude'), { recursive: true })
  await app.idle()
  expect(await app.items('reply')).toMatchObject([{ text: 'Done.' }])
})

test("when the person's own hook answers a card, the row says that it ran, and why", async () => {
  const decision = { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } }
  const answer = JSON.stringify({ hookSpecificOutput: decision })
  const command = `until [ -e go ]; do sleep 0.05; done; echo '${answer}'`
  const homeFiles = { '.claude/settings.json': hook('PermissionRequest', command) }
  const app = await TestEngine.start({ homeFiles })
  app.model.on('Go', bash('touch a'))
  await app.send('Go')
  await app.request()
  writeFiles(app.folder, { go: '' })
  await app.idle()
  expect(existsSync(app.path('a'))).toBe(true)
  expect(await app.items('action')).toMatchObject([{ status: 'done', allowedBy: null }])
  expect(await app.items('notice')).toMatchObject([{ advice: expect.stringContaining('hook') }])
})
