import { existsSync, statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { actInMain, lookInMain } from './support/main-process.ts'
import { bytesOf, expect, gate, git, proposePlan, say, test, think, tool } from './support/test.ts'

const CSV = "export const toCsv = (rows) => rows.map((row) => row.join(',')).join('\\n')\n"

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click()
const card = (page: Page, text: string) => page.locator('[data-request-id]', { hasText: text })

test('a thread from first message to restore, restart and on', async ({
  belay,
  model,
  notifications,
}) => {
  belay.write({ 'logo.bin': Buffer.from([0, 255, 13, 10, 128]), '.gitignore': '.env\n' })
  const page = await belay.open(
    { 'src/csv.js': CSV, 'notes.txt': 'one\r\ntwo\r\n' },
    { env: { DBUS_SESSION_BUS_ADDRESS: notifications.address } },
  )
  // The person's own unfinished work: stashed, staged, unstaged, untracked and ignored.
  belay.write({ 'notes.txt': 'stashed\n' })
  git(belay.project, 'stash', '-q')
  belay.write({ 'notes.txt': 'one\r\nstaged\r\n' })
  git(belay.project, 'add', 'notes.txt')
  belay.write({
    'notes.txt': 'one\r\nstaged\r\nunstaged',
    '日本語 draft.md': 'mine',
    '.env': 'A=1',
  })
  const before = bytesOf(belay.project)
  const gitBefore = bytesOf(belay.path('.git'))

  const lookedAway = gate()
  const csv = belay.path('src/csv.js')
  model.on(
    'Fix the CSV export',
    [
      think('Commas need quoting.'),
      say('Looking at the exporter.'),
      tool('Read', { file_path: csv }),
    ],
    tool('AskUserQuestion', {
      questions: [
        {
          question: 'Which fields should be quoted?',
          header: 'Quoting',
          multiSelect: false,
          options: ['All fields', 'Only when needed'].map((label) => ({
            label,
            description: label,
          })),
        },
      ],
    }),
    ...proposePlan('# Quote fields\n\n1. Escape commas\n2. Add a test'),
    tool('Edit', { file_path: csv, old_string: 'row.join', new_string: 'row.map(quote).join' }),
    tool('Write', { file_path: belay.path('test/csv.test.js'), content: 'test("marmalade")\n' }),
    async () => (await lookedAway.opened, tool('Bash', { command: 'git reset --hard' })),
    tool('Bash', { command: 'rm logo.bin *draft.md; echo B=2 | tee .env notes.txt' }),
    tool('Agent', { description: 'Review', prompt: 'Review the fix', run_in_background: false }),
    say('Fields with commas are now quoted, like `"marmalade, thick cut"`.'),
  )
  model.on('Review the fix', tool('Read', { file_path: csv }), say('It is sound.'))

  await test.step('answer a question and approve the plan', async () => {
    await belay.send('/plan Fix the CSV export')
    await page.getByRole('radio', { name: /Only when needed/ }).check()
    await press(page, 'Submit')
    await expect(card(page, 'Escape commas')).toBeVisible()
    expect(model.requests.at(-1)!.text).toContain('"Only when needed"')
    expect(bytesOf(belay.project)).toEqual(before)
    await press(page, 'Approve, ask for edits')
  })

  await test.step('allow edits for the session', async () => {
    await expect(card(page, 'row.map(quote).join')).toContainText('edits in this project')
    expect(belay.read('src/csv.js')).toBe(CSV)
    await press(page, 'Allow for session')
    await expect.poll(() => existsSync(belay.path('test/csv.test.js'))).toBe(true)
  })

  await test.step('be called back from another thread, and deny', async () => {
    await page
      .getByRole('navigation')
      .getByRole('button', { name: 'New thread', exact: true })
      .first()
      .click()
    await expect.poll(async () => (await belay.thread())?.empty).toBe(true)
    lookedAway.open()
    await expect.poll(() => notifications.log).toContain('Waiting for you: Run git reset --hard')
    await expect(page.getByRole('navigation')).toContainText('needs approval')
    const title = () =>
      lookInMain(() => belay.app.evaluate((e) => e.BrowserWindow.getAllWindows()[0]!.getTitle()))
    await expect.poll(title).toBe('(1) Belay')
    await expect.poll(() => notifications.shown()).toBe(1)
    notifications.click()
    await expect(card(page, 'git reset --hard')).toBeInViewport()
    await press(page, 'Add a reason')
    await page.getByLabel('Reason for denying').fill('That is my work')
    await press(page, 'Deny')
  })

  await test.step('allow a command, and hear that the turn has finished', async () => {
    await expect(card(page, 'rm logo.bin')).toBeVisible()
    expect(model.requests.at(-1)!.latest).toContain('That is my work')
    const { id } = await belay.thread()
    await actInMain(
      belay.app.evaluate(({ BrowserWindow }) => {
        // There is no window manager here to take the focus away.
        BrowserWindow.getAllWindows()[0]!.isFocused = () => false
      }),
    )
    await press(page, 'Allow')
    await expect.poll(() => notifications.log).toContain('Finished: Fields with commas')
    await expect(page.getByText(/Worked for .* · \$\d/)).toBeVisible()
    expect((await belay.thread()).id).toBe(id)
    expect(belay.read('.env')).toBe('B=2\n')
    expect(existsSync(belay.path('logo.bin'))).toBe(false)
  })

  await test.step('find text in a reply and in a closed row', async () => {
    await page.keyboard.press('ControlOrMeta+f')
    await page.keyboard.type('marmalade')
    await expect(page.getByText(/[12] of 2/)).toBeVisible()
    await page.keyboard.press('Escape')
  })

  await test.step('restore, undo, and restore again', async () => {
    const after = bytesOf(belay.project)
    const restore = async () => {
      await page.getByRole('main').getByText('Fix the CSV export').last().hover()
      await press(page, 'Restore files to before this message')
      const dialog = page.getByRole('dialog')
      for (const name of ['src/csv.js', 'test/csv.test.js', 'logo.bin', '日本語 draft.md']) {
        await expect(dialog).toContainText(name)
      }
      await dialog.getByRole('button', { name: /^Restore/ }).click()
      await expect(dialog).toBeHidden()
      expect(bytesOf(belay.project)).toEqual(before)
    }
    await restore()
    await press(page, 'Undo')
    await expect(() => expect(bytesOf(belay.project)).toEqual(after)).toPass()
    await restore()
    expect(existsSync(belay.path('test'))).toBe(false)
    expect(bytesOf(belay.path('.git'))).toEqual(gitBefore)
  })

  await test.step('restart, with the saved first screen cut short, and go on', async () => {
    await belay.quit()
    const saved = join(belay.data, 'window', 'first-screen')
    truncateSync(saved, statSync(saved).size - 10)
    await belay.launch({ folder: null })
    await expect(belay.page.getByText('Fields with commas are now quoted')).toBeVisible()
    model.on('Where are we', say('Back at the start.'))
    await belay.send('Where are we?')
    await expect(belay.page.getByText('Back at the start.')).toBeVisible()
    const { text, latest } = model.requests.at(-1)!
    expect(text).toContain('Fix the CSV export')
    expect(latest).toMatch(/restored/i)
  })
})

test('a thread that was killed in mid-turn is whole, and can be continued', async ({
  belay,
  model,
}) => {
  const cutOff = async function* () {
    yield 'I was about to say'
    await gate().opened
  }
  model.on('Waiting', tool('Bash', { command: 'touch never' }))
  model.on('Talking', say(cutOff()))
  let page = await belay.open()
  await belay.send('Waiting')
  await expect(card(page, 'touch never')).toBeVisible()
  await page.keyboard.press('ControlOrMeta+n')
  await expect.poll(async () => (await belay.thread())?.empty).toBe(true)
  await belay.send('Talking')
  await expect(page.getByText('I was about to say')).toBeVisible()
  await belay.send('Queued behind it')
  await belay.kill()

  page = await belay.launch({ folder: null })
  // The thread that was on screen may be what hung the app, so it is not opened again.
  await expect(page.getByRole('heading', { name: 'Welcome to Belay' })).toBeVisible()
  const sidebar = page.getByRole('navigation')
  await sidebar.getByText('Talking', { exact: true }).click()
  for (const text of ['I was about to say', 'Belay closed during this turn', 'Queued behind it']) {
    await expect(page.getByText(text)).toBeVisible()
  }
  await sidebar.getByText('Waiting', { exact: true }).click()
  await expect(page.getByText('touch never').first()).toBeVisible()
  await expect(page.locator('[data-request-id]')).toHaveCount(0)
  model.on('Go on', say('Going on.'))
  await belay.send('Go on')
  await expect(page.getByText('Going on.')).toBeVisible()
  expect(model.requests.at(-1)!.text).toContain('Waiting')
  expect(existsSync(belay.path('never'))).toBe(false)
})
