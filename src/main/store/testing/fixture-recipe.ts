// What goes into a released format's fixture. scripts/make-fixture.mjs runs it inside that release.
import { execFileSync } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { builtinKit } from '../../agents/builtin/testing/kit.ts'
import { claudeKit } from '../../agents/claude/testing/kit.ts'
import { codexKit } from '../../agents/codex/testing/kit.ts'
import { IDENTITY, takeWorktree } from '../../parallel/testing/shop.ts'
import { Devices } from '../../remote/web/devices.ts'
import { TestEngine } from '../../testing/engine.ts'
import { bytesOf, commitAll, writeFiles } from '../../testing/repository.ts'
import { say, think } from '../../testing/scripted-model.ts'
import { MIGRATIONS } from '../migrations/index.ts'

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const builtin = builtinKit('anthropic')

function inShopDatabase(app: TestEngine, sql: string) {
  new Database(app.path('shop.db')).exec(sql).close()
}

async function newThread(app: TestEngine, agentId: string, mode: string) {
  app.threadId = (await app.call('threads.create')).id
  await app.call('threads.setAgent', { agentId })
  await app.call('threads.choose', { patch: { mode } })
}

async function withClaude(app: TestEngine) {
  const price = app.path('price.js')
  app.model.on(
    'Halve the price',
    [think('The price is in one file.'), claudeKit.read(price)],
    claudeKit.edit(price, 'export const price = 2', 'export const price = 1'),
    claudeKit.command('rm old.txt && echo discounted'),
    say('The price is halved.'),
  )
  await newThread(app, 'claude', 'auto')
  await app.send('Halve the price')
  await app.allow(true)
  await app.answer({ type: 'allow', forSession: false, always: true })
  await app.idle()
  const [reply] = await app.items('reply')
  await app.call('items.pin', { itemId: reply.id, pinned: true })
  const image = await app.call('images.add', { mediaType: 'image/png', base64: PIXEL })
  await app.call('threads.saveDraft', { draft: { text: 'Now the tax', images: [image] } })
  const fork = await app.call('threads.fork', { itemId: reply.id })
  await app.call('threads.rename', { threadId: fork.id, title: 'A fork' })
  await app.call('threads.archive', { threadId: fork.id, archived: true })
}

async function withOthers(app: TestEngine) {
  app.model.on('Count the stock', codexKit.command('echo 12 > stock.txt'), say('Twelve.'))
  await newThread(app, 'codex', 'full')
  await app.turn('Count the stock')

  app.model.on('Write the rules', builtin.write(app.path('AGENTS.md'), 'Be brief.\n'), say('Done.'))
  await newThread(app, 'builtin', 'full')
  await app.turn('Write the rules')
  const [written] = await app.items('action')
  await app.call('edits.setReverted', { target: { itemId: written.id }, reverted: true })

  const { folder } = await takeWorktree(app, 'banner')
  app.model.on('Add a banner', builtin.write(join(folder, 'banner.txt'), 'Sale\n'), say('Added.'))
  await app.turn('Add a banner')
}

async function withImport(app: TestEngine) {
  const sessionId = '5d0c1d6e-7a55-4f0b-9c55-0d3f6a1b2c3d'
  const common = { cwd: app.folder, sessionId, timestamp: '2025-03-03T09:00:00.000Z' }
  const answer = { id: 'msg_1', role: 'assistant', content: [{ type: 'text', text: 'Socks.' }] }
  const records = [
    {
      type: 'user',
      uuid: 'a',
      parentUuid: null,
      message: { role: 'user', content: 'What sells?' },
    },
    { type: 'assistant', uuid: 'b', parentUuid: 'a', message: answer },
  ]
  const log = `logs/${sessionId}.jsonl`
  const lines = records.map((record) => `${JSON.stringify({ ...common, ...record })}\n`)
  writeFiles(app.root, { [log]: lines.join('') })
  await app.call('imports.run', { paths: [join(app.root, log)] })
}

test('fills a data folder and packs it', async () => {
  const checkout = process.env.FIXTURE_CHECKOUT!
  const app = await TestEngine.start({
    agent: codexKit,
    homeFiles: IDENTITY,
    files: {
      'price.js': 'export const price = 2\n',
      'old.txt': 'Last year\n',
      '.env': 'DATABASE_URL=file:./shop.db\n',
      '.gitignore': '.env\nshop.db\n',
    },
  })
  commitAll(app.folder)
  rmSync(app.path('.git/hooks'), { recursive: true, force: true })
  inShopDatabase(app, "CREATE TABLE wares (name); INSERT INTO wares VALUES ('socks')")
  const { settings } = await builtin.prepare(app.home, app.model.url)
  await app.call('settings.update', { patch: { ...settings, theme: 'dark' } })
  await app.call('projects.trust', { trusted: true })
  await app.call('projects.updateSettings', { patch: { precious: ['.env*', 'secrets/'] } })
  await app.call('checkpoints.save', { name: 'Before the sale' })
  inShopDatabase(app, "INSERT INTO wares VALUES ('hats')")

  await withClaude(app)
  await withOthers(app)
  await withImport(app)
  await app.call('keys.create', { name: 'Editor', access: 'edit', projectIds: [app.projectId] })
  const devices = new Devices(app.engine)
  devices.pair(devices.startPairing().token, 'Phone')
  const timing = { cron: '0 9 * * 1', timeZone: 'Europe/Berlin' }
  const task = { name: 'Weekly stock', prompt: 'Count the stock', agentId: 'builtin' }
  await app.call('schedules.create', { ...task, ...timing })
  await app.restart()
  app.engine.store.db.get('PRAGMA wal_checkpoint(TRUNCATE)')

  // The paths in it begin with this, and whoever unpacks it has to change them.
  writeFileSync(join(app.root, 'made-in.txt'), app.root)
  const packed = ['data', 'my shop', 'logs', 'made-in.txt']
  const own = Object.entries(bytesOf(app.root)).filter(([path]) => !path.startsWith('home'))
  const leaks = own.filter(([, bytes]) => bytes.includes(checkout) || bytes.includes(process.cwd()))
  expect(leaks.map(([path]) => path)).toEqual([])
  const archive = join(checkout, 'src/main/store/testing', `format-${MIGRATIONS.length}.tar.gz`)
  const plain = ['--owner=0', '--group=0', '--numeric-owner', '--exclude=*-shm', '--exclude=*-wal']
  execFileSync('tar', ['-czf', archive, ...plain, '-C', dirname(app.folder), ...packed])
})
