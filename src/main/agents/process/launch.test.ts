import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { tempFolder } from '../../testing/temp.ts'
import { launch } from './launch.ts'
import { escapeLineSeparators } from './lines.ts'
import { PipedProcess } from './piped-process.ts'
import { TerminalProcess } from './terminal-process.ts'
import { ENV, familyAgent, isRunning } from './testing/family.ts'

const shell = (script: string) => ({ command: '/bin/sh', args: ['-c', script], cwd: '/', env: ENV })
const pidsFrom = async (out: Readable): Promise<number[]> =>
  JSON.parse(String((await once(out, 'data'))[0]))

test.each([
  ['a terminal', launch],
  ['pipes', (options: any) => new PipedProcess(options)],
])('on %s, megabytes pass intact, and stderr and the exit code are kept', async (_name, start) => {
  const agent = start(shell(String.raw`cat; printf '\033[31mbroke\033[0m\n' >&2; exit 3`))
  const sent = '😀é\u0003\u0004\r'.repeat(200_000) + '\n'
  agent.stdin.end(sent)
  const [received, exit] = await Promise.all([text(agent.stdout), once(agent, 'exit')])
  expect(received === sent).toBe(true)
  expect([exit, agent.stderrTail()]).toEqual([[3, null], 'broke'])
  await agent.end()
})

test('emoji that arrive a byte at a time, and U+2028, survive readline', async () => {
  const message = { text: '😀\u2028a\u2029' }
  const bytes = [...Buffer.from(JSON.stringify(message) + '\n')].map((byte) => Buffer.of(byte))
  const input = escapeLineSeparators(Readable.from(bytes))
  const lines = await Array.fromAsync(createInterface({ input }))
  expect(lines.map((line) => JSON.parse(line))).toEqual([message])
})

test('the agent gets only the variables it was given', async () => {
  const env = { ...ENV, i: 'mine', UNSET: undefined }
  const printed = await text(launch({ command: 'env', args: [], cwd: '/', env }).stdout)
  const lines = printed.split('\n').filter((line) => !/^(PWD=|TERM=|SHLVL=|_=|$)/.test(line))
  expect(lines.sort()).toEqual([`PATH=${ENV.PATH}`, 'i=mine'])
})

test('a missing folder or program is named', async () => {
  expect(() => launch({ ...shell(''), cwd: '/no/such' })).toThrow('/no/such')
  const agent = launch({ ...shell(''), command: '/no/agent' })
  expect(await once(agent, 'exit')).toEqual([127, null])
  expect(agent.stderrTail()).toContain('/no/agent')
})

test('end() ends the whole family, and leaves another agent alone', async () => {
  const other = launch(shell('exec sleep 600'))
  onTestFinished(() => other.end())
  const agent = launch(familyAgent())
  const pids = await pidsFrom(agent.stdout)
  expect(pids.filter(isRunning)).toHaveLength(4)
  await agent.end()
  expect([...pids, other.pid].filter(isRunning)).toEqual([other.pid])
})

test('without /proc, ps finds the family', async () => {
  const agent = new TerminalProcess(familyAgent(false), 'ps')
  const pids = await pidsFrom(agent.stdout)
  expect(pids.filter(isRunning)).toHaveLength(3)
  await agent.end()
  expect(pids.filter(isRunning)).toEqual([])
})

test('a crashed agent leaves nothing behind', async () => {
  const agent = launch(familyAgent())
  const pids = await pidsFrom(agent.stdout)
  agent.kill('SIGKILL')
  expect(await once(agent, 'exit')).toEqual([null, 'SIGKILL'])
  await expect.poll(() => pids.filter(isRunning)).toEqual([])
})

test.each(['quits', 'is killed'])('nothing is left when the app %s', async (how) => {
  const TMPDIR = tempFolder()
  const host = spawn(process.execPath, [join(import.meta.dirname, 'testing/host.ts')], {
    env: { ...ENV, TMPDIR, ELECTRON_RUN_AS_NODE: '1' },
  })
  const pids = await pidsFrom(host.stdout)
  expect(pids.filter(isRunning)).toHaveLength(4)
  if (how === 'quits') host.stdin.write('\n')
  else host.kill('SIGKILL')
  await expect.poll(() => pids.filter(isRunning)).toEqual([])
  expect(readdirSync(TMPDIR)).toEqual([])
})
