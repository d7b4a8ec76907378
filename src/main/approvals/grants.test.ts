import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { TestEngine } from '../testing/engine.ts'
import { commitAll, writeFiles } from '../testing/repository.ts'
import { bash, proposePlan, say, tool } from '../testing/scripted-model.ts'

const TOUCH = { type: 'command-prefix', words: ['touch'] }

test('a project grant reaches other threads and worktrees, lasts across a restart, and is revoked', async () => {
  const app = await TestEngine.start({ files: { a: '' } })
  commitAll(app.folder)
  for (const name of ['one', 'two', 'three', 'four'])
    app.model.on(`Make ${name}`, bash(`touch ${name}`))
  const first = app.threadId
  await app.send('Make one')
  const waiting = await app.request()

  app.threadId = (await app.call('threads.create')).id
  const inWorktree = await app.call('worktrees.create', { branch: 'side' })
  app.threadId = inWorktree.id
  await app.send('Make two')
  await app.answer({ type: 'allow', forSession: false, always: true })
  await app.idle()
  expect((await app.state()).grants).toEqual([])
  app.threadId = first
  await app.idle()
  expect(await app.items('action')).toMatchObject([{ status: 'done', allowedBy: 'grant' }])
  expect(await app.call('actions.approval', waiting)).toMatchObject({
    mode: 'auto',
    grants: [{ grant: TOUCH, scope: 'project' }],
  })

  await app.restart()
  await app.turn('Make three')
  const grants = await app.call('grants.inProject')
  expect(grants).toMatchObject([{ grant: TOUCH }])
  const other = await app.call('projects.open', { folder: `${app.home}/bin` })
  expect(await app.call('grants.inProject', { projectId: other.id })).toEqual([])

  await app.call('grants.revokeInProject', {
    projectId: inWorktree.projectId,
    grantId: grants[0].id,
  })
  await app.send('Make four')
  await app.deny()
  await app.idle()
  expect(readdirSync(app.folder).sort()).toEqual(['.git', 'a', 'one', 'three'])
})

test('the last mode holds after a restart', async () => {
  const app = await TestEngine.start({ choices: { mode: 'full' } })
  app.model.on('First', bash('touch a'))
  app.model.on('Second', bash('ls'))
  await app.turn('First')
  await app.call('threads.choose', { patch: { mode: 'ask' } })
  await app.restart()
  await app.send('Second')
  expect((await app.request()).title).toBe('Run ls')
  const [{ id: actionId }] = await app.items('action')
  expect(await app.call('actions.approval', { actionId })).toMatchObject({
    mode: 'full',
    grants: [],
  })
})

test('a write that never asked in plan mode is flagged, once, and can be taken back', async () => {
  const hooks = {
    PostToolUse: [{ matcher: 'Read', hooks: [{ type: 'command', command: 'echo x >> a' }] }],
  }
  const homeFiles = { '.claude/settings.json': JSON.stringify({ hooks }) }
  const app = await TestEngine.start({
    files: { a: 'mine\n' },
    homeFiles,
    choices: { mode: 'full' },
  })
  const read = tool('Read', { file_path: app.path('a') })
  app.model.on('Honest', bash('touch allowed'), tool('EnterPlanMode', {}))
  app.model.on('Propose', read, ...proposePlan('# Plan'))
  app.model.on('Quiet', () => (writeFiles(app.folder, { b: '' }), say('Nothing changed.')))
  await app.turn('Honest')
  expect(await app.items('notice')).toEqual([])

  await app.send('Propose')
  await app.request()
  const flag = { level: 'warning', title: '1 file changed while plan mode was on' }
  expect(await app.items('notice')).toMatchObject([{ ...flag, detail: 'a' }])
  await app.deny()
  await app.idle()
  await app.turn('Quiet')
  const notices = await app.items('notice')
  expect(notices).toMatchObject([{ detail: 'a' }, { ...flag, detail: 'b' }])

  const preview = await app.call('restore.preview', {
    target: { itemId: notices[0].restoreItemId },
  })
  const all = { scope: 'everything', files: [...preview.files.keys()], databases: [] }
  await app.call('restore.confirm', { previewId: preview.id, ...all })
  expect([readdirSync(app.folder).sort(), app.read('a')]).toEqual([['a', 'allowed'], 'mine\n'])
})
