import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { GITHUB_REMOTE, PULL_REQUEST, startGitHub } from '../src/main/changes/testing/github.ts'
import { lines, PERSON, stampsOf, writeScript } from '../src/main/changes/testing/samples.ts'
import { button } from './support/button.ts'
import { inspectorOf } from './support/conversation.ts'
import { actInMain, lookInMain } from './support/main-process.ts'
import { commitAll, expect, git, say, test, tool, writeFiles } from './support/test.ts'

async function openChanges(page: Page) {
  const tab = inspectorOf(page)
  await tab.getByRole('tab', { name: 'Changes' }).click()
  const group = (name: string) => tab.getByRole('region', { name, exact: true })
  const rows = (name: string) => group(name).locator('[data-row]')
  const scope = (name: string) => tab.getByRole('radio', { name }).click()
  return { tab, group, rows, scope }
}

test("follows an agent's work by turn and thread, and sends it comments", async ({
  belay,
  model,
}) => {
  const edit = {
    file_path: belay.path('csv.ts'),
    old_string: 'line 2\n',
    new_string: 'quote(field)\n',
  }
  model.on('Fix it', tool('Read', { file_path: edit.file_path }), tool('Edit', edit), say('Fixed.'))
  model.on('Run the script', tool('Bash', { command: 'sh make.sh' }), say('Ran.'))
  let heard = ''
  model.on('my comments', ({ latest }) => ((heard = latest), say('Will do.')))
  belay.write({ 'csv.ts': lines(9), 'make.sh': 'echo made > 日本語.txt\n' })
  const page = await belay.launch()
  await belay.choose({ mode: 'full' })
  const { tab, rows, scope } = await openChanges(page)

  await test.step('with no repository, checkpoints still tell', async () => {
    await expect(tab).toContainText('No changes in this thread')
    await belay.turn('Fix it')
    await belay.turn('Run the script')
    await expect(rows('Changed by this thread')).toHaveText([/csv\.ts\+1 −1/, /日本語\.txt\+1 −0/])
    await scope('Uncommitted')
    await expect(tab).toContainText('No Git repository')
    commitAll(belay.project)
    await expect(tab).toContainText('Nothing to commit')
    belay.write({ '.git/index': 'damaged' })
    await expect(tab.getByRole('alert')).toContainText(/can't be read.*index file/)
    await scope('Turn')
    await expect(rows('Changed in this turn')).toHaveText([/日本語\.txt/])
    await tab.getByLabel('Which turn').selectOption({ index: 1 })
    await expect(rows('Changed in this turn')).toHaveText([/csv\.ts/])
  })

  await test.step('comments are written by keyboard, and become one message', async () => {
    await rows('Changed in this turn').press('Enter')
    await button(tab, 'Comment on line 1').focus()
    for (const text of ['Why drop this?', 'Name it escape', 'Never mind']) {
      await page.keyboard.press('ArrowDown')
      await page.keyboard.press('Enter')
      await page.keyboard.type(text)
      await page.keyboard.press('Escape')
    }
    await button(tab, 'Remove the comment').last().click()
    await scope('Thread')
    await button(tab, '2 comments').click()
    await tab.getByLabel('Comment on csv.ts:2').last().fill('Name it escapeField')
    await button(tab, 'Add to message').click()
    await expect(belay.messageBox).toBeFocused()
    await expect(tab.getByRole('region', { name: 'Comments' })).toBeHidden()
    await page.keyboard.press('Enter')
    await expect.poll(() => heard).toContain('csv.ts:2\n> quote(field)\nName it escapeField')
    expect(heard).toMatch(/csv\.ts:2 \(a removed line.*\n> line 2\nWhy drop this\?/)
    expect(heard).not.toContain('Never mind')
  })
})

test('stages, discards, commits, pushes and opens a pull request', async ({ belay }) => {
  const github = await startGitHub(belay.home)
  const remote = join(belay.root, 'remote.git')
  const inShop = (...args: string[]) => git(belay.project, ...args)
  writeFiles(belay.home, { '.gitconfig': PERSON })
  const page = await belay.open({ 'a.ts': lines(40) }, { env: github.env })
  git(belay.root, 'init', '-q', '--bare', remote)
  inShop('remote', 'add', 'origin', GITHUB_REMOTE)
  inShop('remote', 'set-url', '--push', 'origin', remote)
  inShop('push', '-q', 'origin', 'main')
  const { tab, group, rows, scope } = await openChanges(page)
  const edited = lines(40, { 1: 'top', 20: 'middle', 40: 'bottom' })

  await test.step('follows edits and git commands made elsewhere, writing nothing', async () => {
    await expect(tab).toContainText('Nothing to commit')
    inShop('switch', '-q', '-c', 'topic')
    const before = stampsOf(belay.path('.git'))
    belay.write({ 'a.ts': edited, '[id].tsx': 'page\n', 'notes.md': 'only copy\n' })
    await expect(rows('Unstaged')).toHaveText([/\[id\]\.tsx/, /a\.ts\+3 −3/, /notes\.md/])
    await expect(tab.getByRole('group', { name: 'Branch' })).toContainText('topicnot pushed')
    await rows('Unstaged').nth(1).click()
    await expect(tab.getByRole('insertion')).toHaveText(['top', 'middle', 'bottom'])
    expect(stampsOf(belay.path('.git'))).toEqual(before)
  })

  await test.step('stages, unstages and discards by hunk and by file', async () => {
    await button(tab, 'Stage hunk 1').click()
    await expect(tab.getByRole('insertion')).toHaveText(['middle', 'bottom'])
    await button(tab, 'Discard hunk 2').click()
    await expect(tab.getByRole('insertion')).toHaveText(['middle'])
    expect(belay.read('a.ts')).toBe(lines(40, { 1: 'top', 20: 'middle' }))
    await button(page.getByRole('region', { name: 'Notifications' }), 'Undo').click()
    await expect(tab.getByRole('insertion')).toHaveText(['middle', 'bottom'])
    expect(belay.read('a.ts')).toBe(edited)

    await button(tab, 'Stage notes.md').click()
    await button(tab, 'Unstage notes.md').click()
    await expect(rows('Staged')).toHaveText([/a\.ts/])
    await button(tab, 'Stage [id].tsx').press('Enter')
    await expect(rows('Staged')).toHaveCount(2)
    await expect(tab.locator('[data-row]:focus')).toHaveCount(1)
    await button(tab, 'Discard all').click()
    await button(page.getByRole('dialog'), 'Discard').click()
    await expect(page.getByRole('dialog')).toBeHidden()
    await expect(group('Unstaged')).toBeHidden()
    expect(existsSync(belay.path('notes.md'))).toBe(false)
    expect(belay.read('a.ts')).toBe(lines(40, { 1: 'top' }))
  })

  await test.step("a failing hook shows git's message and keeps the text", async () => {
    const hook = writeScript(belay.project, '.git/hooks/pre-commit', 'echo "<b>2 errors"; exit 1')
    const text = tab.getByLabel('Commit message')
    await text.fill('Fix the top line')
    await text.press('Control+Enter')
    await expect(tab.getByRole('alert')).toContainText('The commit failed<b>2 errors')
    await tab.getByRole('tab', { name: 'Context' }).click()
    await page.reload()
    await openChanges(page)
    await expect(text).toHaveValue('Fix the top line')
    rmSync(hook)
    await button(tab, 'Commit').click()
    await expect(tab).toContainText('Nothing to commit')
    expect(inShop('log', '-1', '--format=%an: %s')).toBe('Shop Owner: Fix the top line\n')
    await scope('Branch')
    await expect(rows('Committed on this branch')).toHaveText([/\[id\]\.tsx/, /a\.ts\+1 −1/])
  })

  await test.step('a push can be stopped, can fail, and goes before a pull request', async () => {
    writeScript(remote, 'hooks/pre-receive', 'exec tail -f /dev/null')
    await button(tab, 'Push').click()
    await button(tab, 'Stop').click()
    await expect(button(tab, 'Push')).toBeEnabled()
    const hook = writeScript(remote, 'hooks/pre-receive', 'echo "Closed today"; exit 1')
    await button(tab, 'Push').click()
    await expect(tab.getByRole('alert')).toContainText('remote: Closed today')
    rmSync(hook)

    await actInMain(
      belay.app.evaluate(({ shell }) => {
        shell.openExternal = async (url) => void ((globalThis as any).opened = url)
      }),
    )
    const opened = () => lookInMain(() => belay.app.evaluate(() => (globalThis as any).opened))
    await button(tab, 'Pull request').click()
    await button(page, 'Open the compare page').click()
    await expect
      .poll(opened)
      .toBe('http://github.localhost/acme/shop/compare/main...topic?expand=1')
    expect(git(remote, 'rev-parse', 'topic')).toBe(inShop('rev-parse', '@{u}'))
    await expect(button(tab, 'Push')).toBeHidden()
    await button(tab, 'Pull request').click()
    await page.getByLabel('Description').fill('It was wrong.')
    await page.reload()
    await openChanges(page)
    await button(tab, 'Pull request').click()
    await button(page, 'Open pull request').click()
    await button(page, 'View').click()
    await expect.poll(opened).toBe(PULL_REQUEST)
    expect(github.created).toMatchObject([{ title: 'Fix the top line', body: 'It was wrong.' }])
    github.close()
  })

  await test.step('very large changes are shown a part at a time', async () => {
    const many = Array.from({ length: 150 }, (_, at) => [`many/${at}`, ''])
    belay.write({ 'a.ts': lines(50_000, {}, '!\n'), '[id].tsx': 'x'.repeat(2_000_000) })
    belay.write(Object.fromEntries(many))
    await scope('Uncommitted')
    await expect(tab).toContainText('Files 1–100 of 152')
    for (const index of [1, 0]) await rows('Unstaged').nth(index).click()
    await expect(tab).toContainText('Lines 1–500 of 50,040')
    await expect(tab).toContainText('Lines 1–2 of 2, in part')
    await button(tab, 'Later part').first().click()
    await expect(rows('Unstaged')).toHaveCount(52)
  })
})
