// One working day, through every view. Each must fit a narrow window and pass axe in both themes.
// SCREENSHOTS names a folder for their pictures, from which those in docs/images are taken.
import type { Locator } from '@playwright/test'
import { conversationOf, inspectorOf } from './support/conversation.ts'
import { listen, walkTo } from './support/keyboard.ts'
import { actInMain } from './support/main-process.ts'
import { FILES, FINDINGS, kit, setUpShop } from './support/shop.ts'
import { expect, test } from './support/test.ts'
import { lookAt, NARROW } from './support/views.ts'

test('every view fits and passes axe, and the main job needs no mouse', async ({
  belay,
  model,
}) => {
  test.slow()
  const { findings, asking } = setUpShop(belay)
  const page = await belay.launch({ folder: null })
  await page.emulateMedia({ reducedMotion: 'reduce' })
  await belay.resize(...NARROW)
  const { keyboard } = page
  const [main, sidebar] = [page.getByRole('main'), page.getByRole('navigation')]
  const [dialog, menu] = [page.getByRole('dialog'), page.getByRole('menu')]
  const [conversation, inspector] = [conversationOf(page), inspectorOf(page)]
  const card = page.locator('[data-request-id]')
  const toasts = page.getByRole('region', { name: 'Notifications' })
  const button = (name: string | RegExp, within: Locator = page.locator('body')) =>
    within.getByRole('button', { name, exact: true })
  const tab = (name: string) => page.getByRole('tab', { name }).click()
  const look = async (name: string, shown: string | RegExp, part = page.locator('html')) => {
    await expect(part).toContainText(shown)
    await lookAt(belay, name, part)
  }
  const lookAndClose = async (name: string, shown: string | RegExp, part = dialog) => {
    await look(name, shown, part)
    await keyboard.press('Escape')
    await expect(part).toBeHidden()
  }
  const command = async (title: string) => {
    await keyboard.press('ControlOrMeta+k')
    await dialog.getByRole('combobox').fill(title)
    await page.getByRole('option', { name: title }).first().click()
  }
  const newThread = async (agentId: string, choices = {}) => {
    await keyboard.press('ControlOrMeta+n')
    await expect.poll(async () => (await belay.thread())?.empty).toBe(true)
    await belay.call('threads.setAgent', { threadId: (await belay.thread()).id, agentId })
    await belay.choose(choices)
  }
  await expect(main).toBeVisible()
  await belay.call('settings.update', {
    patch: (await kit.prepare(belay.home, model.url)).settings,
  })
  await belay.call('remote.configure', { patch: { port: 0 } })
  const heard = await listen(page)

  await test.step('by keyboard alone: open, ask, allow, inspect, restore and undo', async () => {
    await look('welcome', 'Welcome to Belay')
    await actInMain(
      belay.app.evaluate(({ dialog }, folder) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] })
      }, belay.project),
    )
    await walkTo(button('Open a folder', main), 'Tab', 1)
    await keyboard.press('Enter')
    await expect(belay.messageBox).toBeFocused()
    await look('new-thread', 'Work in a new worktree')
    await belay.resize(1400, 700)
    await expect(inspector).toHaveJSProperty('offsetWidth', 420)
    await belay.resize(...NARROW)
    await walkTo(button(/^Agent:/))
    await keyboard.press('Enter')
    await look('agent-menu', 'Not installed', menu)
    await keyboard.type('Bu')
    await expect(page.getByRole('menuitemradio', { name: 'Built-in agent' })).toBeFocused()
    await keyboard.press('Enter')
    await expect(button('Agent: Built-in agent')).toBeVisible()
    await walkTo(belay.messageBox, 'Shift+Tab')
    await keyboard.type('Upgrade the date library\n')

    await look('edit-request', 'toLocaleDateString', card)
    await keyboard.press('ControlOrMeta+j')
    await expect(card).toBeFocused()
    await walkTo(button('Allow'))
    await keyboard.press('Enter')
    await expect(belay.messageBox).toBeFocused()
    await expect.poll(heard).toContain('The turn has ended.')
    expect(await heard()).toContainEqual(expect.stringMatching(/^Upgrade .* is waiting: .*dates/))

    // Passing backwards through the message box must not change the mode.
    await keyboard.press('Tab')
    await walkTo(button(/^(Wrote|Edited) src\/dates/), 'Shift+Tab')
    await expect(button('Mode: Auto')).toBeVisible()
    await keyboard.press('Enter')
    await expect(inspector).toContainText('Allowed by you')
    const restore = button('Restore files to before this message')
    await walkTo(restore, 'Shift+Tab')
    await keyboard.press('Enter')
    await expect(button('Restore 1 file')).toBeEnabled()
    await walkTo(button('Restore 1 file'))
    await keyboard.press('Enter')
    // Under the pointer a toast stays, however long the checks and the walk take.
    await toasts.getByText('Restored').hover()
    await expect(restore).toBeFocused()
    expect(belay.read('src/dates.ts')).toBe(FILES['src/dates.ts'])
    await look('toast', 'Restored', toasts)
    await walkTo(button('Undo', toasts), 'Tab', 24)
    await keyboard.press('Enter')
    await expect.poll(() => belay.read('src/dates.ts')).toContain('toLocaleDateString')
    await expect(page.locator(':focus')).toHaveCount(1)
    await button('Close', toasts).press('Enter')
    await page.mouse.move(0, 0)
  })

  await test.step('a screen reader hears of a request in another thread, and not the stream', async () => {
    await newThread('builtin', { planning: true })
    await belay.send('Paginate the orders page')
    await newThread('builtin', { planning: false })
    await belay.send('Why is checkout slow?')
    for (const line of FINDINGS.split(/(?<=\n)/)) findings.write(line)
    await expect(conversation).toContainText('tax rates')
    expect(await page.evaluate('document.getAnimations().length'), 'reduced motion').toBe(0)
    await belay.send('Look at tax too')
    asking.open()
    await expect
      .poll(heard)
      .toContain('Paginate the orders page is waiting: How should pages be addressed?')
    await look('reply', 'Steer now')
    await button('Steer now').click()
    await expect(page.getByRole('region', { name: 'Queued messages' })).toBeHidden()
    findings.end()
    await expect(conversation).toContainText('they are not the cause')
    await expect(conversation.getByText(/^Worked for/)).toHaveCount(1)
    expect((await heard()).join()).not.toMatch(/priced|tax rates/i)

    await keyboard.press('ControlOrMeta+j')
    await look('question', 'By cursor', card)
    await card.getByLabel('By cursor').check()
    await button('Submit').click()
    await look('plan', 'Show 50 orders', card)
    await button('Approve, accept edits').click()
  })

  await test.step('past sessions', async () => {
    await button('Past sessions').click()
    await look('sessions', 'Rewrite the install page', main)
    await button(/^Rewrite the install page/).click()
    await look('imported', /the one command.*Do you trust this folder/, main)
    await button(/^Why is checkout slow/, sidebar).click()
  })

  await test.step('a thread at work, and the inspector', async () => {
    await newThread('claude', { mode: 'accept-edits', planning: false })
    await belay.send('Quoted commas break the CSV export. Fix it and add a test.')
    await expect(card).toContainText('npm test …')
    const threadId = (await belay.thread()).id
    await belay.call('threads.rename', { threadId, title: 'Fix the CSV export' })
    await button(/^Edited src\/export\/csv.ts/).click()
    await expect(inspector.locator('[style*=color]', { hasText: 'function' }).first()).toBeVisible()
    await belay.messageBox.click()
    await look('thread', 'against the file as it was before this action')
    await button('Edit', card).click()
    await look('edit-command', 'Stop editing', card)
    await button('Stop editing').click()
    await button('Deny').click()
    await look('warning', 'can delete files', card)
    await button('Allow').click()
    await belay.idle()
    expect((await heard()).filter((line) => line.includes('npm test'))).toHaveLength(1)

    await button(/^Go to: Ran ls test/).click()
    await look('command', 'No such file', inspector)
    await tab('Files')
    await look('files', 'deleted', inspector)
    await button('What changed this file', inspector).first().click()
    await lookAndClose('file-history', 'in 1 thread')
    await tab('Context')
    await look('context', 'Nothing yet', inspector)
    await tab('Changes')
    await inspector.getByText('src/export/csv.ts').click()
    await inspector.getByLabel('Commit message').fill('Quote CSV fields that hold a comma')
    await button('Stage test/export.test.ts').click()
    await expect(inspector).toContainText('1 file staged')
    await button(/^What this session changed/).click()
    await conversation.press('End')
    await belay.messageBox.click()
    await look('changes', 'function quote', main)
    await button(/^What this session changed/).click()
  })

  await test.step('dialogs and menus over a thread', async () => {
    await button(/^AGENTS.md changed/).click()
    await look('instructions', 'Quote every CSV field', dialog)
    await button('Seen, keep it').click()
    // The row that opened the dialog is gone.
    await expect(belay.messageBox).toBeFocused()
    await keyboard.type('@c')
    await look('suggestions', 'csv.ts', page.getByRole('listbox'))
    await belay.messageBox.clear()
    await keyboard.press('ControlOrMeta+f')
    await keyboard.type('Quoted commas')
    await lookAndClose('find', '1 of', page.getByRole('search'))
    belay.write({ 'README.md': '# Shop\n\nExports orders as CSV.\n' })
    await button('Restore files to before this message').press('Enter')
    await expect(dialog).toContainText('Paginate the orders page')
    await button('Stop it first').click()
    await expect(button('Restore 5 files')).toBeEnabled()
    await dialog.getByRole('radio', { name: "Only this thread's changes" }).click()
    await expect(dialog).toContainText('+0 −7')
    await lookAndClose('restore', 'changed outside this thread')
    await button('Add or change mode').click()
    await lookAndClose('mode-menu', 'Plan mode', menu)
    await button('More for this thread').click()
    await look('thread-menu', 'Archive', menu)
    await page.getByRole('menuitem', { name: 'Continue with another agent' }).click()
    await lookAndClose('continue', 'in a fresh session')
    await keyboard.press('ControlOrMeta+k')
    await keyboard.type('quote')
    await lookAndClose('palette', 'Fields are quoted')
    await keyboard.press('ControlOrMeta+/')
    await lookAndClose('shortcuts', 'Next pane')
    await button('Show the terminal').click()
    await look('terminal', 'shop', page.locator('[data-terminal-pane]'))
    await button('Hide the terminal').first().click()
  })

  await test.step('going back', async () => {
    belay.write({ 'test/export.test.ts': 'Written again by hand\n' })
    await button(/^Activity/).click()
    await look('activity', 'Edited src/export/csv.ts', main)
    await button('Revert', main.getByRole('listitem').filter({ hasText: 'export.test' })).click()
    await lookAndClose('revert-conflict', 'Later work is in the way')
    await button('Version history').click()
    await look('versions', 'changed from this checkpoint', main)
    await tab('Trash')
    await look('trash', 'legacy.ts', main)
    await button('Delete…').click()
    await lookAndClose('delete-for-good', 'for good?')
  })

  await test.step('a worktree, and a failure', async () => {
    await newThread('builtin')
    await button('Work in a new worktree').click()
    await look('new-worktree', "don't come along", dialog)
    await button('Make the worktree').click()
    await expect(main).toContainText('has its own worktree')
    await belay.send('Add a coupon field')
    await look('failure', 'Open Settings', main)
    await command('Merge the worktree back')
    await lookAndClose('merge', /nothing/i)
    await command('Remove the worktree')
    await lookAndClose('remove-worktree', 'Remove the worktree')
  })

  await test.step('scheduled tasks', async () => {
    await button('Scheduled tasks').click()
    await look('no-schedules', 'No scheduled tasks', main)
    await button('New task').click()
    await dialog.getByLabel('Name').fill('Nightly audit')
    await dialog.getByLabel('Prompt').fill('Audit the dependencies, and list what needs an update.')
    // The thread last on screen was in a worktree.
    await expect(dialog.getByLabel('Project').locator(':checked')).toHaveText('shop')
    await look('new-task', 'Next runs', dialog)
    await button('Schedule in Full mode').click()
    await button('Run now').click()
    await look('schedules', 'Done.', main)
  })

  await test.step('Settings', async () => {
    await button('Project options', sidebar.getByRole('region', { name: 'docs-site' })).click()
    await page.getByRole('menuitem', { name: 'Project settings' }).click()
    await expect(main).toContainText('Checkpoints of docs-site')
    await main.getByRole('combobox', { name: 'Project' }).selectOption('shop · ~/shop')
    await look('settings-projects', 'Worktrees of shop', main)
    await tab('General')
    await look('settings-general', 'Going back', main)
    await tab('Agents & MCP')
    await look('settings-agents', 'Signed in', main)
    await button('Add a server').click()
    await button('Save').click()
    await lookAndClose('mcp-server', 'letters, digits')
    await page.getByRole('switch', { name: 'Serve MCP' }).click()
    await button('Make a key').click()
    await keyboard.type('Cursor')
    await look('new-key', 'Access', dialog)
    await keyboard.press('Enter')
    await lookAndClose('key', 'Bearer', page.getByRole('dialog', { name: 'The key' }))
    await tab('Connect')
    // What one switch reveals comes later and pushes the next down, which could make a click miss.
    for (const name of ['Serve the web app', 'Answer OpenAI', 'Run a Telegram bot'])
      await page.getByRole('switch', { name }).press('Space')
    await look('settings-connect', /Base URL.*Bot token/s, main)
    await expect(main.getByLabel('Project').locator(':checked'), 'not its worktree').toHaveText(
      'shop',
    )
    await button('Pair a device…').click()
    await lookAndClose('pair', 'Expires in')
  })

  await test.step('listening without TLS takes an agreement', async () => {
    // With every service off, nothing listens on that address.
    await belay.call('remote.configure', { patch: { services: [] } })
    await button('Change…').press('Enter')
    await dialog.getByLabel('Address').fill('0.0.0.0')
    await keyboard.press('Enter')
    await look('no-tls', 'Not saved', dialog)
    await expect(dialog.getByLabel('I trust this network')).toBeInViewport()
    await dialog.getByLabel('I trust this network').check()
    await button('Save').click()
    await expect(page.getByRole('region', { name: 'Server' })).toContainText(
      /0\.0\.0\.0 \(every network.*Without TLS/,
    )
  })

  await test.step('the tour', async () => {
    await command('Take the tour')
    await look('tour', 'scripted', page.getByRole('region', { name: 'Tour' }))
  })
})
