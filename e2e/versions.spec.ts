import { existsSync } from 'node:fs'
import { expect, test, tool } from './support/test.ts'

test('Version history, the Trash and their settings', async ({ belay, model }) => {
  const page = await belay.open({ 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n', 'd.txt': 'd\n' })
  await belay.choose({ mode: 'full' })
  model.on('Tidy up', tool('Bash', { command: 'rm c.txt d.txt; echo A > a.txt; echo B > b.txt' }))
  await belay.turn('Tidy up')
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true })
  const dialog = page.getByRole('dialog')
  const checkpoints = page.getByRole('list', { name: 'Checkpoints' })
  const files = page.getByRole('list', { name: 'Changed files' }).getByRole('listitem')
  await button('Version history').click()

  await test.step('save, name and compare', async () => {
    belay.write({ 'e.txt': 'e\n' })
    await button('Save a checkpoint…').click()
    await dialog.getByLabel('Name').fill('With e')
    await page.keyboard.press('Enter')
    await expect(checkpoints.getByRole('listitem').first()).toContainText('With e')
    await checkpoints.getByRole('button', { name: /Before “Tidy up”/ }).click()
    await expect(files).toHaveCount(5)
    await button('Name…').click()
    await dialog.getByLabel('Name').fill('Untidy')
    await page.keyboard.press('Enter')
    await expect(checkpoints).toContainText('Untidy')
    const against = page.getByLabel('Compare with')
    const after = await against.getByRole('option', { name: /After “Tidy/ }).getAttribute('value')
    await against.selectOption(after)
    await expect(files).toHaveText([/a\.txt/, /b\.txt/, /c\.txt/, /d\.txt/])
    await files.first().getByRole('button').first().click()
    await expect(files.first()).toContainText('from this checkpoint to the other')
  })

  await test.step('restore one file', async () => {
    await button('Restore b.txt').click()
    await dialog.getByRole('button', { name: 'Restore 1 file' }).click()
    await expect(checkpoints).toContainText('safety checkpoint')
    await expect(dialog).toBeHidden()
    expect([belay.read('a.txt'), belay.read('b.txt')]).toEqual(['A\n', 'b\n'])
  })

  await test.step('bring one file back, and delete another for good', async () => {
    await page.getByRole('tab', { name: 'Trash' }).click()
    const trashed = page.getByRole('list', { name: 'Deleted files' }).getByRole('listitem')
    await expect(trashed).toHaveText([/c\.txt.*Ran rm c\.txt/, /d\.txt/])
    await trashed.first().getByRole('button', { name: 'Bring back', exact: true }).click()
    await expect(trashed).toHaveText([/d\.txt/])
    expect(belay.read('c.txt')).toBe('c\n')
    await button('Delete…').click()
    await expect(dialog).toContainText('still hold a copy')
    await button('Delete for good').dblclick()
    await expect(dialog).toContainText('Are you sure?')
    await button('Yes, delete for good').click()
    await expect(page.getByRole('main')).toContainText('The Trash is empty')
  })

  await test.step('restore all', async () => {
    await page.getByRole('tab', { name: 'Checkpoints' }).click()
    await checkpoints.getByRole('button', { name: /^Untidy/ }).click()
    await button('Restore all…').click()
    await dialog.getByRole('button', { name: 'Restore 3 files' }).click()
    await expect(page.getByRole('main')).toContainText(
      'No file changed from this checkpoint to now',
    )
    expect([belay.read('d.txt'), existsSync(belay.path('e.txt'))]).toEqual(['d\n', false])
  })

  await test.step('settings, and a removed project', async () => {
    belay.write({ '.env': 'DATABASE_URL=postgres://app@db.example.invalid/shop\n' })
    await button('Settings').click()
    await page.getByLabel('Automatic checkpoints per project').fill('5')
    await page.getByRole('tab', { name: 'Projects' }).click()
    // Nothing is saved while this is on, so nothing connects to that name.
    const optIn = page.getByRole('switch', { name: /^Save and restore shop on db.example/ })
    await expect(optIn).not.toBeChecked()
    await optIn.click()
    await expect(optIn).toBeChecked()
    await optIn.click()
    await expect(optIn).not.toBeChecked()
    await expect(page.getByLabel('Space used')).toHaveText(/\d+ KB/)
    await page.getByLabel('Precious files').fill('.env*\nuploads/**')
    await page.getByLabel('Precious files').blur()
    await expect
      .poll(() => belay.call('workspace.load'))
      .toMatchObject({
        settings: { automaticCheckpointsPerProject: 5 },
        projects: [{ settings: { precious: ['.env*', 'uploads/**'] } }],
      })
    const [{ id: projectId }] = (await belay.call('workspace.load')).projects
    await belay.call('projects.remove', { projectId })
    await button('Bring back shop').click()
    await expect(page.getByRole('navigation')).toContainText('Tidy up')
  })
})
