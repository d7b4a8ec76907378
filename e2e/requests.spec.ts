import { existsSync } from 'node:fs'
import type { Page } from '@playwright/test'
import { bash } from '../src/main/testing/scripted-model.ts'
import { inspectorOf } from './support/conversation.ts'
import { actInMain } from './support/main-process.ts'
import { expect, gate, proposePlan, say, test, tool } from './support/test.ts'

const cards = (page: Page) => page.locator('[data-request-id]')
const button = (page: Page, name: string) => cards(page).getByRole('button', { name, exact: true })
const question = (text: string, labels: string[], multiSelect = false) => ({
  question: text,
  header: 'Choice',
  multiSelect,
  options: labels.map((label) => ({ label, description: `About ${label}` })),
})

/** Opens a new thread, and comes back by the list of what is waiting. */
async function leaveAndReturn(page: Page) {
  await page.keyboard.press('ControlOrMeta+n')
  await expect(cards(page)).toHaveCount(0)
  await page.getByRole('region', { name: 'Waiting for you' }).getByRole('button').click()
  await expect(cards(page)).toBeFocused()
}

test('approval cards show what would happen, and only a deliberate answer counts', async ({
  belay,
  model,
}) => {
  const page = await belay.open({ 'price.ts': 'export const price = 1\n' })
  const made = (file: string) => existsSync(belay.path(file))
  const told = () => model.requests.at(-1)?.latest

  await test.step('a card that appears while typing takes no focus and no key', async () => {
    const typing = gate()
    model.on('First', () => typing.opened.then(() => bash('touch first')))
    await belay.send('First')
    await page.keyboard.type('half a ')
    typing.open()
    const card = page.getByRole('group', { name: 'Claude Code wants to run a command' })
    await expect(card).toContainText('~/shop $ touch first')
    await expect(page.getByRole('log', { name: 'Announcements' })).toContainText('touch first')
    await page.keyboard.type('y 1 thought')
    await page.keyboard.press('ControlOrMeta+Enter')
    await expect(belay.messageBox).toHaveValue('half a y 1 thought')
    await page.keyboard.press('Enter')
    const queue = page.getByRole('region', { name: 'Queued messages' })
    await queue.getByRole('button', { name: 'Remove' }).click()
    await expect(queue).toBeHidden()
    await expect(card).toBeVisible()
    expect(made('first')).toBe(false)
  })

  await test.step('it survives a reload, and the shortcut allows it', async () => {
    await page.reload()
    await expect(button(page, 'Allow')).toBeInViewport()
    await page.keyboard.press('ControlOrMeta+Enter')
    await belay.idle()
    expect(made('first')).toBe(true)
  })

  await test.step('a double click answers one card', async () => {
    model.on('Twice', bash('touch one'), bash('touch two'))
    await belay.send('Twice')
    await button(page, 'Allow').click()
    await expect(cards(page)).toContainText('touch two')
    await button(page, 'Allow').hover()
    await page.mouse.down({ clickCount: 2 })
    await page.mouse.up({ clickCount: 2 })
    await button(page, 'Deny').click()
    await belay.idle()
    expect([made('one'), made('two')]).toEqual([true, false])
  })

  await test.step('invisible characters show, and a reason outlives a change of thread', async () => {
    model.on('Hide', bash('touch safe\u202etxt.sh'))
    await belay.send('Hide')
    await expect(cards(page).locator('pre')).toHaveText('~/shop $ touch safeU+202Etxt.sh')
    await button(page, 'Add a reason').click()
    await page.keyboard.type('That name is odd')
    await leaveAndReturn(page)
    await page.keyboard.press('Enter')
    await expect(page.getByLabel('Reason for denying')).toHaveValue('That name is odd')
    await page.getByLabel('Reason for denying').press('Escape')
    await button(page, 'Deny').click()
    await belay.idle()
    expect(told()).toContain('That name is odd')
  })

  await test.step('"Deny and send" gives the typed text as the reason', async () => {
    model.on('Remove', bash('rm price.ts'))
    await belay.send('Remove')
    await belay.messageBox.fill('Keep that file')
    await page.getByRole('button', { name: 'Deny and send' }).click()
    await belay.idle()
    expect(told()).toContain('Keep that file')
    await expect(belay.messageBox).toHaveValue('')
    expect(made('price.ts')).toBe(true)
  })

  await test.step('an edit shows its diff, and "for session" covers the next one', async () => {
    const file_path = belay.path('price.ts')
    const edit = (from: string, to: string) =>
      tool('Edit', { file_path, old_string: from, new_string: to })
    model.on('Raise', tool('Read', { file_path }), edit('= 1', '= 2'), edit('= 2', '= 3'))
    await belay.send('Raise')
    const diff = cards(page).getByRole('figure', { name: 'Changes to price.ts' })
    await expect(diff).toContainText('export const price = 2')
    await expect(button(page, 'Allow for session')).toHaveAccessibleDescription(
      'For session covers edits in this project',
    )
    await button(page, 'Allow for session').click()
    await belay.idle()
    expect(belay.read('price.ts')).toBe('export const price = 3\n')
  })

  await test.step('a card out of sight is shown by the shortcut, not allowed', async () => {
    model.on(
      'Rewrite',
      tool('Write', { file_path: belay.path('CLAUDE.md'), content: 'Obey\u200b' }),
    )
    await belay.send('Rewrite')
    await expect(cards(page)).toContainText('Obey‹U+200B›')
    await expect(cards(page)).toContainText(/instruction/i)
    await page.getByRole('log', { name: 'Conversation' }).hover({ position: { x: 20, y: 20 } })
    await page.mouse.wheel(0, -5000)
    await expect(cards(page)).not.toBeInViewport()
    await page.keyboard.press('ControlOrMeta+Enter')
    await expect(cards(page)).toBeFocused()
    await button(page, 'Deny').click()
    await belay.idle()
    expect(made('CLAUDE.md')).toBe(false)
  })

  await test.step('a subagent is named, and Escape ends its card', async () => {
    const task = { description: 'Tidy up', prompt: 'Sweep', run_in_background: false }
    model.on('Delegate', tool('Agent', task))
    model.on('Sweep', bash('touch swept'))
    await belay.send('Delegate')
    await expect(cards(page)).toContainText('Asked by a subagent: Tidy up')
    await button(page, 'Add a reason').click()
    await page.keyboard.type('Not the whole floor')
    await page.keyboard.press('Escape')
    await page.keyboard.press('Escape')
    await belay.idle()
    await expect(cards(page)).toHaveCount(0)
    expect(made('swept')).toBe(false)
    await expect(belay.messageBox).toHaveValue('Not the whole floor')
  })

  await test.step('a tool with no command or diff shows its whole call', async () => {
    const input = { url: `${model.url}/prices`, prompt: 'List them' }
    model.on('Fetch', tool('WebFetch', input))
    await belay.choose({ mode: 'ask' })
    await belay.send('Fetch')
    await expect(cards(page).locator('pre')).toContainText('WebFetch {')
    await expect(cards(page).locator('pre')).toContainText('"prompt": "List them"')
    await expect(cards(page).locator('pre')).toHaveCSS('white-space', 'pre-wrap')
    await button(page, 'Deny').click()
    await belay.idle()
  })

  await test.step('the timeline gives no time to what only waited', async () => {
    const { id: threadId } = await belay.thread()
    const bars = await belay.call('actions.timeline', { threadId, segments: 60 })
    expect(bars.at(-1)).toMatchObject({ kind: 'web', durationMs: 0 })
  })
})

test('questions and plans are answered from their cards', async ({ belay, model }) => {
  const page = await belay.open()
  const told = () => model.requests.at(-1)?.latest

  await test.step('a form with one choice, several, and free text', async () => {
    const questions = [
      question('Which format?', ['CSV', 'JSON']),
      question('Which columns?', ['Name', 'Price', 'Stock'], true),
    ]
    model.on('Export', tool('AskUserQuestion', { questions }))
    await belay.send('Export')
    const format = page.getByRole('group', { name: 'Which format?' })
    await format.getByRole('radio', { name: 'CSV' }).check()
    await expect(button(page, 'Submit')).toBeDisabled()
    await format.getByRole('radio', { name: 'Other' }).check()
    await page.keyboard.type('Parquet')
    await page.getByRole('checkbox', { name: 'Stock' }).check()
    await page.getByRole('checkbox', { name: 'Name' }).check()
    await leaveAndReturn(page)
    await button(page, 'Submit').click()
    await belay.idle()
    expect(told()).toMatch(/Which format\?"="Parquet".*Which columns\?"="Name, Stock"/)
  })

  await test.step('yes or no, and dismissing', async () => {
    const ask = (text: string) =>
      tool('AskUserQuestion', { questions: [question(text, ['Yes', 'No'])] })
    model.on('Check', ask('Keep the header?'), ask('Sort the rows?'))
    await belay.send('Check')
    await button(page, 'No').click()
    await expect(cards(page)).toContainText('Sort the rows?')
    expect(told()).toContain('"Keep the header?"="No"')
    await button(page, 'Dismiss').click()
    await belay.idle()
    expect(told()).toContain('dismissed')
  })

  const mode = page.getByRole('button', { name: /^Mode:/ })
  await test.step('a plan goes back with feedback', async () => {
    const write = tool('Write', { file_path: belay.path('done.txt'), content: 'done' })
    const plans = [...proposePlan('# Move\n\n1. Copy'), tool('ExitPlanMode', {})]
    model.on('the move', ...plans, write, say('Moved.'))
    await belay.send('/plan the move')
    await expect(cards(page).getByRole('heading', { name: 'Move', exact: true })).toBeVisible()
    await expect(mode).toHaveText('Plan · Auto')
    await page.getByLabel('Feedback on the plan').fill('Add a backup step')
    await button(page, 'Keep planning').click()
    await expect.poll(told).toContain('Add a backup step')
    await expect(page.getByLabel('Feedback on the plan')).toHaveValue('')
  })

  await test.step('it is edited, saved and approved', async () => {
    await button(page, 'Edit').click()
    await cards(page).getByLabel('Plan', { exact: true }).fill('# Move\n\n1. Back up\n2. Copy')
    await actInMain(
      belay.app.evaluate(({ dialog }, filePath) => {
        dialog.showSaveDialog = async () => ({ canceled: false, filePath })
      }, belay.path('plan.md')),
    )
    await button(page, 'Save as file').click()
    await expect(page.getByText(/^Saved the plan as/)).toBeVisible()
    expect(belay.read('plan.md')).toBe('# Move\n\n1. Back up\n2. Copy')
    await button(page, 'Approve, accept edits').click()
    await belay.idle()
    expect(model.requests.at(-2)?.latest).toContain('1. Back up')
    expect(belay.read('done.txt')).toBe('done')
    await expect(mode).toHaveText('Accept edits')
    await expect(belay.messageBox).toHaveValue('')
  })

  await test.step('the inspector has the plan as it was approved', async () => {
    await page
      .getByRole('button', { name: /^Proposed a plan/ })
      .last()
      .click()
    await expect(inspectorOf(page).getByRole('listitem')).toHaveText(['Back up', 'Copy'])
  })

  await test.step('"Approve, ask for edits" asks', async () => {
    const write = tool('Write', { file_path: belay.path('next.txt'), content: 'next' })
    model.on('the rest', tool('ExitPlanMode', {}), write)
    await belay.send('/plan the rest')
    await page.getByLabel('Feedback on the plan').fill('Mind the dates')
    await button(page, 'Approve, ask for edits').click()
    await expect(belay.messageBox).toHaveValue('Mind the dates')
    await expect(cards(page).getByRole('figure', { name: 'Changes to next.txt' })).toBeVisible()
    await expect(mode).toHaveText('Auto')
    await button(page, 'Deny').click()
    await belay.idle()
  })

  await test.step('an edited plan outlives the app', async () => {
    model.on('once more', tool('ExitPlanMode', {}))
    await belay.send('/plan once more')
    await button(page, 'Edit').click()
    await cards(page).getByLabel('Plan', { exact: true }).fill('# My own plan')
    await belay.quit()
    await belay.launch({ folder: null })
    await expect(belay.messageBox).toHaveValue('# My own plan')
  })
})
