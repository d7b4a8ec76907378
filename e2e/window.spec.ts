import { mkdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { appWithDatabase, Cli } from './support/cli.ts'
import { actInMain, lookInMain } from './support/main-process.ts'
import { expect, test } from './support/test.ts'

test('the page is walled in, and main checks what it sends', async ({ belay, model }) => {
  const page = await belay.open({ 'a.txt': 'a' })
  expect(await page.evaluate('[typeof require, typeof process, Object.keys(belay)]')).toEqual([
    'undefined',
    'undefined',
    ['call', 'subscribe'],
  ])
  const preferences = await lookInMain(() =>
    belay.app.evaluate(({ BrowserWindow }) =>
      (BrowserWindow.getAllWindows()[0]!.webContents as any).getLastWebPreferences(),
    ),
  )
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true })

  const blocked = await page.evaluate(async (url) => {
    const directives = new Set<string>()
    const all = new Promise((resolve) =>
      document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) => {
        if (directives.add(effectiveDirective).size === 3) resolve([...directives].sort())
      }),
    )
    document.head.append(Object.assign(document.createElement('script'), { text: 'ran = 1' }))
    new Image().src = url
    await fetch(url).catch(String)
    return all
  }, model.url)
  expect(blocked).toEqual(['connect-src', 'img-src', 'script-src-elem'])

  const { projectId } = await belay.thread()
  await expect(belay.call('threads.send', { threadId: 7 })).rejects.toThrow('Bad input')
  await expect(
    belay.call('desktop.openLink', { url: `file://${belay.path('a.txt')}` }),
  ).rejects.toThrow('Only http')
  const outside = { projectId, path: '../../data/belay.db' }
  await expect(belay.call('desktop.openInEditor', outside)).rejects.toThrow(
    'not a file in this project',
  )
  expect(statSync(belay.data).mode & 0o077).toBe(0)
})

test('there is one window, and it comes back as it was left', async ({ belay }) => {
  let page = await belay.launch({ folder: join(belay.home, 'missing') })
  await expect(page.getByText(/missing can't be opened: there is no such folder/)).toBeVisible()

  await test.step('a second start opens its folder in the first', async () => {
    const cli = new Cli(belay)
    mkdirSync(join(belay.home, 'docs site'))
    const second = await cli.run(['../docs site'], { cwd: belay.project, env: belay.env })
    expect(second.status).toBe(0)
    await expect(page.getByRole('navigation')).toContainText('docs site')
    await expect(belay.messageBox).toBeVisible()
  })

  const bounds = { x: 40, y: 60, width: 1500, height: 800 }
  const paneSizes = async () => {
    const boxOf = (role: 'navigation' | 'complementary' | 'region', name: string) =>
      page.getByRole(role, { name, exact: true }).boundingBox()
    const sidebar = await boxOf('navigation', 'Sidebar')
    const inspector = await boxOf('complementary', 'Inspector')
    const terminal = await boxOf('region', 'Terminal')
    return [sidebar!.width, inspector!.width, terminal!.height].map(Math.round)
  }
  await belay.setTheme('dark')
  await actInMain(
    belay.app.evaluate(({ BrowserWindow, Menu }, bounds) => {
      BrowserWindow.getAllWindows()[0]!.setBounds(bounds)
      Menu.getApplicationMenu()!.getMenuItemById('zoom-in')!.click()
    }, bounds),
  )
  await expect.poll(() => page.evaluate('innerWidth')).toBe(1369)
  await page.keyboard.press('Control+Backquote')
  // The terminal takes the focus when it is ready, and would take the keys that follow.
  await expect(
    page.getByRole('region', { name: 'Terminal', exact: true }).locator('textarea'),
  ).toBeFocused()
  const usual = await paneSizes()
  const moves = { sidebar: 'ArrowRight', inspector: 'ArrowLeft', terminal: 'ArrowUp' }
  for (const [pane, key] of Object.entries(moves)) {
    await page.getByRole('separator', { name: `Resize the ${pane}` }).press(key)
  }
  await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  )
  const sizes = await paneSizes()
  sizes.forEach((size, index) => expect(size).toBeGreaterThan(usual[index]!))
  await belay.messageBox.fill('Half a')
  const draft = async () =>
    (await belay.call('threads.open', { threadId: (await belay.thread()).id, peek: true })).draft
      .text
  await expect.poll(draft).toBe('Half a')
  await belay.quit()

  await test.step('it is as it was, and takes typing, before there is an engine', async () => {
    const lock = appWithDatabase(join(belay.data, 'run', 'lock'))
    await lock.sql('BEGIN EXCLUSIVE')
    page = await belay.launch({ folder: null })
    const shown = await lookInMain(() =>
      belay.app.evaluate(({ BrowserWindow, nativeTheme }) => {
        const window = BrowserWindow.getAllWindows()[0]!
        return [nativeTheme.themeSource, window.getBackgroundColor(), window.getBounds()]
      }),
    )
    await expect(belay.messageBox).toBeFocused()
    await page.keyboard.type(' thought')
    await expect(belay.messageBox).toHaveValue('Half a thought')
    lock.close()
    expect(shown).toEqual(['dark', '#141518', bounds])
  })
  await expect.poll(draft).toBe('Half a thought')
  expect(await page.evaluate('innerWidth')).toBe(1369)
  await page.keyboard.press('Control+Backquote')
  await expect.poll(paneSizes).toEqual(sizes)
})
