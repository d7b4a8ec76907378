import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CLAUDE } from '../src/main/testing/agent-environment.ts'
import { bash } from '../src/main/testing/scripted-model.ts'
import type { Belay } from './support/belay.ts'
import { actInMain, lookInMain } from './support/main-process.ts'
import { expect, say, test } from './support/test.ts'

const SERVER = bash('echo listening; echo $$ > server.pid; exec sleep 600', {
  run_in_background: true,
})
const COMMAND = bash('echo $PPID > agent.pid; echo $$ > command.pid; exec sleep 600')

function isAlive(pid: number) {
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout
  return /^\s*[^Z\s]/.test(state)
}

async function pidOf(belay: Belay, name: string) {
  await expect(() => expect(belay.read(`${name}.pid`)).toMatch(/^\d+\n/)).toPass()
  return Number(belay.read(`${name}.pid`))
}

for (const ending of ['quit', 'kill'] as const) {
  test(`no grandchild of the agent outlives a ${ending}`, async ({ belay, model }) => {
    const orphan = `(setsid nohup sh -c 'echo $$ > orphan.pid; exec sleep 600' >/dev/null 2>&1 &)`
    model.on('Start', bash(orphan), SERVER, COMMAND)
    await belay.open()
    await belay.choose({ mode: 'full' })
    await belay.send('Start')
    const names = ['orphan', 'server', 'command', 'agent']
    const pids = await Promise.all(names.map((name) => pidOf(belay, name)))
    expect(pids.filter(isAlive)).toEqual(pids)
    await belay[ending]()
    await expect.poll(() => pids.filter(isAlive)).toEqual([])
  })
}

test('Stop ends the command and leaves the server, which has its own Stop', async ({
  belay,
  model,
}) => {
  model.on('Start', SERVER, COMMAND)
  const page = await belay.open()
  await belay.choose({ mode: 'full' })
  await belay.send('Start')
  const [server, command] = [await pidOf(belay, 'server'), await pidOf(belay, 'command')]
  await page.getByRole('button', { name: 'Stop', exact: true }).click()
  await expect.poll(() => isAlive(command)).toBe(false)
  await belay.idle()
  expect(isAlive(server)).toBe(true)

  const stopServer = page.getByRole('button', { name: /^Stop .*echo listening/ })
  await stopServer.click()
  await expect.poll(() => isAlive(server)).toBe(false)
  await expect(stopServer).toBeHidden()
})

test('with a bare PATH the agent is found under nvm, and sees nothing of Belay', async ({
  belay,
  model,
}) => {
  const nvm = join(belay.home, '.nvm', 'versions', 'node', 'v22.0.0', 'bin')
  mkdirSync(nvm, { recursive: true })
  const wrapper = `#!/bin/sh\nFOUND_IN=nvm exec '${CLAUDE}' "$@"\n`
  writeFileSync(join(nvm, 'claude'), wrapper, { mode: 0o755 })
  writeFileSync(join(belay.home, '.profile'), '. ~/.bashrc\n')
  writeFileSync(join(belay.home, '.bashrc'), `export PATH="${nvm}:$PATH" FROM_PROFILE=yes\n`)
  const text = 'Climb 🧗🏽‍♀️ on\u2028and on'
  model.on('Climb', bash('env > env.txt'), say(text.split('')))
  const page = await belay.open({}, { env: { PATH: '/usr/bin:/bin' } })
  await belay.choose({ mode: 'full' })
  await belay.turn(text)

  const env = readFileSync(belay.path('env.txt'), 'utf8').split('\n')
  expect(env).toEqual(expect.arrayContaining(['FOUND_IN=nvm', 'FROM_PROFILE=yes']))
  expect(env.filter((line) => /^[^=]*(ELECTRON|BELAY|CHROME|^npm_)/.test(line))).toEqual([])
  expect(model.requests[0]!.text).toContain(text)
  const { items } = await belay.call('items.page', {
    threadId: (await belay.thread()).id,
    limit: 9,
  })
  expect(items.find((item: any) => item.type === 'reply').text).toBe(text)
  await expect(page.getByText('Climb 🧗🏽‍♀️ on').last()).toBeVisible()
})

test("when the agent's session is gone, the message is kept and a fresh start works", async ({
  belay,
  model,
}) => {
  await belay.open()
  await belay.turn('The first message')
  await belay.quit()
  rmSync(join(belay.home, '.claude', 'projects'), { recursive: true })
  const page = await belay.launch({ folder: null })
  model.on('Make a file', bash('touch fresh'))
  await belay.choose({ mode: 'full' })
  await belay.send('Make a file')
  await expect(page.getByText(/lost the context/)).toBeVisible()
  await page.getByRole('button', { name: 'Start fresh' }).click()
  await expect.poll(() => existsSync(belay.path('fresh'))).toBe(true)
})

test('a page that freezes or dies is loaded again, whatever was started while it launched', async ({
  belay,
}) => {
  await belay.open()
  // Playwright gives a page up once it has crashed, so main keeps the count.
  await actInMain(
    belay.app.evaluate(({ BrowserWindow, dialog }) => {
      const { spawn } = process.getBuiltinModule('node:child_process')
      const page = BrowserWindow.getAllWindows()[0]!.webContents
      const seen = ((globalThis as any).seen = { loads: 0 })
      const kill = () => process.kill(page.getOSProcessId(), 'SIGKILL')
      const load = page.loadURL.bind(page)
      page.loadURL = (url) => {
        // Each lives until the app ends, as an agent may.
        queueMicrotask(() => Array.from({ length: 8 }, () => spawn('cat')))
        return load(url).then(() => void (++seen.loads < 3 && kill()))
      }
      dialog.showMessageBox = async () => ({ response: 0, checkboxChecked: false })
      void page.executeJavaScript('for (;;);')
      // Chromium says so itself only after a key or a click has waited many seconds.
      page.emit('unresponsive')
    }),
  )
  const loads = () => lookInMain(() => belay.app.evaluate(() => (globalThis as any).seen.loads))
  await expect.poll(loads).toBe(3)
})
