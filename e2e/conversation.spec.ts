import {
  clipboardOf,
  conversationOf,
  inspectorOf,
  liveText,
  recordEditor,
} from './support/conversation.ts'
import { actInMain, lookInMain } from './support/main-process.ts'
import { openSeeded, row, times } from './support/seed.ts'
import { expect, fail, gate, say, test, think, tool } from './support/test.ts'

const MARKDOWN = `## Findings

| File | Lines |
| --- | --- |
| csv | 12 |

\`\`\`ts
const total = 1
\`\`\`

<img src=x onerror="document.title='hacked'">

![chart](http://127.0.0.1:9/chart.png) [docs](https://example.com/docs) [script](javascript:alert(1))

See src/csv.ts:2, \`src/csv.ts:3\`, [the parser](src/csv.ts#L1) and src/gone.ts:4.`

test('streams Markdown that stays text, with links and message actions', async ({
  belay,
  model,
}) => {
  const reply = liveText()
  model.on('Explain', [think('Commas need quoting.'), say(reply.text)])
  const page = await belay.open({ 'src/csv.ts': 'a\nb\nc\n' })
  const list = conversationOf(page)
  const answer = list.getByRole('article', { name: 'Claude Code' })
  await expect(page.getByText('What should Claude Code do?')).toBeVisible()

  await test.step('it is drawn as it arrives', async () => {
    await belay.send('Explain <b>this</b>')
    reply.write(MARKDOWN.slice(0, 30))
    await expect(answer.getByRole('heading', { name: 'Findings' })).toBeVisible()
    await expect(list.getByRole('status')).toHaveText('Working')
    for (const piece of MARKDOWN.slice(30).match(/.{1,9}/gs)!) reply.write(piece)
    reply.end()
    await expect(list.getByText(/^Worked for \d+ s · \$\d/)).toBeVisible()
    await expect(list.getByRole('status')).toHaveCount(0)
    await expect(answer.getByRole('cell', { name: '12' })).toBeVisible()
    await expect(answer.locator('pre span', { hasText: 'const' })).toHaveAttribute('style', /color/)
  })

  await test.step('reasoning opens on request', async () => {
    await expect(list.getByText('Commas need quoting.')).toBeHidden()
    await list.getByRole('button', { name: /^Thought for \d+ s/ }).press('Enter')
    await expect(list.getByText('Commas need quoting.')).toBeVisible()
  })

  await test.step('HTML and images stay text, and only safe links open', async () => {
    await expect(list.getByText('Explain <b>this</b>')).toBeVisible()
    await expect(answer.getByText('<img src=x onerror=')).toBeVisible()
    await expect(list.locator('img')).toHaveCount(0)
    await expect(answer.getByRole('link')).toHaveText([
      'Image: chart',
      'docs',
      'src/csv.ts:2',
      'src/csv.ts:3',
      'the parser',
    ])
    await actInMain(
      belay.app.evaluate(({ shell }) => {
        shell.openExternal = async (url) => void ((globalThis as any).opened = url)
      }),
    )
    await answer.getByRole('link', { name: 'docs' }).click()
    await expect
      .poll(() => lookInMain(() => belay.app.evaluate(() => (globalThis as any).opened)))
      .toBe('https://example.com/docs')
  })

  await test.step('a place in the project opens in the editor', async () => {
    const opened = await recordEditor(belay)
    for (const [name, line] of [
      ['src/csv.ts:2', 2],
      ['src/csv.ts:3', 3],
      ['the parser', 1],
    ] as const) {
      await answer.getByRole('link', { name }).click()
      await expect.poll(opened).toContain(`${belay.path('src/csv.ts')}:${line}`)
    }
  })

  await test.step('messages are copied, resent, pinned and restored to', async () => {
    await answer.getByRole('button', { name: 'Copy code' }).click()
    await expect.poll(() => clipboardOf(belay)).toBe('const total = 1')
    await answer.getByRole('button', { name: 'Copy', exact: true }).click()
    await expect.poll(() => clipboardOf(belay)).toBe(MARKDOWN)

    const message = list.getByRole('article', { name: 'You' })
    const resend = message.getByRole('button', { name: 'Edit and resend' })
    await expect(resend.locator('..')).toHaveCSS('opacity', '0')
    await list.focus()
    await page.keyboard.press('Tab')
    await expect(resend.locator('..')).toHaveCSS('opacity', '1')
    await resend.press('Enter')
    await expect(belay.messageBox).toHaveValue('Explain <b>this</b>')

    await page.getByRole('tab', { name: 'Context' }).click()
    await message.getByRole('button', { name: 'Pin' }).click()
    const pins = inspectorOf(page).getByRole('region', { name: 'Pinned' })
    await expect(pins).toContainText('Explain <b>this</b>')
    await pins.getByRole('button', { name: 'Unpin' }).click()
    await expect(pins.getByRole('listitem')).toHaveCount(0)

    await message
      .getByRole('button', { name: 'Restore files to before this message', exact: true })
      .click()
    await expect(page.getByRole('dialog')).toContainText('Explain <b>this</b>')
  })
})

test('shows tasks, subtasks, retries and failures as they happen', async ({ belay, model }) => {
  const subagent = gate()
  const plan = (...statuses: string[]) =>
    tool('TodoWrite', {
      todos: statuses.map((status, at) => ({
        content: `Task ${at}`,
        activeForm: `Task ${at}`,
        status,
      })),
    })
  model.on(
    'Organise',
    plan('in_progress', 'pending'),
    tool('Agent', { description: 'Survey', prompt: 'Look around', run_in_background: false }),
    plan('completed', 'in_progress'),
  )
  model.on('Look around', tool('Read', { file_path: belay.path('a.txt') }), async () => {
    await subagent.opened
    return say('One file.')
  })
  const env = { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1', CLAUDE_CODE_ENABLE_TASKS: '0' }
  const page = await belay.open({ 'a.txt': 'a\n' }, { env })
  const list = conversationOf(page)

  await test.step('a subtask groups its steps while it runs', async () => {
    await belay.send('Organise')
    const card = list.getByRole('group', { name: 'Subtask: Survey' })
    await expect(card.getByRole('button', { name: 'Read a.txt' })).toBeVisible()
    await expect(card.getByRole('button', { name: /^Delegated/ })).toContainText('running')
    subagent.open()
    await belay.idle()
    await expect(card).not.toContainText('running')
    await card.getByRole('button', { name: 'Hide steps' }).click()
    await expect(list.getByRole('button', { name: 'Read a.txt' })).toBeHidden()
  })

  await test.step('only the latest task list is open', async () => {
    const cards = list.getByRole('group', { name: 'Task list' })
    await expect(cards).toHaveText([/Task 0.*0 of 2 done/, /1 of 2 done/])
    await expect(cards.first().getByRole('listitem')).toHaveCount(0)
    await expect(cards.last().getByRole('listitem')).toHaveText(['Task 0', 'Task 1'])
  })

  await test.step('a retry says why, and a failure can be tried again', async () => {
    let attempts = 0
    const refusal = gate()
    model.on('Go on', async () => {
      if (++attempts === 1) return fail(529, { 'retry-after': '1' })
      await refusal.opened
      return fail(400)
    })
    await belay.send('Go on')
    await expect(list.getByRole('status')).toHaveText(/^Retrying: .+ · attempt 1 of \d+$/)
    refusal.open()
    const retry = list.getByRole('alert').getByRole('button', { name: 'Try again' })
    await expect(retry).toBeVisible()
    model.on('Go on', say('Back again.'))
    await retry.click()
    await expect(list.getByText('Back again.')).toBeVisible()
    await expect(list.getByRole('button', { name: 'Try again' })).toHaveCount(0)
  })
})

test('says what became of each stored row', async ({ belay }) => {
  const effect = { files: 2, added: 12, removed: 0 }
  const page = await openSeeded(belay, [
    row.user(times(30, (line) => `line ${line}`).join('\n'), {
      checkpoint: { error: 'The disk is full.' },
    }),
    row.action('search', 'Searched', 'toCsv', { summary: '4 matches' }),
    row.command('npm install', '', { effect }),
    row.command('tsc', '', { status: 'error', exitCode: 2, checkpoint: { error: 'No space.' } }),
    row.command('rm -r src', '', { status: 'denied', exitCode: null }),
    row.command('sleep 9', '', { status: 'stopped', exitCode: null }),
    row.action('read', 'Read', 'gone.ts', { status: 'error' }),
    row.edit('a.ts', '@@ -1,1 +1,1 @@\n-a\n+b', { reverted: true }),
    row.turnEnd({ effect }),
    { type: 'wake', checkpoint: { id: 'old' } },
    row.subtask(
      'Wide',
      times(70, (step) => row.action('read', 'Read', `file-${step}.ts`)),
    ),
    row.turnEnd({ outcome: 'stopped', costUsd: null }),
  ])
  const list = conversationOf(page)
  for (const name of [
    'Searched toCsv 4 matches',
    'Ran npm install 2 files +12 −0',
    'Ran tsc no checkpoint exit code 2',
    'Did not run rm -r src denied',
    'Tried to run sleep 9 stopped',
    'Could not read gone.ts error',
    'Edited a.ts reverted +1 −1',
    'Revert turn',
    'Restore files to before this turn',
  ]) {
    await expect(list.getByRole('button', { name, exact: true })).toBeVisible()
  }
  await expect(list.getByText('Edited')).toHaveCSS('text-decoration-line', 'line-through')
  await expect(list.getByText('Worked for 24 s · $0.08 · 2 files changed')).toBeVisible()
  await expect(list.getByText('Stopped after 24 s', { exact: true })).toBeVisible()

  // These come later than the rows and push them down, which could make a click miss.
  await expect(page.getByLabel('Timeline', { exact: true })).toBeVisible()
  await expect(page.getByRole('button', { name: 'Go to: Did not run rm -r src' })).toBeVisible()
  await expect(page.getByText('no known files')).toBeVisible()
  const message = list.getByRole('article', { name: 'You' })
  await expect(message).toContainText(/No checkpoint was saved.*The disk is full\./)
  await expect(message.getByRole('button', { name: /^Restore/ })).toHaveCount(0)
  await expect(message).not.toContainText('line 29')
  await message.getByRole('button', { name: 'Show more' }).click()
  await expect(message).toContainText('line 29')
  await message.getByRole('button', { name: 'Show less' }).click()

  await list.getByRole('button', { name: 'Show steps' }).click()
  await expect(list.getByText('file-69.ts')).toBeVisible()
  await list.getByRole('button', { name: '40 earlier steps' }).click()
  await list.getByRole('button', { name: '10 earlier steps' }).click()
  await expect(list.getByText('file-0.ts')).toBeVisible()
  await expect(list.getByRole('button', { name: '40 later steps' })).toBeVisible()
})
