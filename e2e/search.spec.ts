import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { PIXEL } from '../src/main/testing/pixel.ts'
import type { Belay } from './support/belay.ts'
import { conversationOf, inspectorOf, shownMatch } from './support/conversation.ts'
import { actInMain } from './support/main-process.ts'
import { openSeeded, row, times } from './support/seed.ts'
import { expect, test } from './support/test.ts'

const filler = (count: number) => times(count, (line) => `filler ${line}\n`).join('')
const paletteOf = (page: Page) => page.getByRole('dialog', { name: 'Search' })

/** Types as fast as a person can, without waiting for the palette, and takes its first row. */
async function choose(page: Page, query: string, first: string | RegExp = query) {
  await page.keyboard.press('ControlOrMeta+K')
  // Other characters are not keys, and could be overtaken by those that are.
  if (/^[ -~]+$/.test(query)) await page.keyboard.type(query)
  else await paletteOf(page).getByRole('combobox').fill(query)
  await expect(paletteOf(page).getByRole('option', { selected: true })).toContainText(first)
  await page.keyboard.press('Enter')
}

const saveAs = (belay: Belay, filePath: string) =>
  actInMain(
    belay.app.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath })
    }, filePath),
  )

test('runs commands, and jumps to matches and to what changed a file', async ({ belay }) => {
  const page = await openSeeded(belay, [
    row.user('数据库迁移 in an unloaded turn'),
    ...times(300, (index) => row.reply(`Reply ${index}`)),
    row.user(`${filler(60)}parseCsvHeader in a folded message`),
    row.action('read', 'Read', 'src/csv.ts'),
    row.edit('src/csv.ts', '@@ -1 +1 @@\n-a\n+b'),
    row.subtask('Outer', [
      row.reply('ÉCOLE in a subagent'),
      ...times(40, (step) => row.action('read', 'Read', `${step}.ts`)),
    ]),
    row.command('npm test', `${filler(300)}ENOENT in an output\n${filler(3000)}`),
    ...times(100, (index) => row.reply(`Later reply ${index}`)),
  ])
  const palette = paletteOf(page)

  await test.step('commands run, and give the focus back', async () => {
    await belay.messageBox.focus()
    await choose(page, 'mode full', 'Mode: Full')
    await expect(page.getByRole('button', { name: 'Mode: Full' })).toBeVisible()
    await expect(belay.messageBox).toBeFocused()
    await expect(belay.messageBox).toHaveValue('')
    await choose(page, 'rename', 'Rename this thread')
    await page.getByLabel('Thread name').fill('Mend the export')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('heading', { name: 'Mend the export' })).toBeVisible()
    await choose(page, 'New thread')
    await expect(page.getByRole('heading', { name: 'New thread' })).toBeVisible()
  })

  await test.step('a jump shows the match itself, from another thread or this one', async () => {
    for (const [query, shown] of [
      ['csvhead', 'CsvHeader in a folded message'],
      ['迁移', '迁移 in an unloaded turn'],
      ['école', 'ÉCOLE in a subagent'],
      ['enoent', 'ENOENT in an output'],
    ] as const) {
      await choose(page, query, shown)
      await expect.poll(() => shownMatch(page), { intervals: [50] }).toBe(shown)
    }
  })

  await test.step('the sidebar opens it; odd characters are only text; arrows move', async () => {
    await page.getByRole('navigation').getByRole('button', { name: 'Search' }).click()
    await palette.getByRole('combobox').fill('"(* OR')
    await expect(palette).toContainText('No matches')
    await palette.getByRole('combobox').fill('later REPLY')
    await expect(palette.locator('mark')).toHaveText(times(3, () => 'Later reply'))
    await page.keyboard.press('ArrowDown')
    await expect(palette.getByRole('option', { selected: true })).toContainText('reply 98')
    await page.keyboard.press('Escape')
    await expect(palette).toBeHidden()
  })

  await test.step("a file's history is reached by its path, and from the Files tab", async () => {
    const history = page.getByRole('dialog', { name: 'What changed this file' })
    await choose(page, 'src/csv', 'src/csv.ts')
    await expect(history).toContainText('1 action in 1 thread')
    await history.getByRole('button', { name: /^Edited src\/csv.ts/ }).click()
    await expect(conversationOf(page).getByRole('button', { name: /^Edited/ })).toBeInViewport()
    await choose(page, 'r: files', 'Inspector: Files')
    await inspectorOf(page).getByRole('button', { name: 'What changed this file' }).first().click()
    await expect(history.getByRole('button', { name: /^Mend the export/ })).toBeVisible()
  })
})

test('exports a thread, and its page runs and loads nothing', async ({ belay, model }) => {
  const hostile = `</details><script>document.title='ran'</script><img src="${model.url}/a" onerror="document.title='ran'">`
  const dataUrl = `data:image/png;base64,${PIXEL}`
  const page = await openSeeded(belay, [
    row.user(hostile),
    row.reply(`**Bold** ${hostile}\n\n![b](${model.url}/b) [c](javascript:alert(1))`),
    row.command('cat page', hostile),
    row.action('read', 'Read', 'a.png', { body: { type: 'image', path: 'a.png', dataUrl } }),
  ])
  const [markdown, html] = [join(belay.home, 'a.md'), join(belay.home, 'a.html')]
  await saveAs(belay, markdown)
  await choose(page, 'markd', 'Export as Markdown')
  await expect(page.getByText('Exported to ~/a.md.').first()).toBeVisible()
  expect(readFileSync(markdown, 'utf8')).toMatch(/^# An earlier thread\n/)

  await saveAs(belay, html)
  await page.getByRole('button', { name: 'More for this thread' }).click()
  await page.getByRole('menuitem', { name: 'Export as HTML…' }).click()
  await expect(page.getByText('Exported to ~/a.html.').first()).toBeVisible()

  const opened = belay.app.waitForEvent('window')
  const requests = await belay.app.evaluate(async ({ BrowserWindow }, file) => {
    const { webContents } = new BrowserWindow({ webPreferences: { partition: 'reader' } })
    const urls: string[] = []
    webContents.session.webRequest.onBeforeRequest(({ url }, go) => (urls.push(url), go({})))
    await webContents.loadFile(file)
    return urls
  }, html)
  const exported = await opened
  expect(requests).toEqual([`file://${html}`])
  await expect(exported).toHaveTitle('An earlier thread')
  await expect(exported.locator('.user .text')).toHaveText(hostile)
  await expect(exported.locator('.user')).toHaveCSS('border-radius', '12px')
  await expect(exported.locator('strong')).toHaveText('Bold')
  await expect(exported.locator('figure').last()).toBeHidden()
  await exported.locator('summary', { hasText: 'cat page' }).click()
  await expect(exported.locator('figure pre').last()).toHaveText(hostile, { useInnerText: true })
  await expect(exported.locator('img')).toHaveJSProperty('naturalWidth', 1)
})
