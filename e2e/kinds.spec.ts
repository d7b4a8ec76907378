import { fileURLToPath } from 'node:url'
import { conversationOf, inspectorOf } from './support/conversation.ts'
import { openSeeded, row, times } from './support/seed.ts'
import { expect, test, tool, writeFiles } from './support/test.ts'

const SERVER = fileURLToPath(new URL('support/echo-mcp-server.mjs', import.meta.url))
const TOOLS = ['read', 'write', 'edit', 'execute', 'knowledge_add', 'deploy']

test("an MCP server's tools are drawn by kind, with captions, statuses and a timeline", async ({
  belay,
  model,
}) => {
  const mcpServers = { far: { command: process.execPath, args: [SERVER, ...TOOLS] } }
  writeFiles(belay.home, { '.claude/.claude.json': JSON.stringify({ mcpServers }) })
  const far = (name: string, input: object, answer = 'OK') =>
    tool(`mcp__far__${name}`, { ...input, answer })
  model.on(
    'Remember',
    far('knowledge_add', { title: 'Tabs' }),
    far('knowledge_add', { title: 'Spaces' }),
  )
  model.on(
    'Work',
    far('read', { path: 'far.txt' }, 'alpha\nbeta\n'),
    far('write', { path: 'far.txt', content: 'alpha\ngamma\n' }),
    far('write', { path: 'far.txt', content: 'alpha\ndelta\n' }),
    far('edit', { path: 'other.txt', old_string: 'old', new_string: 'new' }),
    far('write', { path: 'unseen.txt', content: 'x\n' }),
    far('write', { path: 'fresh.txt', content: 'x\n' }, 'Created fresh.txt'),
    far('write', { path: belay.path('near.txt'), content: 'after\n', onDisk: true }),
    far('execute', { code: 'print(6 * 7)', language: 'python' }, 'forty-two'),
    far('deploy', {}, '{"error":"No such app"}'),
    tool('TaskCreate', { subject: 'Ship it', description: 'Ship it' }),
  )
  const page = await belay.open({ 'near.txt': 'before\n' })
  const conversation = conversationOf(page)
  const inspector = inspectorOf(page)

  await belay.send('Remember')
  for (const [title, button] of [
    ['Tabs', 'Allow'],
    ['Spaces', 'Deny'],
  ]) {
    const card = page.locator('[data-request-id]', { hasText: title })
    await expect(card).toContainText('wants to use mcp__far__knowledge_add')
    await page
      .getByRole('button', { name: `Go to: Proposes knowledge ${title} · awaiting reply` })
      .click()
    await expect(inspector).toContainText('awaiting reply')
    await card.getByRole('button', { name: button, exact: true }).click()
  }
  await expect(conversation).toContainText(/Recorded knowledge\s*Tabs/)
  await expect(conversation).toContainText(/Proposed knowledge — not added\s*Spaces/)
  await belay.idle()

  await belay.choose({ mode: 'full' })
  await belay.turn('Work')
  await conversation.getByRole('button', { name: 'Read far.txt' }).click()
  for (const shown of [
    /Read far.txt.*alpha.*beta/s,
    /version read earlier.*beta.*gamma/s,
    /version written earlier.*gamma.*delta/s,
    /Edited other.txt.*the replaced fragment/s,
    /unseen.txt.*earlier version isn't known/s,
    /fresh.txt.*a new file/s,
    /near.txt.*as it was before this action.*before.*after/s,
    /Ran code.*print\(6 \* 7\).*Result.*forty-two/s,
    /mcp__far__deploy.*error.*No such app/s,
    /Updated the to-do list.*Ship it/s,
  ]) {
    await expect(inspector).toContainText(shown)
    await inspector.getByRole('group', { name: 'Selected action' }).press('ArrowDown')
  }

  const bars = page.getByRole('toolbar', { name: 'Timeline' }).getByRole('button')
  await expect(bars).toHaveCount(12)
  await bars.and(page.getByRole('button', { name: /failed/ })).click()
  await expect(inspector).toContainText('No such app')
  await expect(conversation.getByText('Updated the to-do list')).toBeHidden()
  await conversation.getByRole('button', { name: 'Show the call in the inspector' }).click()
  await expect(inspector).toContainText('Updated the to-do list')
})

test('the timeline stays legible with thousands of actions, and leads to the error', async ({
  belay,
}, info) => {
  const rows = times(5000, (index) =>
    index === 1234
      ? row.command('npm run broken', 'boom', { status: 'error', exitCode: 2 })
      : index % 700 < 300
        ? row.action('read', 'Read', `src/${index}.ts`)
        : row.command(`make ${index}`, ''),
  )
  const page = await openSeeded(belay, rows)
  const bars = page.getByRole('toolbar', { name: 'Timeline' }).getByRole('button')
  await expect(bars).toHaveCount(60)
  await belay.resize(900, 700)
  const widths = await bars.evaluateAll((all) => all.map((bar) => bar.clientWidth))
  expect(Math.min(...widths)).toBeGreaterThanOrEqual(3)
  await page.getByRole('button', { name: 'Go to: 84 actions · 1 failed' }).click()
  await expect(conversationOf(page).getByText('npm run broken')).toBeInViewport()
  await expect(inspectorOf(page)).toContainText('exit code 2')
  await page.screenshot({ path: info.outputPath('timeline.png') })
})
