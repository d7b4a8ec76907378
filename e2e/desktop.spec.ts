import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Cli } from './support/cli.ts'
import { actInMain, lookInMain } from './support/main-process.ts'
import { expect, gate, say, test, tool } from './support/test.ts'

test('the menu, the keys, staying awake, the warning and the log', async ({ belay, model }) => {
  const hold = gate()
  const touch = (name: string) => tool('Bash', { command: `touch ${name}` })
  model.on('Mend the secret door', touch('made'), touch('next'), () =>
    hold.opened.then(() => say('Done.')),
  )
  model.on('Try again', () => hold.opened.then(() => say('Done.')))
  const page = await belay.open({ 'a.txt': 'a' })
  const { app } = belay
  const item = (id: string) =>
    lookInMain(() =>
      app.evaluate(({ Menu }, id) => {
        const { enabled, visible } = Menu.getApplicationMenu()!.getMenuItemById(id)!
        return visible ? (enabled ? 'enabled' : 'disabled') : 'hidden'
      }, id),
    )
  const itemIs = (id: string, state: string) =>
    expect.poll(() => item(id), { message: id, intervals: [25] }).toBe(state)
  const choose = async (id: string) => {
    await itemIs(id, 'enabled')
    await actInMain(
      app.evaluate(({ Menu }, id) => Menu.getApplicationMenu()!.getMenuItemById(id)!.click(), id),
    )
  }
  // Electron numbers its blockers from 0.
  const isAwake = () =>
    lookInMain(() =>
      app.evaluate(({ powerSaveBlocker }) =>
        [...Array(20).keys()].some((id) => powerSaveBlocker.isStarted(id)),
      ),
    )
  const awakeIs = (awake: boolean) => expect.poll(isAwake, { intervals: [25] }).toBe(awake)

  await test.step('the sheet opens from its key and the menu, which it disables', async () => {
    const sheet = page.getByRole('dialog', { name: 'Keyboard shortcuts' })
    await page.keyboard.press('Control+/')
    await expect(sheet.getByText('Next thread').locator('..')).toHaveText('Next threadCtrl+Tab')
    await itemIs('new-thread', 'disabled')
    await page.keyboard.press('Control+/')
    await expect(belay.messageBox).toBeFocused()
    await choose('shortcuts')
    await sheet.getByRole('button', { name: 'Close' }).click()
    await expect(belay.messageBox).toBeFocused()
  })

  await test.step('the panes are reached and hidden by keyboard', async () => {
    const inspector = page.getByRole('complementary', { name: 'Inspector' })
    await itemIs('undo', 'hidden')
    await page.keyboard.press('F6')
    await expect(inspector.getByRole('tab', { selected: true })).toBeFocused()
    await itemIs('undo', 'enabled')
    await itemIs('paste', 'disabled')
    await page.keyboard.press('F6')
    await expect(page.getByRole('navigation').locator('[aria-current=page]')).toBeFocused()
    await page.keyboard.press('Control+b')
    await expect(page.getByRole('button', { name: 'Open a folder' })).toBeHidden()
    await expect(belay.messageBox).toBeFocused()
    await page.getByRole('button', { name: 'Show the sidebar' }).click()
    await choose('inspector')
    await expect(inspector).toBeHidden()
  })

  await test.step('text has a right-click menu', async () => {
    await belay.messageBox.fill('word')
    await belay.messageBox.selectText()
    await actInMain(
      app.evaluate(({ clipboard, Menu }) => {
        void clipboard.writeText('copied')
        Menu.prototype.popup = function () {
          ;(globalThis as any).offered = this.items
            .filter((one) => one.enabled)
            .map((one) => one.role)
        }
      }),
    )
    await belay.messageBox.click({ button: 'right', position: { x: 24, y: 18 } })
    const offered = () => lookInMain(() => app.evaluate(() => (globalThis as any).offered))
    await expect.poll(offered).toEqual(expect.arrayContaining(['cut', 'copy', 'paste']))
  })

  await test.step('the machine is kept awake only while the agent can work', async () => {
    for (const id of ['stop', 'allow', 'next-thread']) await itemIs(id, 'disabled')
    await awakeIs(false)
    await belay.send('Mend the secret door')
    await itemIs('allow', 'enabled')
    await awakeIs(false)
    await belay.messageBox.fill('Wait')
    await itemIs('allow', 'disabled')
    await belay.messageBox.fill('')
  })

  await test.step('only what has been seen is allowed', async () => {
    const card = page.locator('[data-request-id]')
    const setTime = (ms: number) => page.evaluate((ms) => void (Date.now = () => ms), ms)
    const now = Date.now()
    await setTime(now)
    await actInMain(app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.hide()))
    await choose('allow')
    // Had that reached the page, so would its answer have reached main ahead of the second call.
    await belay.thread()
    expect((await belay.thread()).status).toBe('waiting')
    await expect(card).toContainText('touch made')
    await choose('allow')
    await expect(card).toContainText('touch next')
    await expect(card.getByRole('button', { name: 'Allow', exact: true })).toBeInViewport()
    await page.keyboard.press('Control+Enter')
    await expect(card).toBeFocused()
    expect(existsSync(belay.path('next'))).toBe(false)
    await setTime(now + 1000)
    await page.keyboard.press('Control+Enter')
    await expect.poll(() => existsSync(belay.path('next'))).toBe(true)
    await awakeIs(true)
  })

  await test.step('the next thread is a key away', async () => {
    const first = (await belay.thread()).id
    await page.keyboard.press('Control+n')
    await itemIs('next-thread', 'enabled')
    await page.keyboard.press('Control+Tab')
    await expect.poll(async () => (await belay.thread()).id).toBe(first)
  })

  await test.step('the Help menu', async () => {
    await actInMain(
      app.evaluate(({ dialog, shell }) => {
        const [helped, show] = [[] as string[], dialog.showMessageBox]
        shell.openPath = async (path) => (helped.push(path), 'No file manager')
        dialog.showMessageBox = (async (_: unknown, { message }: any) => {
          dialog.showMessageBox = show
          return helped.push(message)
        }) as any
        Object.assign(globalThis, { helped })
      }),
    )
    await choose('about')
    await choose('open-logs')
    await expect(page.getByText('logs could not be opened: No file manager').first()).toBeVisible()
    expect(await lookInMain(() => app.evaluate(() => (globalThis as any).helped))).toEqual([
      expect.stringMatching(/^Belay \d/),
      join(belay.data, 'logs'),
    ])
  })

  // A native dialog can't be clicked from here. The first is cancelled, and the second left open.
  await actInMain(
    app.evaluate(({ dialog }) => {
      const [details, show] = [[] as string[], dialog.showMessageBox]
      dialog.showMessageBox = (async (window: any, options: any) =>
        details.push(options.detail) === 1
          ? { response: options.cancelId }
          : show(window, options)) as any
      Object.assign(globalThis, { details })
    }),
  )
  const asked = () => lookInMain(() => app.evaluate(() => (globalThis as any).details))

  await test.step('quitting names the turn, and Cancel leaves it running', async () => {
    await choose('quit')
    const named = expect.stringMatching(/^• “Mend the secret door” is working\n\n/)
    await expect.poll(asked).toEqual([named])
    await awakeIs(true)
    await choose('stop')
    await awakeIs(false)
  })

  const pid = await lookInMain(() => app.evaluate(() => process.pid))
  await test.step('a signal is not held up by the question', async () => {
    await belay.send('Try again')
    await awakeIs(true)
    await expect(
      belay.call('projects.open', { folder: '/no/sk-ant-0123456789abcdefgh' }),
    ).rejects.toThrow()
    await choose('close')
    await expect.poll(asked).toHaveLength(2)
    // The quit's last step is held back until a second start has come.
    await actInMain(
      app.evaluate(({ app }) => {
        const exit = app.exit.bind(app)
        const closed = new Promise<number>((resolve) => (app.exit = resolve as any))
        app.relaunch = (options) => console.error(`Starts again in ${options?.args?.at(-1)}`)
        process.once('SIGUSR2', () => void closed.then(exit))
      }),
    )
    const closed = page.waitForEvent('close')
    process.kill(pid, 'SIGTERM')
    await closed
  })

  await test.step('a second start during the quit is not lost', async () => {
    const exited = once(app.process(), 'exit')
    await new Cli(belay).run([belay.home], { env: belay.env })
    await expect.poll(() => belay.log).toContain(`Starts again in ${belay.home}\n`)
    process.kill(pid, 'SIGUSR2')
    expect(await exited).toEqual([0, null])
  })

  const log = readFileSync(join(belay.data, 'logs', 'belay.log'), 'utf8')
  expect(log).toMatch(/^\S+ info Belay \d+\.\d+\.\d+ started \(window,/)
  expect(log).toContain("error projects.open failed: /no/[hidden] can't be opened")
  expect(log).toMatch(/info Agent \d+ \(\S+\) (exited|was ended)[^]*info Belay closed\n$/)
  expect(log).not.toMatch(/secret door|touch made/)
})
