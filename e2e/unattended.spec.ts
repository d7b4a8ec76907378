import { builtinKit } from '../src/main/agents/builtin/testing/kit.ts'
import { expect, say, test, tool } from './support/test.ts'

test('tasks are proposed, set up, run and removed, and the gateway is switched on', async ({
  belay,
  model,
}) => {
  const kit = builtinKit('anthropic')
  const proposed = { name: 'Weekly audit', prompt: 'Audit the dependencies.', cron: '0 8 * * 1' }
  model.on('Every Monday', tool('create_automation', proposed))
  model.on('Tidy the imports', kit.command('echo 1 > tidied'), say('Tidied 4 files.'))
  const page = await belay.openWith(kit, { 'README.md': '# Shop\n' })
  const button = (name: string) => page.getByRole('button', { name, exact: true })

  await belay.send('Every Monday, audit')
  await expect(page.locator('[data-request-id]')).toContainText(
    /Every Monday at 08:00.*Next runs.*Audit the dependencies.*Full mode/,
  )
  await button('Allow').click()
  await button('Scheduled tasks').click()
  await button('New task').click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Name').fill('Nightly tidy')
  await dialog.getByLabel('Prompt').fill('Tidy the imports, then run the tests.')
  await dialog.getByLabel('Cron', { exact: true }).fill('61 3 * * *')
  await expect(dialog.getByRole('status')).toContainText('Invalid value for minute: 61')
  await dialog.getByLabel('Repeat').selectOption('Every weekday')
  await dialog.getByLabel('Time', { exact: true }).fill('03:30')
  await dialog.getByLabel('Time zone').selectOption('Asia/Tokyo')
  await expect(dialog.getByLabel('Cron', { exact: true })).toHaveValue('30 3 * * 1-5')
  await expect(dialog.getByRole('status')).toHaveText(/^Next runs: .*03:30 · .*03:30 · .*03:30$/)
  await button('Schedule in Full mode').click()

  const task = page.getByRole('region', { name: 'Nightly tidy' })
  await task.getByRole('button', { name: 'Pause' }).click()
  await task.getByRole('button', { name: 'Edit' }).click()
  await dialog.getByLabel('Repeat').selectOption('Every day')
  await button('Save').click()
  await expect(task).toContainText('Paused · Every day at 03:30 (Asia/Tokyo)')
  await task.getByRole('button', { name: 'Run now' }).click()
  await task.getByRole('button', { name: /done.*Tidied 4 files/ }).click()
  await expect(page.getByRole('note')).toContainText('Started by the scheduled task “Nightly tidy”')
  await expect(page.getByRole('button', { name: /^Nightly tidy.*scheduled/ })).toBeVisible()
  expect(belay.read('tidied')).toBe('1\n')

  await button('Scheduled tasks').click()
  await task.getByRole('button', { name: 'Delete' }).click()
  await button('Delete task').click()
  await expect(page.getByRole('main').getByRole('heading', { level: 2 })).toHaveText([
    'Weekly audit',
  ])

  await belay.call('remote.configure', { patch: { port: 0 } })
  await button('Settings').click()
  await page.getByRole('tab', { name: 'Connect' }).click()
  await page.getByRole('switch', { name: 'Answer OpenAI-compatible requests' }).click()
  const address = await page.getByRole('group', { name: 'Base URL' }).innerText()
  expect((await fetch(`${address}/models`)).status).toBe(401)
})
