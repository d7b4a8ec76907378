// scripts/make-fixture.mjs makes the archive for a new format.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { git } from '../testing/repository.ts'
import { copiesOf } from './copies.ts'
import { startOn, unpack, unpackWithWorktrees } from './testing/released.ts'

test('a data folder of format 3 opens whole, and its checkpoints restore', async () => {
  const { root, file, folder } = unpack(3)
  const database = new Database(file)
  database.prepare('UPDATE projects SET folder = ?').run(folder)
  database.close()
  const { engine, call, restore } = await startOn(root)
  expect(copiesOf(file)).toMatchObject([{ format: 3, reason: 'upgrade' }])
  expect(engine.recovered).toEqual([])
  const { projects, threads, settings } = await call('workspace.load')
  expect(settings).toMatchObject({ theme: 'dark', editorCommand: 'code', mcpServers: [] })
  expect(projects).toMatchObject([{ settings: { precious: ['.env*', 'secrets/'] } }])
  expect(threads).toMatchObject([{ title: 'Halve the price', agentId: 'claude' }])

  const threadId = threads[0].id
  const { state, draft } = await call('threads.open', { threadId })
  expect(draft.text).toBe('Now the tax')
  expect(state.grants).toMatchObject([{ grant: { type: 'edits' } }])
  const { items } = await call('items.page', { threadId, limit: 50 })
  expect(items.map(({ type }: any) => type).join(' ')).toBe(
    'user reasoning action action action reply turn-end',
  )
  const output = await call('actions.output', { actionId: items[4].id, limit: 100 })
  expect(output.text).toContain('discounted')
  expect(await call('items.find', { threadId, query: 'halve' })).not.toEqual([])
  // Its session must not be offered for import.
  expect(engine.store.db.all('SELECT thread_id AS id FROM agent_sessions')).toEqual([
    { id: threadId },
  ])

  const checkpoints = await call('checkpoints.list', { projectId: projects[0].id })
  const named = checkpoints.find(({ name }: any) => name === 'Before the sale')
  await restore(named.id)
  expect(readFileSync(join(folder, 'price.js'), 'utf8')).toBe('export const price = 1\n')
  expect(existsSync(join(folder, 'sale'))).toBe(false)
})

test('a data folder of format 13 opens whole, and all of it follows its project', async () => {
  const { root, folder } = unpackWithWorktrees(13)
  const { engine, call, restore } = await startOn(root)
  expect(engine.recovered).toEqual([])
  const { projects, threads, settings } = await call('workspace.load')
  expect(settings).toMatchObject({ theme: 'dark', builtin: { provider: 'anthropic' } })
  expect(projects).toMatchObject([
    { trusted: true, settings: { precious: ['.env*', 'secrets/'] } },
    { worktree: { branch: 'banner', gone: false } },
  ])
  const projectId = projects[0].id
  expect(await call('projects.locate', { projectId, folder })).toEqual({
    outcome: 'located',
    problems: [],
  })

  const titled = (title: string) => threads.find((thread: any) => thread.title === title)
  const rowsOf = async (title: string) =>
    (await call('items.page', { threadId: titled(title).id, limit: 50 })).items
  for (const [title, summary, reply] of [
    ['Halve the price', { agentId: 'claude' }, 'The price is halved.'],
    ['A fork', { archived: true }, 'The price is halved.'],
    ['Count the stock', { agentId: 'codex' }, 'Twelve.'],
    ['Write the rules', { agentId: 'builtin' }, 'Done.'],
    ['Add a banner', { projectId: projects[1].id }, 'Added.'],
    ['What sells?', { imported: true }, 'Socks.'],
  ] as const) {
    expect(titled(title)).toMatchObject(summary)
    const rows = await rowsOf(title)
    expect(rows.find(({ type }: any) => type === 'reply').text).toBe(reply)
    for (const { id } of rows.filter(({ type }: any) => type === 'action')) {
      await call('actions.detail', { actionId: id })
      await call('actions.approval', { actionId: id })
    }
  }
  const threadId = titled('Halve the price').id
  const { state, draft } = await call('threads.open', { threadId })
  expect(state.grants).toMatchObject([{ grant: { type: 'edits' } }])
  expect(draft.text).toBe('Now the tax')
  expect((await call('images.read', { imageId: draft.images[0].id })).dataUrl).toContain('iVBOR')
  expect(await call('items.pinned', { threadId })).toHaveLength(1)
  expect((await rowsOf('Write the rules'))[1]).toMatchObject({ type: 'action', reverted: true })
  expect(await call('grants.inProject', { projectId })).toMatchObject([
    { grant: { command: 'rm old.txt && echo discounted' } },
  ])
  expect(await call('keys.list')).toMatchObject([{ name: 'Editor', projectIds: [projectId] }])
  expect(await call('devices.list')).toMatchObject([{ name: 'Phone' }])
  expect(await call('schedules.list')).toMatchObject([{ name: 'Weekly stock', projectId }])
  expect((await call('trash.list', { projectId })).files).toMatchObject([{ path: 'old.txt' }])
  expect(git(projects[1].folder, 'status', '--short', '--branch')).toBe(
    '## banner\n?? banner.txt\n',
  )

  const checkpoints = await call('checkpoints.list', { projectId })
  const named = checkpoints.find(({ name }: any) => name === 'Before the sale')
  expect(await restore(named.id)).toMatchObject({ outcome: 'done', problems: [] })
  expect(readFileSync(join(folder, 'price.js'), 'utf8')).toBe('export const price = 2\n')
  const shop = new Database(join(folder, 'shop.db'))
  expect(shop.prepare('SELECT name FROM wares').pluck().all()).toEqual(['socks'])
  shop.close()
})
