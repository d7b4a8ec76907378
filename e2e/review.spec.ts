import { renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { conversationOf, inspectorOf } from './support/conversation.ts'
import { expect, test, tool } from './support/test.ts'

const TITLE = 'What this session changed'
const cardOf = (page: Page) => page.getByRole('region', { name: TITLE })
const headerOf = (page: Page) => page.getByRole('button', { name: TITLE })
const rowsOf = (page: Page) =>
  cardOf(page).getByRole('listitem').locator('> button, > div > button:first-child')
const numbered = Array.from({ length: 30 }, (_, index) => `line ${index + 1}.\n`).join('')

test('shows the files that a thread read and changed, and only its own', async ({
  belay,
  model,
}) => {
  const read = (file: string) => tool('Read', { file_path: belay.path(file) })
  const edit = (file: string, from: string, to: string) =>
    tool('Edit', { file_path: belay.path(file), old_string: from, new_string: to })
  model.on(
    'Build the report',
    ...[read('README.md'), read('src/list.txt'), edit('src/list.txt', 'line 2.', 'second')],
    tool('Bash', { command: 'sh build.sh' }),
  )
  model.on('Go on', edit('src/list.txt', 'line 4.', 'fourth'))
  model.on(
    'Other work',
    ...[read('src/list.txt'), edit('src/list.txt', 'line 29.', 'by another thread')],
    tool('Bash', { command: 'mkdir many; for n in $(seq 1000 1299); do echo $n > many/$n; done' }),
  )
  const page = await belay.open({
    'README.md': '# Shop\n',
    'src/list.txt': numbered,
    'old.txt': 'old\n',
    'build.sh': "printf 'a\\nb\\n' > report.csv; printf '\\0\\1' > logo.png; rm old.txt\n",
  })
  const [card, rows, inspector] = [cardOf(page), rowsOf(page), inspectorOf(page)]
  const sidebar = page.getByRole('navigation', { name: 'Sidebar' })
  const files = inspector.getByRole('list', { name: 'Files' }).locator('button:first-child')
  await inspector.getByRole('tab', { name: 'Files (0)' }).click()
  await expect(inspector).toContainText('No files yet')
  belay.write({ 'src/list.txt': numbered.replace('line 15.', 'not yet committed') })
  await belay.choose({ mode: 'full' })
  await belay.turn('Build the report')

  await test.step("the card counts a script's files, and none of the person's earlier work", async () => {
    await expect(headerOf(page)).toHaveText(`${TITLE}4 files+3 −2`)
    await expect(sidebar.getByRole('button', { name: /^Build the report/ })).toContainText('+3 −2')
    await headerOf(page).press('Enter')
    await expect(rows).toHaveText([
      '+logo.pngno text',
      '−old.txt+0 −1',
      '+report.csv+2 −0',
      '~src/list.txt+1 −1',
    ])
    await page.keyboard.press('Tab')
    await page.keyboard.press('End')
    await expect(rows.last()).toBeFocused()
    await page.keyboard.press('Enter')
    await expect(card.getByRole('figure')).toContainText(/line 1\..*line 2\..*second.*line 3\./)
  })

  await test.step('an open change follows the thread', async () => {
    await belay.turn('Go on')
    await expect(card.getByRole('figure')).toContainText('fourth')
  })

  await test.step('the Files tab leads to the last action on each file', async () => {
    await expect(inspector.getByRole('tab', { name: 'Files (5)' })).toBeVisible()
    await expect(files).toHaveText([
      'README.mdread 1 time',
      'src/list.txt+2 −2modified 2 times',
      'logo.pngcreated',
      'old.txt+0 −1deleted',
      'report.csv+2 −0created',
    ])
    await files.last().click()
    await expect(inspector.getByRole('heading', { level: 2 })).toContainText('sh build.sh')
  })

  await test.step('a second thread in the folder has its own, and too many to list', async () => {
    await sidebar.getByRole('button', { name: 'New thread', exact: true }).first().click()
    await expect(card).toHaveCount(0)
    await belay.turn('Other work')
    await expect(headerOf(page)).toHaveText(`${TITLE}301 files+301 −1`)
    await headerOf(page).click()
    await rows.first().press('End')
    await expect(rows.last()).toHaveText(/^101 more files are left out/)
    await rows.last().click()
    await expect(files.first()).toContainText('src/list.txt')
    await files.first().press('End')
    await expect(files.last()).toHaveText('many/1299+1 −0created')
  })

  await test.step('a file that both changed is marked, and shows one part', async () => {
    await sidebar.getByRole('button', { name: /^Build the report/ }).click()
    await expect(headerOf(page)).toHaveText(`${TITLE}4 files+4 −3`)
    await headerOf(page).click()
    await expect(rows.last()).toHaveText('~src/list.txtothers changed it too+2 −2')
    await rows.last().click()
    await expect(card.getByRole('figure')).toContainText(/this thread's part.*fourth/)
    await expect(card).not.toContainText('by another thread')
  })

  await test.step('when checkpoints fail, that is said, and the last commit is the basis', async () => {
    const store = join(belay.data, 'checkpoints')
    renameSync(store, `${store}.moved`)
    writeFileSync(store, '')
    model.on('Sign it', tool('Bash', { command: 'echo signed >> README.md' }))
    await sidebar.getByRole('button', { name: 'New thread', exact: true }).first().click()
    await expect(card).toHaveCount(0)
    await belay.turn('Sign it')
    await expect(conversationOf(page)).toContainText(/No checkpoint was saved.*no checkpoint/)
    await headerOf(page).click()
    await expect(rows).toHaveText(['~README.md+1 −0'])
    await expect(card).toContainText(/No checkpoints: compared with commit \w{7}/)
  })
})

test('in a folder with no git, works with checkpoints and without', async ({ belay, model }) => {
  model.on('Run it', tool('Bash', { command: 'sh make.sh' }))
  model.on(
    'Write it',
    tool('Write', { file_path: belay.path('notes.md'), content: 'one\ntwo\n' }),
    tool('Bash', { command: 'cd logs && echo more >> app.log' }),
  )
  belay.write({ 'make.sh': 'echo made > made.txt\n', 'logs/app.log': 'old\n' })
  const page = await belay.launch()
  await belay.choose({ mode: 'full' })
  await belay.turn('Run it')
  await expect(headerOf(page)).toHaveText(`${TITLE}1 file+1 −0`)

  await page.getByRole('button', { name: 'Settings', exact: true }).click()
  await page.getByRole('tab', { name: 'Projects' }).click()
  await page.getByLabel('Save checkpoints', { exact: true }).click()
  await expect(page.getByText(/nothing that agents do here can be reverted/)).toBeVisible()
  await page.getByRole('button', { name: /^Run it/ }).click()
  await belay.turn('Write it')
  await expect(conversationOf(page)).toContainText('No restore: checkpoints were off')
  await expect(conversationOf(page)).not.toContainText(/no checkpoint/i)
  await headerOf(page).click()
  await expect(rowsOf(page)).toHaveText([
    '~logs/app.logearlier content unknown',
    '+made.txt+1 −0',
    '+notes.md+2 −0',
  ])
  await expect(cardOf(page)).toContainText("no earlier commit: rebuilt from the thread's own edits")
  await rowsOf(page).first().click()
  await expect(cardOf(page).getByRole('figure')).toContainText(/as it is now.*old.*more/)

  const inspector = inspectorOf(page)
  await test.step('what had no checkpoint is never said to have changed nothing', async () => {
    await inspector.getByRole('tab', { name: 'Changes' }).click()
    await inspector.getByRole('radio', { name: 'Turn' }).click()
    await expect(inspector).toContainText(/No known changes in this turn.*with no checkpoint/)
    await page.keyboard.press('ControlOrMeta+n')
    await expect(cardOf(page)).toHaveCount(0)
    await belay.turn('Run it')
    await expect(headerOf(page)).toHaveText(`${TITLE}no known files`)
    await expect(inspector).toContainText(/No known changes in this thread.*a script writes/)
  })

  await test.step('every tab fits in a narrow window', async () => {
    await belay.resize(900, 700)
    await expect(inspector.getByRole('tab', { name: 'Context' })).toBeInViewport({ ratio: 1 })
  })
})
