import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../testing/temp.ts'
import { LiveOutput } from './live-output.ts'

test.each([
  ['is gone before it is opened', {}, 'saved'],
  ['is being read', { live: 'live' }, 'live'],
])("output comes once where a command's first file %s", async (_, files, expected) => {
  const folder = tempFolder({ ...files, saved: 'saved' })
  let text = ''
  const output = new LiveOutput({}, (_, more) => (text += more))
  output.expect('call')
  for (const name of ['live', 'saved']) output.follow('call', join(folder, name))
  expect(await output.finish('call')).toBe(true)
  await output.close()
  expect(text).toBe(expected)
})
