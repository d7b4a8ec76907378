import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { actInMain, lookInMain } from './support/main-process.ts'
import { expect, gate, say, test, tool } from './support/test.ts'

test('the menu, the keys, staying awake, the warning and the log', async ({ belay, model }) => {
  const hold = gate()
  model.on('Mend the secret door', tool('Bash', { command: 'touch made' }), () =>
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
    await choose('allow')
    await awakeIs(true)
  })

  await test.step('the next thread is a key away', async () => {
    const first = (await belay.thread()).id
    await page.keyboard.press('Control+n')
    await itemIs('next-thread', 'enabled')
    await page.keyboard.press('Control+Tab')
    await expect.poll(async () => (await belay.thread()).id).toBe(first)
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

  await test.step('a signal is not held up by the question', async () => {
    await belay.send('Try again')
    await awakeIs(true)
    await expect(
      belay.call('projects.open', { folder: '/no/sk-ant-0123456789abcdefgh' }),
    ).rejects.toThrow()
    await choose('close')
    await expect.poll(asked).toHaveLength(2)
    const exited = once(app.process(), 'exit')
    process.kill(await lookInMain(() => app.evaluate(() => process.pid)), 'SIGTERM')
    expect(await exited).toEqual([0, null])
  })

  const log = readFileSync(join(belay.data, 'logs', 'belay.log'), 'utf8')
  expect(log).toMatch(/^\S+ info Belay \d+\.\d+\.\d+ started \(window,/)
  expect(log).toContain("error projects.open failed: /no/[hidden] can't be opened")
  expect(log).toMatch(/info Agent \d+ \(\S+\) (exited|was ended)[^]*info Belay closed\n$/)
  expect(log).not.toMatch(/secret door|touch made/)
})
