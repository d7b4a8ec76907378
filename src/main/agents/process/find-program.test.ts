import { chmodSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { tempFolder } from '../../testing/temp.ts'
import { findProgram } from './find-program.ts'

const load = createRequire(import.meta.url)

test('a path set by hand wins, then PATH, then the extra folders', async () => {
  const HOME = tempFolder({ 'hand/x': '', 'path/x': '', 'extra/x': '', 'text/x': '' })
  for (const folder of ['hand', 'path', 'extra']) chmodSync(join(HOME, folder, 'x'), 0o755)
  const find = async (PATH: string, override?: string) =>
    (await findProgram({ name: 'x', env: { HOME, PATH }, override, extraFolders: ['~/extra'] }))!
  expect((await find(`${HOME}/path`, '~/hand/x')).command).toBe(`${HOME}/hand/x`)
  expect((await find(`${HOME}/text:${HOME}/path`)).command).toBe(`${HOME}/path/x`)
  expect((await find('')).command).toBe(`${HOME}/extra/x`)
  expect(await findProgram({ name: 'y', env: { PATH: `${HOME}/path` } })).toBeNull()
  await expect(find('', '~/hand')).rejects.toThrow('is a folder')
  await expect(find('', '~/text/x')).rejects.toThrow('not a program')
  await expect(find('', '~/none')).rejects.toThrow("doesn't exist")
})

test.each(['cmd-shim', '@zkochan/cmd-shim'])('sees through a shim from %s', async (writer) => {
  const root = tempFolder({
    'my tools/pkg/cli.js': '#!/usr/bin/env node\n',
    'my tools/pkg/cli.exe': 'MZ',
    'my node/node.exe': 'MZ',
    'my tools/batch.cmd': '@echo off\r\nother %*\r\n',
  })
  const tools = join(root, 'my tools')
  const env = { PATH: `${tools};${root}/my node` }
  const find = (name: string) => findProgram({ name, env, platform: 'win32' })
  await load(writer)(`${tools}/pkg/cli.js`, `${tools}/script`, { createCmdFile: true })
  await load(writer)(`${tools}/pkg/cli.exe`, `${tools}/native`, { createCmdFile: true })
  expect(await find('script')).toEqual({
    command: `${root}/my node/node.exe`,
    args: [`${tools}/pkg/cli.js`],
  })
  expect(await find('native')).toEqual({ command: `${tools}/pkg/cli.exe`, args: [] })
  await expect(find('batch')).rejects.toThrow('only a shell can run')
})
