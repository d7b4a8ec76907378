import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { fail, never } from '../src/main/testing/scripted-model.ts'
import { Cli } from './support/cli.ts'
import { expect, say, test, tool } from './support/test.ts'

test('belay run works with no window, and says what it denied and why it failed', async ({
  belay,
  model,
}) => {
  belay.write({ 'a.txt': 'a\n' })
  const cli = new Cli(belay)
  expect(await cli.failure(['run', '--mode', 'yolo', 'Hi'], 2)).toContain('no mode "yolo"')
  expect(await cli.failure(['run'], 2)).toContain('The prompt is empty')

  const write = tool('Write', { file_path: belay.path('made.txt'), content: 'x\n' })
  model.on('Work', tool('Bash', { command: 'touch never' }), write, say('Made it.'))
  const { stdout, ...rest } = await cli.run([
    'run',
    '--agent',
    'claude',
    '--mode',
    'accept-edits',
    '--model',
    'haiku',
    '--json',
    'Work',
  ])
  expect(rest).toEqual({ status: 0, stderr: 'belay: Denied: Run touch never\n' })
  expect(JSON.parse(stdout)).toMatchObject({
    threadId: expect.any(String),
    text: 'Made it.',
    files: [{ path: 'made.txt', change: 'created', added: 1 }],
    denied: [{ title: 'Run touch never' }],
  })
  expect(model.requests[0]!.body.model).toContain('haiku')
  expect(existsSync(belay.path('never'))).toBe(false)

  model.on('Refuse', fail(400))
  expect(await cli.failure(['run', 'Refuse'])).toContain('400')

  model.on('Hang', never)
  const asked = model.requests.length
  const killed = cli.start(['run', 'Hang'])
  await expect.poll(() => model.requests.length).toBe(asked + 1)
  const { pid } = (await cli.owner())!
  // The launcher's one child is the command itself.
  process.kill(
    Number(readFileSync(`/proc/${killed.child.pid}/task/${killed.child.pid}/children`, 'utf8')),
    'SIGKILL',
  )
  await expect.poll(() => existsSync(`/proc/${pid}/cwd`)).toBe(false)
})

test('belay run goes through an open window, reads stdin, and stops on Ctrl+C', async ({
  belay,
  model,
}) => {
  const page = await belay.open()
  const cli = new Cli(belay)
  await belay.messageBox.fill('My own draft')
  expect(await cli.failure(['run', '--agent', 'nobody', 'Hi'], 2)).toContain('Choose from: claude')

  model.on('From a pipe', say('Two\nlines.'))
  const piped = spawn(process.execPath, [cli.launcher, 'run', '-C', belay.project], {
    env: cli.env,
  })
  piped.stdin.end('From a pipe\n')
  const [said, [status]] = await Promise.all([text(piped.stdout), once(piped, 'close')])
  expect([said, status]).toEqual(['Two\nlines.\n', 0])
  await expect(page.getByRole('navigation').getByText('From a pipe')).toBeVisible()
  await expect(belay.messageBox).toHaveValue('My own draft')

  model.on('Hang', never)
  const hanging = cli.start(['run', '--json', 'Hang'])
  await expect.poll(() => model.requests.at(-1)!.text).toContain('Hang')
  hanging.child.kill('SIGINT')
  const { stdout, ...rest } = await hanging.ended
  expect(rest).toEqual({ status: 130, stderr: 'belay: The turn was stopped.\n' })
  expect(JSON.parse(stdout).outcome).toBe('stopped')
})
