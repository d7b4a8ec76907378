import { existsSync, readdirSync } from 'node:fs'
import { bytesOf, expect, gate, git, say, test, tool } from './support/test.ts'

const numbered = (first = 'one', last = 'nine') => `${first}\n2\n3\n4\n5\n6\n7\n8\n${last}\n`

test('the dialog says who changed what, restores what is ticked, and can be undone', async ({
  belay,
  model,
}) => {
  belay.write({ 'node_modules/pad/index.js': 'x' })
  const page = await belay.open({
    ...{ 'src/csv.js': numbered(), 'both.txt': numbered(), 'README.md': '# Shop\n' },
    ...{ 'old.txt': 'old\n', '.gitignore': 'node_modules/\n' },
  })
  await belay.choose({ mode: 'full' })
  const edit = (file: string) => [
    tool('Read', { file_path: belay.path(file) }),
    tool('Edit', { file_path: belay.path(file), old_string: 'one', new_string: 'agent' }),
  ]
  model.on(
    'Fix the export',
    ...edit('src/csv.js'),
    ...edit('both.txt'),
    tool('Write', { file_path: belay.path('test/csv.test.js'), content: 'test()\n' }),
    tool('Bash', { command: 'rm old.txt' }),
  )
  await belay.turn('Fix the export')
  git(belay.project, 'commit', '-qam', 'Agent work')
  belay.write({ 'README.md': '# My shop\n', 'both.txt': numbered('agent', 'mine') })

  const dialog = page.getByRole('dialog')
  const row = (path: string) => dialog.getByRole('listitem').filter({ hasText: path })
  const confirm = dialog.getByRole('button', { name: /^Restore/ })
  await page.getByRole('button', { name: 'Restore files to before this message' }).press('Enter')

  await test.step('everything since, with a warning', async () => {
    await expect(dialog).toContainText('“Fix the export”')
    await expect(row('src/csv.js')).toContainText('put back · by this thread+1 −1')
    await expect(row('test/csv.test.js')).toContainText('deleted')
    await expect(row('old.txt')).toContainText('brought back · changed while rm old.txt ran')
    await expect(row('README.md')).toContainText('changed outside this thread')
    await expect(dialog).toContainText("not known to be this thread's, in 2 files")
    await expect(dialog).toContainText('HEAD has moved')
    await expect(dialog).toContainText('Not covered: node_modules/')
    await expect(confirm).toHaveText('Restore 5 files')
  })

  await test.step("only this thread's, by keyboard", async () => {
    await dialog.getByRole('radio', { name: "Only this thread's changes" }).press('Space')
    await expect(row('README.md').getByRole('checkbox')).not.toBeChecked()
    await expect(dialog).not.toContainText('not known to be')
    await row('README.md').getByRole('button').focus()
    await page.keyboard.press('ArrowDown')
    await page.keyboard.press('Enter')
    await expect(row('both.txt')).toContainText('agent')
    await expect(row('both.txt')).not.toContainText('mine')
    await row('README.md').getByRole('checkbox').focus()
    await page.keyboard.press('End')
    await expect(row('test/csv.test.js').getByRole('checkbox')).toBeFocused()
    await page.keyboard.press('Space')
    await expect(confirm).toHaveText('Restore 3 files')
  })

  await test.step('a stale preview previews again', async () => {
    belay.write({ 'late.txt': 'late\n' })
    await confirm.click()
    await expect(dialog).toContainText('nothing was written')
    await expect(row('late.txt').getByRole('checkbox')).not.toBeChecked()
    expect(belay.read('src/csv.js')).toBe(numbered('agent'))
  })

  await test.step('restore, undo, and the agent is told', async () => {
    const before = bytesOf(belay.project)
    await confirm.click()
    await expect(dialog).toBeHidden()
    expect(bytesOf(belay.project)).toEqual({
      ...before,
      ...{ 'src/csv.js': numbered(), 'both.txt': numbered('one', 'mine'), 'old.txt': 'old\n' },
    })
    await expect(page.getByRole('main')).toContainText('Restored 3 files to before')
    await page.getByRole('button', { name: 'Undo', exact: true }).click()
    await expect(page.getByRole('main')).toContainText('Undid the restore')
    expect(bytesOf(belay.project)).toEqual(before)
    await belay.turn('Carry on')
    expect(model.requests.at(-1)!.latest).toMatch(/Restored 3 files.*src\/csv\.js.*Undid the/s)
  })

  await test.step('a working thread is stopped first, and a long list stays short on screen', async () => {
    const never = gate()
    const command = 'mkdir many && cd many && seq 2000 | xargs touch'
    model.on('Make many', tool('Bash', { command }), async () => (await never.opened, say('')))
    await belay.send('Make many')
    const action = page.locator('[data-action-row]', { hasText: 'mkdir many' })
    await expect(action).toContainText('2,000 files')
    await action.click()
    await page.getByRole('button', { name: 'Restore files to before this action' }).click()
    await expect(dialog).toContainText('“Fix the export” is working in this folder')
    await expect(confirm).toBeDisabled()
    expect(await dialog.getByRole('listitem').count()).toBeLessThan(60)
    await dialog.getByRole('button', { name: 'Stop it first' }).click()
    expect(readdirSync(belay.path('many'))).toHaveLength(2000)
    await confirm.click()
    await expect(dialog).toBeHidden()
    expect(existsSync(belay.path('many'))).toBe(false)
  })

  await test.step("a server in the background isn't blamed for the person's edit", async () => {
    const command = 'tail -f /dev/null'
    model.on('Serve', tool('Bash', { command: `${command} > /dev/null`, run_in_background: true }))
    await belay.turn('Serve')
    belay.write({ 'README.md': '# Mine again\n' })
    const restoreButtons = page.getByRole('button', {
      name: 'Restore files to before this message',
    })
    await restoreButtons.last().press('Enter')
    await dialog.getByRole('button', { name: 'Stop it first' }).click()
    await expect(confirm).toBeEnabled()
    await dialog.getByRole('radio', { name: "Only this thread's changes" }).click()
    await expect(row('README.md')).toContainText(`writer can't be told: changed while ${command}`)
    await expect(row('README.md').getByRole('checkbox')).not.toBeChecked()
    await page.keyboard.press('Escape')
    await expect(restoreButtons.last()).toBeFocused()
  })
})
