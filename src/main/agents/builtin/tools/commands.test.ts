import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { TestEngine } from '../../../testing/engine.ts'
import { lastAction, told } from '../../../testing/latest.ts'
import { tool, type ModelRequest } from '../../../testing/scripted-model.ts'
import { isRunning } from '../../process/testing/family.ts'
import { builtinKit } from '../testing/kit.ts'
import { begin, run } from '../testing/run.ts'

const agent = builtinKit('anthropic')
const { command } = agent

test('runs commands on a terminal, answers a prompt, and stops the right ones', async () => {
  const app = await TestEngine.start({ agent, choices: { mode: 'full' } })
  const flood = await run(app, command('test -t 0 && seq 100000; exit 3'))
  expect(flood).toMatch(/Exit code 3\n1\n2\n.*characters left out.*\n100000\b/s)
  expect(flood.length).toBeLessThan(41_000)
  expect(await lastAction(app)).toMatchObject({ status: 'error', exitCode: 3 })
  expect((await app.output((await lastAction(app)).id)).trim().split('\n')).toHaveLength(100_000)

  await app.call('threads.choose', { patch: { mode: 'accept-edits' } })
  const type = ({ latest }: ModelRequest) =>
    tool('send_input', { id: /wait for input, with id (\d+)/.exec(latest)?.[1], text: 'shop' })
  await begin(app, command('read -p "Name? " name; echo "Hello $name" | tee hello'), type)
  await app.allow()
  expect(await app.allow()).toMatchObject({
    offer: [],
    warning: expect.stringContaining('as code'),
  })
  await app.idle()
  expect(told(app)).toMatch(/Exit code 0\n.*Hello shop/s)
  expect(app.read('hello')).toBe('Hello shop\n')

  await app.call('threads.choose', { patch: { mode: 'full' } })
  const sleeper = 'sleep 600 & echo $!; wait'
  await begin(
    app,
    tool('run_command', { command: sleeper, wait_seconds: 0 }),
    command(`: two; ${sleeper}`),
  )
  await app.until(async () => (await lastAction(app)).object.includes('two'))
  const [server, foreground] = (await app.items('action')).slice(-2)
  const pidOf = ({ id }: { id: string }) => app.until(async () => parseInt(await app.output(id)))
  const pids = [await pidOf(server), await pidOf(foreground)]
  await app.call('threads.stop')
  expect(pids.map(isRunning)).toEqual([true, false])
  expect((await app.state()).background).toMatchObject([{ actionId: server.id }])
  await app.call('background.stop', { actionId: server.id })
  expect(isRunning(pids[0])).toBe(false)
  expect((await app.items('action')).slice(-2)).toMatchObject([
    { status: 'stopped' },
    { status: 'stopped' },
  ])
  expect(await run(app)).toContain('has ended. The command was stopped.')
})

test('a command dies with the app, even in a session of its own', async () => {
  const host = spawn(process.execPath, [join(import.meta.dirname, '../testing/shell-host.ts')], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
  })
  const pid = parseInt(String((await once(host.stdout, 'data'))[0]))
  expect(isRunning(pid)).toBe(true)
  host.kill('SIGKILL')
  await expect.poll(() => isRunning(pid)).toBe(false)
})
