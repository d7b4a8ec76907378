import { execFileSync } from 'node:child_process'
import { existsSync, renameSync } from 'node:fs'
import { databaseFileOf } from '../src/main/engine/data-folder.ts'
import { lookInMain } from './support/main-process.ts'
import { expect, gate, test, tool } from './support/test.ts'

const text = (first: string, middle: string) => `${first}\n2\n3\n4\n${middle}\n6\n7\n`

test('reverts from the inspector, the keys, a toast and Activity', async ({ belay, model }) => {
  const page = await belay.open({ 'a.txt': text('one', 'five') })
  await belay.choose({ mode: 'full' })
  const file_path = belay.path('a.txt')
  const edit = (old_string: string, new_string: string) =>
    tool('Edit', { file_path, old_string, new_string })
  model.on(
    'Shout',
    tool('Read', { file_path }),
    edit('one', 'ONE'),
    edit('five', 'FIVE'),
    tool('Bash', { command: 'echo built > out.txt' }),
  )
  await belay.turn('Shout')
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const toasts = page.getByRole('region', { name: 'Notifications' })
  const actions = page.locator('[data-action-row]')
  const [first, command] = [actions.nth(1), actions.nth(3)]

  await test.step('one edit goes, and the later one in the same file stays', async () => {
    await command.click()
    const changes = page.getByRole('region', { name: 'Changes on disk' })
    await expect(changes).toContainText('1 file changed while this ran')
    await changes.getByRole('button', { name: /out\.txt/ }).click()
    await expect(changes).toContainText('built')
    await first.click()
    await expect(changes).not.toContainText('out.txt')
    await changes.getByRole('button', { name: 'Revert', exact: true }).click()
    await expect(first).toHaveAttribute('data-reverted', 'true')
    expect(belay.read('a.txt')).toBe(text('one', 'FIVE'))
    await button('Undo revert').click()
    await expect(first).toHaveAttribute('data-reverted', 'false')
    expect(belay.read('a.txt')).toBe(text('ONE', 'FIVE'))
  })

  await test.step('a whole turn, then the keys, which leave a text field alone', async () => {
    await button('Revert turn').press('Enter')
    await expect(toasts).toContainText('Reverted the turn “Shout”')
    expect([belay.read('a.txt'), existsSync(belay.path('out.txt'))]).toEqual([
      text('one', 'five'),
      false,
    ])
    await belay.messageBox.press('ControlOrMeta+z')
    await belay.messageBox.fill('')
    await first.press('ControlOrMeta+z')
    await expect(toasts).toContainText('Undid the revert of the turn')
    expect(belay.read('a.txt')).toBe(text('ONE', 'FIVE'))
    await first.press('ControlOrMeta+Shift+z')
    await expect(toasts).toContainText('Redid the revert of the turn')
    await page
      .locator('[data-item-id]', { hasText: 'Worked for' })
      .getByRole('button')
      .press('Enter')
    await expect(toasts).toContainText('Reapplied the turn')
    expect(belay.read('a.txt')).toBe(text('ONE', 'FIVE'))
  })

  await test.step('edits off screen make one toast', async () => {
    const away = gate()
    const write = (name: string) => tool('Write', { file_path: belay.path(name), content: 'x\n' })
    model.on('More', async () => (await away.opened, write('b.txt')), write('c.txt'))
    await belay.send('More')
    await button('Settings').click()
    away.open()
    const toast = toasts.getByRole('status').filter({ hasText: '2 edits in “Shout”' })
    await toast.hover()
    await toast.getByRole('button', { name: 'Undo' }).click()
    await expect(toasts).toContainText('Reverted 2 edits')
    expect(['b.txt', 'c.txt'].map((name) => existsSync(belay.path(name)))).toEqual([false, false])
  })

  await test.step('Activity lists them, and names what is in the way of a revert', async () => {
    belay.write({ 'a.txt': text('mine', 'FIVE') })
    const entry = page.getByRole('button', { name: /^Activity/ })
    await expect(entry.getByLabel('Unseen edits')).toBeVisible()
    await entry.click()
    const rows = page.getByRole('list', { name: 'Edits' }).getByRole('listitem')
    await expect(rows).toHaveText([/c\.txt.*reverted/, /b\.txt/, /echo built/, /a\.txt/, /a\.txt/])
    await expect(rows.getByLabel('Unseen')).toHaveCount(5)
    await expect(entry.getByLabel('Unseen edits')).toBeHidden()
    await rows.last().getByRole('button', { name: 'Revert' }).click()
    await expect(page.getByRole('dialog')).toContainText('Nothing was written')
    await expect(page.getByRole('dialog')).toContainText('A change made outside any thread')
    await page.keyboard.press('Escape')
    expect(belay.read('a.txt')).toBe(text('mine', 'FIVE'))

    await rows.first().getByRole('button', { name: 'Show' }).press('ControlOrMeta+z')
    await expect(toasts).toContainText('Undid the revert of 2 edits')
    expect(belay.read('c.txt')).toBe('x\n')
    await rows.last().getByRole('button', { name: 'Show' }).click()
    await expect(first).toHaveAttribute('aria-current', 'true')
    await entry.click()
    await expect(rows).toHaveCount(5)
    await expect(rows.getByLabel('Unseen')).toHaveCount(0)
  })

  await test.step('toasts can be muted', async () => {
    const [loud, muted] = [gate(), gate()]
    const touch = (name: string) => tool('Bash', { command: `touch ${name}` })
    model.on(
      'Again',
      async () => (await loud.opened, touch('loud')),
      async () => (await muted.opened, touch('quiet')),
    )
    await page.getByRole('button', { name: 'Show' }).first().click()
    await belay.send('Again')
    await page.getByRole('button', { name: /^Activity/ }).click()
    loud.open()
    await button('Mute').click()
    await expect(toasts).toContainText('muted')
    muted.open()
    await expect(page.getByRole('list', { name: 'Edits' })).toContainText('touch quiet')
    await expect(toasts).not.toContainText('touch quiet')
  })

  const electron = await lookInMain(() => belay.app.evaluate(() => process.execPath))
  const script = "new (require('better-sqlite3'))(process.argv[1]).exec(process.argv[2])"
  const alter = (sql: string) =>
    execFileSync(electron, ['-e', script, databaseFileOf(belay.data), sql], {
      env: { ELECTRON_RUN_AS_NODE: '1' },
    })

  await test.step("a list that didn't load says so, and can be tried again", async () => {
    await button('Settings').click()
    const threads = async () => (await belay.call('workspace.load')).threads
    await expect.poll(threads).toMatchObject([{ status: 'idle' }])
    alter('ALTER TABLE edits RENAME TO mislaid')
    await page.getByRole('button', { name: /^Activity/ }).click()
    await expect(page.getByRole('main')).toContainText("The list of edits didn't load")
    alter('ALTER TABLE mislaid RENAME TO edits')
    await button('Try again').click()
    await expect(page.getByRole('list', { name: 'Edits' })).toContainText('touch quiet')
  })

  const rows = page.getByRole('list', { name: 'Edits' }).getByRole('listitem')
  const revertOf = (text: string) =>
    rows.filter({ hasText: text }).getByRole('button', { name: 'Revert', exact: true })

  await test.step("a background command's changes are reverted only after asking", async () => {
    const command = 'touch served && tail -f /dev/null'
    model.on('Serve', tool('Bash', { command, run_in_background: true }))
    await rows.first().getByRole('button', { name: 'Show' }).click()
    await belay.turn('Serve')
    await expect.poll(() => existsSync(belay.path('served'))).toBe(true)
    await belay.call('restore.stopThreads', { projectId: (await belay.thread()).projectId })
    await page.getByRole('button', { name: /^Activity/ }).click()
    await revertOf('touch served').click()
    await expect(page.getByRole('dialog')).toContainText('it ran in the background')
    expect(existsSync(belay.path('served'))).toBe(true)
    await button('Revert anyway').click()
    await expect(toasts).toContainText('Reverted “Ran touch served')
    expect(existsSync(belay.path('served'))).toBe(false)
  })

  await test.step('an edit that is gone, a failure and an unrecorded revert each say so', async () => {
    alter("DELETE FROM edits WHERE object = 'touch loud'")
    await revertOf('touch loud').click()
    await expect(toasts).toContainText('This edit has dropped out of history')

    renameSync(belay.project, `${belay.project}-moved`)
    await revertOf('touch quiet').click()
    await expect(toasts).toContainText(/The revert failed\. The folder .* is gone/)
    renameSync(`${belay.project}-moved`, belay.project)

    alter("CREATE TRIGGER full BEFORE INSERT ON spans BEGIN SELECT raise(FAIL, 'disk full'); END")
    await revertOf('touch quiet').press('Enter')
    await expect(toasts).toContainText(/changed on disk, but Belay could not record.*disk full/)
    expect(existsSync(belay.path('quiet'))).toBe(false)
  })
})
