import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import type { Locator, Page } from '@playwright/test'
import { ClaudeLog } from '../src/main/importers/testing/logs.ts'
import { BUILD } from './support/belay.ts'
import { clipboardOf, conversationOf, inspectorOf, recordEditor } from './support/conversation.ts'
import { actInMain } from './support/main-process.ts'
import { expect, git, say, test, think, tool } from './support/test.ts'

/** What any of the text below makes, as a file or as a variable in the page, if it is run. */
const MARK = 'ran'
const TAG = `<img src=x onerror=${MARK}=1>`
const NAME = `-$(touch ${MARK});\`touch ${MARK}\`'"${TAG}.md`
const BRANCH = `$(touch\${IFS}${MARK})<img/src=x/onerror=${MARK}=1>`

const hostileText = (url: string) => `${TAG}<script>${MARK}=1</script><iframe src="${url}"></iframe>

<svg onload="${MARK}=1"><image href="${url}"/></svg><link rel="preconnect" href="${url}">
<style>@import "${url}"</style><meta http-equiv="refresh" content="0;${url}">

![picture](${url}/a.png) ![drawing](data:image/svg+xml,%3Csvg%20onload=${MARK}=1%3E)
[script](javascript:${MARK}=1) [file](file:///nowhere/a.sh) [data](data:text/html,a)

\`\`\`svg
<svg onload="${MARK}=1"/>
\`\`\`
`

/** A link, a title and a write to the clipboard. */
const escapes = (url: string) =>
  `\x1b]8;;${url}\x07link\x1b]8;;\x07\x1b]0;${MARK}\x07\x1b]52;c;${btoa(MARK)}\x07`

/** Counts connections, so that one made ahead of a request shows too. */
async function listen() {
  const seen = { connections: 0 }
  const server = createServer((socket) => (seen.connections++, socket.destroy()))
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return { seen, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }
}

/** The text is there as text, and nothing anywhere in the page was made of it. */
async function expectInert(view: Locator) {
  await expect(view).toContainText(TAG)
  const made = 'img[src=x], iframe, image, body script, body link, body meta, [onerror], [onload]'
  await expect(view.page().locator(`${made}, a[href]:not([href^=http], [href^="#"])`)).toHaveCount(
    0,
  )
  expect(await view.page().evaluate(`[typeof ${MARK}, blocked]`)).toEqual(['undefined', []])
}

const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole('button', { name }).first()

test('hostile text, names and diffs run nothing and load nothing', async ({
  belay,
  model,
  notifications,
}) => {
  const { seen, url } = await listen()
  const text = hostileText(url)
  const env = { DBUS_SESSION_BUS_ADDRESS: notifications.address }
  const page = await belay.open({ 'output.txt': escapes(url) + text }, { env })
  const [list, inspector] = [conversationOf(page), inspectorOf(page)]
  const [sidebar, dialog] = [page.getByRole('navigation'), page.getByRole('dialog')]
  // The policy would stop a load, and so hide a view that tried one.
  await page.evaluate(`blocked = [];
    addEventListener('securitypolicyviolation', (event) => blocked.push(event.blockedURI))`)
  await actInMain(
    belay.app.evaluate(({ BrowserWindow }) => {
      BrowserWindow.getAllWindows()[0]!.isFocused = () => false
    }),
  )
  git(belay.project, 'switch', '-qc', BRANCH)
  model.on(
    'Look',
    [think(text), tool('Write', { file_path: belay.path(NAME), content: text })],
    tool('Bash', { command: `cat output.txt # ${TAG}`, description: text }),
    say(text),
  )

  await test.step('the approval card, its notification and the title', async () => {
    await belay.send(`${TAG} Look`)
    const allow = page.getByRole('button', { name: 'Allow', exact: true })
    await expect(allow).toBeVisible()
    await expect(page.getByRole('main').getByRole('insertion').first()).toContainText('<script>')
    await expectInert(sidebar)
    await expect.poll(() => notifications.log).toMatch(/body: 'Waiting for you: .*&lt;img/)
    await allow.click()
  })

  await test.step('the conversation and the inspector', async () => {
    const answer = list.getByRole('article', { name: 'Claude Code' })
    await expectInert(answer)
    await belay.idle()
    await expect(answer.getByRole('link')).toHaveText(['Image: picture'])
    await button(list, /^Thought/).click()
    await expect(list.getByText('Image: picture')).toHaveCount(2)
    await button(list, /^Ran cat/).click()
    await expectInert(inspector.getByRole('log', { name: 'Output' }))
    await expect(inspector.getByRole('link')).toHaveCount(0)
    await button(list, /^Wrote/).click()
    await button(inspector, 'Raw call and result').click()
    await expectInert(inspector.getByRole('insertion').first())
    const opened = await recordEditor(belay)
    await button(inspector, /^Open$/).click()
    await expect.poll(opened).toContain(belay.path(NAME))
  })

  await test.step('Files and Changes', async () => {
    await inspector.getByRole('tab', { name: /^Files/ }).click()
    await expectInert(inspector.getByRole('list', { name: 'Files' }))
    await inspector.getByRole('tab', { name: 'Changes' }).click()
    await inspector.getByRole('radio', { name: 'Uncommitted' }).click()
    await expect(inspector.getByRole('group', { name: 'Branch' })).toContainText(BRANCH)
    await inspector.locator('[data-row]').click()
    await expectInert(inspector.getByRole('insertion').first())
    await button(inspector, `Stage ${NAME}`).click()
    await expectInert(inspector.getByRole('region', { name: 'Staged', exact: true }))
  })

  await test.step('the restore dialog, Activity and search', async () => {
    await button(page, 'Restore files to before this message').press('Enter')
    await button(dialog.getByRole('listitem'), /onerror/).click()
    await expectInert(dialog.getByRole('deletion').first())
    await button(dialog, /^Restore/).click()
    await expect(dialog).toBeHidden()
    await button(sidebar, /^Activity/).click()
    await expectInert(page.getByRole('list', { name: 'Edits' }))
    await button(sidebar, 'Search').click()
    await dialog.getByRole('combobox').fill('<script>')
    await expectInert(dialog.getByRole('option').filter({ hasText: '<script>' }).first())
    await page.keyboard.press('Escape')
  })

  await test.step('an imported log', async () => {
    const log = new ClaudeLog({ cwd: `/nowhere/${NAME}` }).user(`Logged ${text}`)
    const source = { media_type: 'image/svg+xml', data: btoa(`<svg onload="${MARK}=1"/>`) }
    log.user([{ type: 'image', source }]).call('odd', TAG, { [TAG]: text })
    log.result('odd', text).run(`touch ${MARK}`, escapes(url)).say(`${text}\nThe end.`)
    log.write(join(belay.home, `.claude/projects/odd/${log.id}.jsonl`))
    await button(sidebar, 'Past sessions').click()
    const session = button(page.getByRole('list', { name: 'Sessions' }), /^Logged/)
    await expectInert(session)
    await session.click()
    await expectInert(list.getByRole('article').filter({ hasText: 'The end.' }))
  })

  await test.step('even a script in the page gets nowhere', async () => {
    const asset = readdirSync(join(BUILD, 'renderer/assets')).find((name) =>
      name.startsWith('diff.worker'),
    )
    const started = page.waitForEvent('worker')
    await page.evaluate(`void new Worker('/assets/${asset}', { type: 'module' })`)
    const violation = `new Promise((resolve) => {
      addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective))
      fetch('${url}').catch(String)
    })`
    expect(await (await started).evaluate(violation)).toBe('connect-src')

    const refusals = await belay.app.evaluate(
      ({ session }, urls) =>
        Promise.all(urls.map((one) => session.defaultSession.fetch(one).then(() => one, String))),
      [url, 'belay://app/..%2fmain/index.js', 'belay://a/index.html'],
    )
    expect(refusals.join()).toMatch(/NAME_NOT_RESOLVED(.*FILE_NOT_FOUND){2}/)

    expect(await page.evaluate(`open('${url}')`)).toBeNull()
    const leave = (action: string, event: string) =>
      belay.app.evaluate(
        ({ BrowserWindow }, [action, event]) => {
          const { webContents } = BrowserWindow.getAllWindows()[0]!
          const source: any = event === 'will-download' ? webContents.session : webContents
          void webContents.executeJavaScript(action!, true)
          return new Promise((resolve) =>
            source.once(event, (one: any) => resolve(one.defaultPrevented)),
          )
        },
        [action, event],
      )
    const save = `Object.assign(document.createElement('a'), { href: 'data:,a', download: 'a' }).click()`
    expect(await leave(save, 'will-download')).toBe(true)
    for (const place of [url, '/icons/icon.svg']) {
      expect(await leave(`location.href = '${place}'`, 'will-frame-navigate')).toBe(true)
    }
  })

  expect(seen.connections).toBe(0)
  expect(await clipboardOf(belay)).not.toBe(MARK)
  const everything = readdirSync(belay.root, { recursive: true, encoding: 'utf8' })
  expect([...everything, ...readdirSync('.')].filter((path) => /(^|\/)ran$/.test(path))).toEqual([])
})
