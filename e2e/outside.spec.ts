import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { clientOn } from '../src/main/remote/outside/testing/client.ts'
import { Cli } from './support/cli.ts'
import { lookInMain } from './support/main-process.ts'
import { expect, say, test, tool } from './support/test.ts'
import { lookAt, NARROW } from './support/views.ts'

test('Claude Code edits with the config from Settings, and a restore over stdio waits for the person', async ({
  belay,
  model,
  notifications,
}) => {
  const cli = new Cli(belay)
  const nobody = await cli.failure(['mcp'], 1, { env: { BELAY_KEY: 'any' }, cwd: belay.root })
  expect(nobody).toContain('No Belay is serving MCP')

  const page = await belay.open(
    { 'price.js': 'export const price = 1\n' },
    { env: { DBUS_SESSION_BUS_ADDRESS: notifications.address } },
  )
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true })
  const dialog = page.getByRole('dialog')
  await belay.call('remote.configure', { patch: { port: 0 } })
  await page.keyboard.press('ControlOrMeta+,')
  await page.getByRole('tab', { name: 'Agents & MCP' }).click()
  await page.getByRole('switch', { name: 'Serve MCP' }).click()
  await button('Make a key').click()
  await dialog.getByLabel('Name').fill('Night shift')
  await dialog.getByRole('radio', { name: 'Full' }).click()
  await button('Make the key').click()
  const key = await dialog.getByRole('group', { name: 'Key' }).innerText()
  const config = await dialog.getByRole('group', { name: 'Config' }).innerText()
  await button('Done').click()
  await expect(page.getByRole('group', { name: 'Night shift' })).toContainText('Full access · shop')
  await expect(page.getByText(key)).toHaveCount(0)

  model.on(
    'Double the price',
    tool('mcp__belay__read_file', { path: 'price.js' }),
    ({ latest }) => {
      const version = /version\W+([0-9a-f]{16})/.exec(latest)?.[1] ?? 'none was given'
      return tool('mcp__belay__edit_file', {
        path: 'price.js',
        old_string: '1',
        new_string: '2',
        version,
      })
    },
    tool('mcp__belay__leave_note', { text: 'I doubled the <b>price</b>.' }),
    say('Doubled.'),
  )
  const script = `${config} && claude -p 'Double the price' --allowedTools mcp__belay </dev/null`
  const claude = promisify(execFile)('sh', ['-c', script], { cwd: belay.home, env: cli.env })
  await expect(page.getByText('Night shift: Edited price.js in shop')).toBeVisible({
    timeout: 60_000,
  })
  expect((await claude).stdout).toContain('Doubled.')
  expect(belay.read('price.js')).toBe('export const price = 2\n')

  await page.getByRole('button', { name: /^Activity/ }).click()
  const rows = page.getByRole('list', { name: 'Edits' }).getByRole('listitem')
  await expect(rows).toContainText(['Night shift · I doubled the <b>price</b>.', 'Edited price.js'])
  await expect(rows.getByRole('img', { name: 'Unseen' })).toHaveCount(2)
  await rows.last().getByRole('button', { name: 'Show' }).click()
  await expect(dialog).toContainText('export const price = 2')
  await page.keyboard.press('Escape')

  const bridge = await clientOn(
    new StdioClientTransport({
      command: process.execPath,
      args: [cli.launcher, 'mcp'],
      env: { ...cli.env, BELAY_KEY: key },
    }),
  )
  try {
    const { checkpoints } = await bridge.use('list_checkpoints')
    const { id } = checkpoints.find(({ name }: any) => name === 'Before Night shift edits')
    const waiting = page.getByRole('region', { name: 'Waiting for you' })
    const patience = new AbortController()
    const givenUp = bridge.raw(
      'delete_file',
      { path: 'price.js', permanent: true },
      { signal: patience.signal },
    )
    await expect
      .poll(() => notifications.log)
      .toContain('Waiting for you: Delete price.js for good')
    await expect.poll(() => notifications.shown()).toBe(1)
    expect(
      await lookInMain(() =>
        belay.app.evaluate((e) => e.BrowserWindow.getAllWindows()[0]!.getTitle()),
      ),
    ).toBe('(1) Belay')
    notifications.click()
    await expect(button('Delete 1 file for good')).toBeEnabled()
    await belay.resize(...NARROW)
    await lookAt(belay, 'confirm-delete', dialog)
    patience.abort()
    await expect(givenUp).rejects.toThrow()
    await expect(dialog).toContainText('no longer waiting')

    const restoring = bridge.use('restore_checkpoint', { id })
    await expect.poll(() => belay.call('confirmations.list')).toHaveLength(1)
    await page.reload()
    await expect(waiting).toContainText('Night shift · shop')
    await page.keyboard.press('ControlOrMeta+J')
    await expect(dialog).toContainText('changed by the key “Night shift”')
    await lookAt(belay, 'confirm-restore', dialog)
    await button('Restore 1 file').click()
    expect(await restoring).toMatchObject({ files: ['price.js'] })
    expect(belay.read('price.js')).toBe('export const price = 1\n')
    await expect(waiting).toBeHidden()

    await page.keyboard.press('ControlOrMeta+,')
    await page.getByRole('tab', { name: 'Agents & MCP' }).click()
    await button('Revoke').click()
    await dialog.getByRole('button', { name: 'Revoke' }).click()
    await expect(page.getByText('No keys yet.')).toBeVisible()
    await expect(bridge.raw('list_directory')).rejects.toThrow('wrong, used up or revoked')
  } finally {
    await bridge.close()
  }
})
