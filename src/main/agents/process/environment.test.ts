import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { tempFolder } from '../../testing/temp.ts'
import { personEnvironment } from './environment.ts'
import { findProgram } from './find-program.ts'
import { launch } from './launch.ts'

const desktop = (HOME: string) => ({ HOME, SHELL: '/bin/bash', PATH: '/usr/bin:/bin' })

test.each(['.bashrc', '.profile'])('an agent under nvm in %s runs on its node', async (profile) => {
  const home = tempFolder({
    [profile]: 'echo chatter; export PATH="$HOME/n vm:$PATH" GIVEN=shell LINES_2="a\nb=c"',
    'n vm/node': '#!/bin/sh\necho "nvm node"',
    'n vm/agent': '#!/usr/bin/env node\n',
  })
  for (const name of ['node', 'agent']) chmodSync(join(home, 'n vm', name), 0o755)
  const { env, problem } = await personEnvironment({ ...desktop(home), GIVEN: 'app' })
  expect([problem, env.GIVEN, env.LINES_2]).toEqual([null, 'app', 'a\nb=c'])
  const program = await findProgram({ name: 'agent', env })
  expect(await text(launch({ ...program!, cwd: home, env }).stdout)).toBe('nvm node\n')
})

test.each([
  ['sleep 600', 500, 'took more than'],
  ['exit 0', undefined, 'exited before'],
])('a profile with "%s" is reported', async (profile, limit, cause) => {
  const base = desktop(tempFolder({ '.profile': profile }))
  expect(await personEnvironment(base, limit)).toEqual({
    env: base,
    problem: expect.stringContaining(cause),
  })
})

test('nothing of Belay, Electron or npm is left', async () => {
  const names =
    'ELECTRON_RUN_AS_NODE BELAY_HOME NODE_ENV_ELECTRON_VITE NODE_ENV NO_SANDBOX CHROME_DESKTOP ' +
    'FC_FONTATIONS GDK_BACKEND NO_AT_BRIDGE npm_execpath npm_config_prefix INIT_CWD NODE COLOR'
  const own = Object.fromEntries(names.split(' ').map((name) => [name, '1']))
  const PATH = '/belay/node_modules/.bin:/usr/bin:/bin'
  const { env } = await personEnvironment({ ...desktop(tempFolder()), ...own, PATH, NPM_X: 'x' })
  expect(Object.keys(env).filter((name) => name in own)).toEqual([])
  expect(env.PATH).not.toContain('node_modules')
  expect(env.NPM_X).toBe('x')
})
