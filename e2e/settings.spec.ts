import { join } from 'node:path'
import { actInMain } from './support/main-process.ts'
import { expect, test, tool } from './support/test.ts'

test('settings take effect, and are kept', async ({ belay, model }) => {
  const page = await belay.open({ 'README.md': '# Shop\n' })
  const stored = async () => (await belay.call('workspace.load')).settings
  await actInMain(
    belay.app.evaluate(({ Menu }) => {
      const items = Menu.getApplicationMenu()!.items.flatMap(({ submenu }) => submenu?.items ?? [])
      items.find(({ label }) => label === 'Settings')!.click()
    }),
  )
  await expect(page.getByRole('heading', { name: 'Settings', level: 1 })).toBeVisible()

  await test.step('the theme changes the window', async () => {
    const backgrounds = { Dark: 'rgb(20, 21, 24)', Light: 'rgb(255, 255, 255)' }
    for (const [name, colour] of Object.entries(backgrounds)) {
      await page.getByRole('radio', { name }).click()
      await expect(page.locator('body')).toHaveCSS('background-color', colour)
    }
  })

  await test.step('a field commits on Enter or blur, and Escape takes typing back', async () => {
    const editor = page.getByLabel('Editor command')
    await editor.fill('zed')
    expect(await stored()).toMatchObject({ editorCommand: '' })
    await editor.press('Enter')
    await expect.poll(stored).toMatchObject({ editorCommand: 'zed' })
    await editor.fill('vim')
    await editor.press('Escape')
    await expect(editor).toHaveValue('zed')
    await editor.fill(' code ')
    await page.getByRole('switch', { name: 'Notifications' }).click()
    await expect.poll(stored).toMatchObject({ editorCommand: 'code', notifications: false })
    await expect(editor).toHaveValue('code')
  })

  await test.step('a number out of range is refused with the range', async () => {
    const field = page.getByRole('spinbutton').first()
    const before = await stored()
    await field.fill('0')
    await field.press('Enter')
    await expect(page.getByRole('alert')).toHaveText(/^Not saved. Enter a whole number from 1 to/)
    expect(await stored()).toEqual(before)
    await field.fill('7')
    await field.press('Enter')
    await expect(page.getByRole('alert')).toBeHidden()
    await expect.poll(async () => Object.values(await stored())).toContain(7)
  })

  await test.step('an agent is found, and a wrong path says so', async () => {
    await page.getByRole('tab', { name: 'Agents & MCP' }).click()
    const claude = page.getByRole('group', { name: 'Claude Code' })
    await expect(claude).toContainText(/Claude Code\d+\.\d+.*Found at ~\/bin\/claude/)
    await expect(claude).toContainText('Signed in · With an API key')
    await claude.getByRole('button', { name: 'Set path' }).click()
    const path = claude.getByLabel('Path')
    await path.fill(join(belay.home, 'nowhere'))
    await path.press('Enter')
    await expect(claude.getByRole('status')).toContainText('nowhere')
    await expect(claude).not.toContainText('Found at')
  })

  await test.step('the pickers say so too, and leaving the page commits a field', async () => {
    await page.keyboard.press('ControlOrMeta+n')
    await belay.messageBox.fill('/')
    await expect(page.getByRole('alert')).toContainText('nowhere')
    await page.getByRole('button', { name: /^Model/ }).click()
    await expect(page.getByRole('menuitem', { name: 'Try again' })).toContainText('nowhere')
    await page.keyboard.press('ControlOrMeta+,')
    await page.getByRole('group', { name: 'Claude Code' }).getByLabel('Path').clear()
    await page.keyboard.press('ControlOrMeta+n')
    await expect.poll(async () => (await stored()).agentPaths).toEqual({})
    await page.keyboard.press('ControlOrMeta+,')
    await page.getByRole('tab', { name: 'General' }).click()
  })

  await test.step('a read-only command asks once it no longer counts as a read', async () => {
    const reads = page.getByRole('switch', { name: 'Read-only commands count as reads' })
    await reads.press('Space')
    await expect(reads).not.toBeChecked()
    await page.keyboard.press('ControlOrMeta+n')
    model.on('Look', tool('Bash', { command: 'cat README.md' }))
    await belay.send('Look')
    await expect(page.locator('[data-request-id]')).toContainText('cat README.md')
  })
})
