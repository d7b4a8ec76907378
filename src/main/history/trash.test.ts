import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { workspace } from './testing/workspace.ts'

test('a deleted file is in the Trash though its place is now ignored, or an empty folder', async () => {
  const w = workspace({ 'data/gone': 'only copy', 'data/stays': '0', notes: 'mine' })
  const agent = w.thread('A')
  await agent.say('Go')
  const { end } = await agent.begin('tidy', null)
  w.write({ 'data/gone': null, notes: null })
  mkdirSync(join(w.folder, 'notes'))
  await end()
  await agent.edit('.gitignore', 'data/\n')
  const { files } = await w.call('trash.list')
  expect(files.map(({ path }: any) => path)).toEqual(['data/gone', 'notes'])
  await w.call('trash.bringBack', { files })
  expect([w.read('data/gone'), w.read('notes')]).toEqual(['only copy', 'mine'])
})
