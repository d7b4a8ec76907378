import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import type { Belay } from './support/belay.ts'
import { actInMain, lookInMain } from './support/main-process.ts'
import { commitAll, expect, fail, gate, git, say, test, tool } from './support/test.ts'

const sidebar = (page: Page) => page.getByRole('navigation')
const title = (page: Page) => page.getByRole('heading', { level: 1 }).first()
const row = (page: Page, name: string | RegExp) =>
  sidebar(page)
    .getByRole('region', { name: 'shop' })
    .getByRole('listitem')
    .filter({ hasText: name })

async function chooseFromMenu(page: Page, thread: string, item: string) {
  await row(page, thread).click({ button: 'right' })
  await page.getByRole('menuitem', { name: item }).click()
}

async function sendInNewThread(belay: Belay, text: string) {
  await belay.page.keyboard.press('ControlOrMeta+n')
  await expect(title(belay.page)).toHaveText('New thread')
  await belay.send(text)
  await expect(title(belay.page)).toHaveText(text)
}

test('the sidebar shows what each thread needs, and manages them', async ({ belay, model }) => {
  const page = await belay.open()
  const waiting = page.getByRole('region', { name: 'Waiting for you' })

  await test.step('working, unread, failed and waiting', async () => {
    const slow = gate()
    const options = ['Tea', 'Coffee'].map((label) => ({ label, description: label }))
    const questions = [{ question: 'Which drink?', header: 'Drink', multiSelect: false, options }]
    model.on('Slow job', () => slow.opened.then(() => say('Finished.')))
    model.on('Broken job', fail(400))
    model.on('Branch job', tool('Bash', { command: 'git switch -c feature' }))
    model.on('Drink job', tool('AskUserQuestion', { questions }))
    await sendInNewThread(belay, 'Slow job')
    await belay.messageBox.fill('a draft')
    await expect(row(page, 'Slow job')).toContainText('working')
    await sendInNewThread(belay, 'Branch job')
    await expect(row(page, 'Branch job')).toContainText('needs approval')
    await sendInNewThread(belay, 'Drink job')
    await expect(row(page, 'Drink job')).toContainText('has a question')
    await sendInNewThread(belay, 'Broken job')
    slow.open()
    await expect(row(page, 'Broken job')).toContainText('failed')
    await expect(row(page, 'Slow job')).toContainText('unread')
    await row(page, 'Slow job').click()
    await expect(row(page, 'Slow job')).not.toContainText('unread')
    await expect(belay.messageBox).toHaveValue('a draft')
    await expect(page.getByRole('main').locator('header').first()).toContainText(/\$\d+\.\d\d/)
  })

  await test.step('the shortcut goes round what is waiting', async () => {
    await expect(waiting.getByRole('heading')).toHaveAccessibleName('Waiting for you 2')
    for (const name of ['Branch job', 'Drink job', 'Branch job']) {
      await page.keyboard.press('ControlOrMeta+j')
      await expect(title(page)).toHaveText(name)
      await expect(page.locator('[data-request-id]')).toBeFocused()
    }
  })

  await test.step('the branch follows the agent, and the person', async () => {
    await expect(page.getByTitle('On the branch')).toHaveText('main')
    await page.getByRole('button', { name: 'Allow', exact: true }).click()
    await expect(page.getByTitle('On the branch')).toHaveText('feature')
    git(belay.project, 'switch', '-q', 'main')
    await page.evaluate(() => dispatchEvent(new Event('focus')))
    await expect(page.getByTitle('On the branch')).toHaveText('main')
  })

  await test.step('rename, by keyboard', async () => {
    await row(page, 'Slow job').getByRole('button', { name: 'Thread options' }).press('Enter')
    await page.getByRole('menuitem', { name: 'Rename' }).press('Enter')
    await expect(page.getByLabel('Thread name')).toBeFocused()
    await page.keyboard.type('<b>Quick</b> job\n')
    await expect(row(page, '<b>Quick</b> job').getByRole('button').first()).toBeFocused()
    await page.keyboard.press('F2')
    await page.keyboard.type('Never mind')
    await page.keyboard.press('Escape')
    await expect(row(page, 'Quick')).toBeVisible()
    await expect(sidebar(page).locator('li button[tabindex="0"]')).toHaveCount(2)
    await page.keyboard.press('ArrowUp')
    await expect(sidebar(page).locator(':focus')).not.toContainText('Quick')
  })

  await test.step('archive and unarchive', async () => {
    await chooseFromMenu(page, 'Drink job', 'Archive')
    await expect(row(page, 'Drink job')).toBeHidden()
    await expect(waiting).toBeHidden()
    await page.getByRole('button', { name: 'Show 1 archived' }).click()
    await chooseFromMenu(page, 'Drink job', 'Unarchive')
    await expect(page.getByRole('list', { name: 'Threads', exact: true })).toContainText(
      'Drink job',
    )
  })

  await test.step('deleting the open thread asks first, then shows another', async () => {
    await chooseFromMenu(page, 'Branch job', 'Delete')
    await expect(page.getByRole('dialog')).toContainText('its checkpoints go too')
    await page.keyboard.press('Enter')
    await expect(row(page, 'Branch job').getByRole('button').last()).toBeFocused()
    await chooseFromMenu(page, 'Branch job', 'Delete')
    await page.getByRole('button', { name: 'Delete thread' }).click()
    await expect(row(page, 'Branch job')).toBeHidden()
    await expect(title(page)).toHaveText(/(Quick.*|Drink|Broken) job/)
    await expect(page.getByRole('region', { name: 'Notifications' })).toBeEmpty()
  })
})

/** Stores threads while the app is closed. SQLite's binding needs Electron's Node. */
function addThreads(electron: string, data: string, count: number) {
  const script = `
    const { openStore } = await import('./src/main/store/index.ts')
    const { db, threads, projects } = openStore(process.argv[1])
    const [{ projectId, agentId }] = threads.list()
    db.transaction(() => {
      for (let number = 1; number <= ${count}; number++) {
        const id = threads.create(projectId, agentId, projects.choices(projectId))
        threads.rename(id, 'Old job ' + number)
        threads.mark(id, { empty: false, unread: number === 1 })
      }
    })
    db.close()`
  execFileSync(electron, ['--input-type=module', '-e', script, join(data, 'belay.db')], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
  })
}

test('a folder is opened, trusted, laid out and removed', async ({ belay, model }) => {
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'touch hooked' }] }] }
  belay.write({ '.claude/settings.json': JSON.stringify({ hooks }) })
  commitAll(belay.project)
  let page = await belay.launch({ folder: join(belay.home, 'missing') })
  const width = async () => (await sidebar(page).boundingBox())!.width
  const projectMenu = async (item: string) => {
    await page.getByRole('button', { name: 'Project options' }).click()
    await page.getByRole('menuitem', { name: item }).click()
  }

  await test.step('a bad argument is reported on the welcome screen', async () => {
    await expect(page.getByRole('alert')).toContainText('missing')
    await actInMain(
      belay.app.evaluate(({ dialog }, folder) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] })
      }, belay.project),
    )
    await page.getByRole('main').getByRole('button', { name: 'Open a folder' }).click()
  })

  await test.step('hooks run only once the folder is trusted', async () => {
    const card = page.getByRole('group', { name: 'Do you trust this folder?' })
    await expect(card).toContainText('touch hooked')
    await belay.send('Hello')
    await expect(page.getByRole('region', { name: 'Queued messages' })).toContainText('Hello')
    const waiting = sidebar(page).getByRole('region', { name: 'Waiting for you' })
    await waiting.getByRole('button', { name: /^Do you trust this folder/ }).click()
    await expect(card).toBeFocused()
    await card.getByRole('button', { name: "Don't trust" }).click()
    await expect(waiting).toBeHidden()
    await expect.poll(() => model.requests).toHaveLength(1)
    await belay.idle()
    expect(existsSync(belay.path('hooked'))).toBe(false)
    await projectMenu('Trust this folder')
    await belay.turn('Hello again')
    expect(existsSync(belay.path('hooked'))).toBe(true)
  })

  await test.step('the layout is remembered, and 1,000 threads are listed by the page', async () => {
    const before = await width()
    await page.getByRole('separator', { name: 'Resize the sidebar' }).press('ArrowRight')
    await expect.poll(width).toBeGreaterThan(before)
    const widened = await width()
    await sidebar(page).getByRole('button', { name: 'shop', exact: true }).click()
    const electron = await lookInMain(() => belay.app.evaluate(() => process.execPath))
    await belay.quit()
    addThreads(electron, belay.data, 1000)
    page = await belay.launch({ folder: null })
    await expect.poll(width).toBeCloseTo(widened, 0)
    await sidebar(page).getByRole('button', { name: 'shop', expanded: false }).click()
    // Twelve, and the two older ones that are unread and open.
    await expect(row(page, /./)).toHaveCount(14)
    await page.getByRole('button', { name: 'Show older (987)' }).click()
    await expect(row(page, /./)).toHaveCount(64)
  })

  await test.step('at 900 px all fits, and a toast keeps off the message box', async () => {
    await belay.resize(900, 600)
    await page.keyboard.press('ControlOrMeta+j')
    const toast = page.getByRole('region', { name: 'Notifications' }).getByRole('status')
    const send = page.getByRole('button', { name: 'Send', exact: true })
    await toast.hover()
    await expect(send).toBeInViewport({ ratio: 1 })
    await expect(page.getByRole('complementary')).toBeInViewport({ ratio: 0.99 })
    expect((await toast.boundingBox())!.x).toBeGreaterThan((await send.boundingBox())!.x + 28)
    await page.getByRole('button', { name: 'Hide the inspector' }).click()
    await expect(page.getByRole('complementary')).toBeHidden()
    await page.keyboard.press('ControlOrMeta+j')
    expect((await toast.boundingBox())!.y).toBeLessThan(200)
  })

  await test.step('the foot leads to the history, and removing the project to the welcome', async () => {
    for (const name of ['Activity', 'Version history']) {
      await sidebar(page).getByRole('button', { name }).click()
      await expect(title(page)).toContainText(name)
    }
    await projectMenu('Remove')
    await page.getByRole('button', { name: 'Remove project' }).click()
    await expect(title(page)).toHaveText('Welcome to Belay')
    expect(existsSync(belay.path('hooked'))).toBe(true)
  })
})
