import { spawnSync } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { startKeyring, withKeyring } from './support/keyring.ts'
import { lookInMain } from './support/main-process.ts'
import { expect, fail, say, test } from './support/test.ts'

const KEY = 'sk-made-up-for-this-test'

const onDisk = (folder: string) => spawnSync('grep', ['-rqa', KEY, folder]).status === 0

async function openAgentsPage(page: Page) {
  await page.getByRole('button', { name: /^Agent:/ }).click()
  await page.getByRole('menuitem', { name: 'Set up agents' }).click()
}

test('agents and MCP servers are set up, and a thread picks its agent', async ({
  belay,
  model,
}) => {
  const page = await belay.open({ 'README.md': '# Shop\n' })
  const stored = async () => (await belay.call('workspace.load')).settings
  const dialog = page.getByRole('dialog')
  const save = () => dialog.getByRole('button', { name: 'Save' }).click()

  await test.step('an agent that is not installed leads to how to get it', async () => {
    await page.getByRole('button', { name: 'Agent: Claude Code' }).click()
    await page.getByRole('group', { name: 'Not installed' }).getByText('Codex').click()
    const codex = page.getByRole('group', { name: 'Codex' })
    await codex.getByRole('button', { name: 'Copy the install command' }).click()
    await expect
      .poll(() => lookInMain(() => belay.app.evaluate(({ clipboard }) => clipboard.readText())))
      .toBe('npm install -g @openai/codex')
  })

  await test.step('a program that hangs holds up no other row', async () => {
    const hung = join(belay.home, 'hung')
    writeFileSync(hung, '#!/bin/sh\nwhile [ -e "$0" ]; do sleep 0.2; done\n', { mode: 0o755 })
    await belay.call('settings.update', { patch: { agentPaths: { codex: hung } } })
    await page.getByRole('button', { name: 'Check again' }).click()
    await expect(page.getByRole('group', { name: 'Claude Code' })).toContainText('Signed in')
    await expect(page.getByRole('group', { name: 'Codex' })).toContainText('Checking sign-in')
    rmSync(hung)
  })

  await test.step('an MCP server is checked, added, edited, turned off and removed', async () => {
    await page.getByRole('button', { name: 'Add a server' }).click()
    await dialog.getByLabel('Name').fill('my docs')
    await save()
    await expect(dialog.getByRole('alert')).toContainText('letters, digits')
    await dialog.getByLabel('Name').fill('docs')
    await dialog.getByLabel('Command').fill('serve "my docs"')
    await dialog.getByLabel('Environment variables').fill('LEVEL=2')
    await save()
    const row = page.getByRole('group', { name: 'docs' })
    await row.getByRole('switch').click()
    const stdio = { type: 'stdio', command: 'serve', args: ['my docs'], env: { LEVEL: '2' } }
    await expect.poll(stored).toMatchObject({ mcpServers: [{ ...stdio, enabled: false }] })
    await row.getByRole('button', { name: 'Edit' }).click()
    await dialog.getByRole('radio', { name: 'An address' }).click()
    await dialog.getByRole('textbox', { name: 'Address' }).fill('http://127.0.0.1:9/mcp')
    await save()
    await expect(row).toContainText('http://127.0.0.1:9/mcp')
    await row.getByRole('button', { name: 'Remove' }).click()
    await dialog.getByRole('button', { name: 'Remove' }).click()
    await expect.poll(stored).toMatchObject({ mcpServers: [] })
  })

  await test.step('with no keychain, a key stays in memory and the page says so', async () => {
    const builtin = page.getByRole('region', { name: 'Built-in agent' })
    await builtin.getByLabel('SearXNG address').fill('localhost:8080')
    await builtin.getByLabel('API key').fill(KEY)
    await expect(builtin.getByRole('alert')).toContainText('Not saved. Enter an address')
    await page.keyboard.press('Enter')
    await expect(builtin).toContainText(
      /your key is kept only until Belay quits.*ANTHROPIC_API_KEY/,
    )
    await expect(builtin.getByLabel('API key')).toHaveValue('')
    expect(onDisk(belay.data)).toBe(false)
    for (const [label, text] of Object.entries({ Address: model.url, Model: 'some-model' })) {
      await builtin.getByLabel(label, { exact: true }).fill(text)
      await page.keyboard.press('Enter')
      await expect.poll(async () => Object.values((await stored()).builtin)).toContain(text)
    }
    await builtin.getByRole('radio', { name: 'OpenAI-compatible' }).click()
    await expect(builtin.getByLabel('Address', { exact: true })).toHaveValue('')
    await builtin.getByRole('radio', { name: 'Anthropic' }).click()
    await expect(page.getByRole('group', { name: 'Built-in agent' })).toContainText('a saved key')
    await expect(builtin.getByLabel('Address', { exact: true })).toHaveValue(model.url)
  })

  await test.step('a custom agent can be picked, and the mode menu gives its limits', async () => {
    await page.getByRole('button', { name: 'Add an ACP agent' }).click()
    await dialog.getByLabel('Name').fill('Mine')
    await dialog.getByLabel('Command').fill('/bin/cat -u')
    await save()
    await expect(page.getByRole('group', { name: 'Mine' })).toContainText('/bin/cat -u')
    const [added] = (await stored()).customAgents
    await page.getByRole('group', { name: 'Mine' }).getByRole('button', { name: 'Edit' }).click()
    await expect(dialog.getByLabel('Command')).toHaveValue('/bin/cat -u')
    await dialog.getByLabel('Name').fill('Codex')
    await save()
    await expect(dialog.getByRole('alert')).toHaveText('There is already an agent called Codex.')
    await dialog.getByLabel('Name').fill('Mine')
    await dialog.getByLabel('Command').fill('/bin/cat "-"')
    await save()
    await expect(dialog).toBeHidden()
    expect((await stored()).customAgents).toEqual([{ ...added, args: ['-'] }])
    await page.keyboard.press('ControlOrMeta+n')
    await page.getByRole('button', { name: /^Agent:/ }).click()
    await page.getByRole('menuitemradio', { name: 'Mine' }).click()
    await expect(page.getByRole('button', { name: 'Agent: Mine' })).toBeVisible()
    const { agents } = await belay.call('workspace.load')
    const { modeLimits } = agents.find(({ name }: any) => name === 'Mine').traits
    await page.getByRole('button', { name: /^Mode:/ }).click()
    await expect(page.getByRole('menuitemradio', { name: 'Ask' })).toContainText(modeLimits.ask)
    await page.keyboard.press('Escape')
  })

  await test.step('tokens stand in for a cost, and a failure leads back here', async () => {
    await page.getByRole('button', { name: /^Agent:/ }).click()
    await page.getByRole('menuitemradio', { name: 'Built-in agent' }).click()
    await expect(page.getByRole('button', { name: 'Agent: Built-in agent' })).toBeVisible()
    model.on('Hello', say('Hello there.'))
    await belay.turn('Hello')
    await expect(page.getByText(/^Worked for .* tokens$/)).toBeVisible()
    await expect(page.getByTitle('The agent reports no cost')).toHaveText(/^[\d.K]+ tokens$/)
    await expect(page.getByRole('button', { name: /^Agent:/ })).toBeHidden()
    model.on('Again', fail(401))
    await belay.send('Again')
    await page.getByRole('button', { name: 'Open Settings' }).click()
    await page.getByRole('group', { name: 'Mine' }).getByRole('button', { name: 'Remove' }).click()
    await dialog.getByRole('button', { name: 'Remove' }).click()
    await expect.poll(stored).toMatchObject({ customAgents: [] })
  })
})

test('a key is kept by a real keyring, and one that is lost says so', async ({ belay }) => {
  const [first, other] = await Promise.all([
    startKeyring(join(belay.root, 'first')),
    startKeyring(join(belay.root, 'other')),
  ])
  const name = 'anthropic'
  try {
    await withKeyring(belay, first.env, async () => {
      await expect(belay.call('secrets.set', { name, key: 'a\nb' })).rejects.toThrow(
        'Copy it again',
      )
      await belay.call('secrets.set', { name, key: KEY })
      const status = await belay.call('secrets.status', { name })
      expect(status).toEqual({ kept: 'keychain', hasKeychain: true, problem: null })
    })
    expect(onDisk(belay.data)).toBe(false)

    await withKeyring(belay, other.env, async () => {
      await openAgentsPage(belay.page)
      const builtin = belay.page.getByRole('region', { name: 'Built-in agent' })
      await expect(builtin.getByRole('alert')).toContainText('can no longer be decrypted')
      await builtin.getByRole('button', { name: 'Remove key' }).click()
      await expect(builtin.getByRole('alert')).toBeHidden()
    })
    expect(belay.log).not.toContain(KEY)
  } finally {
    first.close()
    other.close()
  }
})
