// SCREENSHOTS names a folder for pictures of every view, in both themes.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator, Page } from '@playwright/test'
import { Proxy } from '../src/main/remote/web/testing/proxy.ts'
import { button } from './support/button.ts'
import { Cli } from './support/cli.ts'
import { inspectorOf } from './support/conversation.ts'
import {
  expectToFit,
  PHONE,
  picture,
  startChromium,
  startProfile,
  swipe,
  watchForFaults,
} from './support/phone.ts'
import { commitAll, expect, gate, git, say, test, tool } from './support/test.ts'
import { expectAccessible } from './support/views.ts'

/** The other views are the window's own, which showcase.spec.ts checks. */
const PHONE_ONLY = ['folder', 'drawer', 'offline', 'sheet-action', 'pair']

async function serve(cli: Cli) {
  const server = cli.start(['serve', '--port', '0', '--name', 'belay.test', '--json'])
  await expect.poll(() => server.output.stdout, { intervals: [25] }).toContain('\n')
  const stop = () => (server.child.kill('SIGINT'), server.ended)
  return { url: JSON.parse(server.output.stdout).url as string, stop }
}

test('a phone does the whole job by touch against belay serve, over a bad network', async ({
  belay,
  model,
}) => {
  belay.write({ 'src/csv.ts': 'export const toCsv = (row: string[]) => row.join(",")\n' })
  commitAll(belay.project)
  git(belay.project, 'config', 'user.name', 'Tester')
  git(belay.project, 'config', 'user.email', 'tester@example.com')
  const cli = new Cli(belay)
  const starting = startChromium(cli.env)
  let server = await serve(cli)
  const browser = await starting
  const network = await Proxy.before(server.url)
  const page = (belay.page = await browser.newPage(PHONE))
  watchForFaults(page, belay.pageErrors)
  const look = async (name: string) => {
    await expectToFit(page)
    if (PHONE_ONLY.includes(name)) await expectAccessible(page, name)
    await picture(page, name)
  }
  const tap = (name: string | RegExp, within: Page | Locator = page) => button(within, name).tap()
  const go = async (name: string | RegExp) => {
    await tap('Show the sidebar')
    await tap(name, page.getByRole('navigation', { name: 'Sidebar' }))
  }
  const [dialog, sheet] = [page.getByRole('dialog'), inspectorOf(page)]
  const offline = page.getByRole('status', { name: 'Connection' })
  const reconnect = async () => {
    network.state = 'up'
    await page.evaluate('dispatchEvent(new Event("online"))')
    await expect(offline).toBeHidden()
  }

  try {
    await test.step('a link pairs once, and leaves no trace', async () => {
      const { hash } = new URL((await cli.json(['pair'])).url)
      const address = `http://belay.test:${network.port}/`
      await page.goto(address + hash)
      await expect(page.getByRole('heading', { name: 'Welcome to Belay' })).toBeVisible()
      expect(page.url()).toBe(address)
      expect(await page.evaluate('[isSecureContext, document.cookie]')).toEqual([false, ''])
      expect(network.requests).not.toMatch(/^(GET|Referer).*belay_/im)
      await look('welcome')
    })

    await test.step("a folder is chosen on the server's disk", async () => {
      await tap('Open a folder')
      await dialog.getByLabel('Folder', { exact: true }).fill('~/nowhere')
      await tap('Choose')
      await expect(dialog.getByRole('alert')).toContainText('there is no such folder')
      await tap('shop')
      await expect(button(dialog, 'src')).toBeVisible()
      await look('folder')
      await tap('Choose')
      await expect(belay.messageBox).toBeVisible()
      await expect(belay.messageBox).not.toBeFocused()
      await tap(/^Mode:/)
      await look('mode')
      await page.getByRole('menuitemradio', { name: /^Auto/ }).tap()
    })

    await test.step('the notch, the home bar and the keyboard leave the message box clear', async () => {
      const devtools = await page.context().newCDPSession(page)
      const inset = (top: number, bottom: number) =>
        devtools.send('Emulation.setSafeAreaInsetsOverride', { insets: { top, bottom } })
      const sendEndsAt = async () => {
        const { y, height } = (await button(page, 'Send').boundingBox())!
        return y + height
      }
      await inset(47, 34)
      await expect.poll(sendEndsAt).toBeLessThan(780 - 34)
      expect((await button(page, 'Show the sidebar').boundingBox())!.y).toBe(47)
      await inset(0, 0)
      // Chromium has no keyboard that lies over the page, so this reports one as Safari does.
      const leave = (height: number) =>
        page.evaluate(`
        Object.defineProperty(visualViewport, 'height', { value: ${height}, configurable: true })
        visualViewport.dispatchEvent(new Event('resize'))`)
      await leave(440)
      expect(await sendEndsAt()).toBeLessThan(440)
      await leave(780)
    })

    const [second, third] = [gate(), gate()]
    await test.step('send, follow tasks, answer and approve', async () => {
      const file_path = belay.path('src/csv.ts')
      const options = ['Commas', 'Tabs'].map((label) => ({ label, description: `Use ${label}` }))
      const question = { question: 'Which separator?', header: 'CSV', options, multiSelect: false }
      model.on(
        'Fix the export',
        [
          tool('Read', { file_path }),
          tool('TaskCreate', { subject: 'Quote fields', description: 'Quote them' }),
        ],
        tool('AskUserQuestion', { questions: [question] }),
        tool('Edit', { file_path, old_string: 'row.join', new_string: 'row.map(quote).join' }),
        tool('Bash', { command: 'echo ran >> runs.log' }),
        say(
          (async function* () {
            yield 'First part. '
            await second.opened
            yield 'Second part. '
            await third.opened
            yield 'Third part.\n\n```sh\nnpm test -- export --reporter=verbose --coverage --no-watch\n```'
          })(),
        ),
      )
      await belay.messageBox.tap()
      await page.keyboard.type('Fix the export\nplease')
      await expect(belay.messageBox).toHaveValue('Fix the export\nplease')
      await tap('Send')
      await page.getByRole('radio', { name: 'Commas' }).tap()
      await expect(page).toHaveTitle('(1) Belay')
      await expect(page.getByText('0 of 1 done')).toBeVisible()
      await look('question')
      await tap('Submit')
      await expect(page.locator('[data-request-id]')).toContainText('map(quote)')
      await belay.messageBox.fill('And then')
      await expect(button(page, 'Queue')).toBeVisible()
      await look('approve-edit')
      await belay.messageBox.fill('')
      await tap('Allow')
      await expect(page.locator('[data-request-id]')).toContainText('runs.log')
      await look('approve-command')
      await tap('Show the sidebar')
      await look('drawer')
      await swipe(page, [250, 450], [60, 450])
      await tap('Allow')
    })

    await test.step('a stream that is cut has no gap and no repeat', async () => {
      await expect(page.getByText('First part.')).toBeVisible()
      await page.evaluate('window.isSamePage = true')
      network.cut()
      await expect(offline).toContainText('Offline')
      await look('offline')
      second.open()
      await reconnect()
      await expect(page.getByText('First part. Second part.', { exact: true })).toBeVisible()
      network.state = 'deaf'
      third.open()
      const heard = gate()
      model.on('Once only', () => (heard.open(), say('Heard once.')))
      const threadId = await page.evaluate('localStorage["last-thread"]')
      const sent = belay.call('threads.send', {
        threadId,
        message: { text: 'Once only', images: [] },
      })
      await heard.opened
      network.cut()
      await expect(offline).toBeVisible()
      await reconnect()
      await sent
      await expect(page.getByText('Heard once.')).toHaveCount(1)
      await belay.idle()
      await expect(page.getByText('Once only')).toHaveCount(1)
      const whole = page.getByText('First part. Second part. Third part.', { exact: true })
      await expect(whole).toHaveCount(1)
      expect(await page.evaluate('window.isSamePage')).toBe(true)
      expect(belay.read('runs.log')).toBe('ran\n')
      await look('thread')
    })

    await test.step('copy and export work on plain http', async () => {
      await button(page, /^Copy/).last().tap()
      await belay.messageBox.press('ControlOrMeta+v')
      await expect(belay.messageBox).toHaveValue('Heard once.')
      await belay.messageBox.fill('')
      await tap('More for this thread')
      await look('thread-menu')
      const download = page.waitForEvent('download')
      await page.getByRole('menuitem', { name: 'Export as Markdown…' }).tap()
      expect(readFileSync(await (await download).path(), 'utf8')).toContain('Third part.')
      await expect(page.getByText(/^Downloaded .*\.md/)).toBeVisible()
    })

    await test.step('read changes and commit in the sheet', async () => {
      await tap(/^Edited src\/csv.ts/)
      await expect(sheet).toContainText('against the file as it was')
      await expect(button(sheet, 'Open')).toBeHidden()
      await look('sheet-action')
      for (const name of ['Files', 'Context', 'Changes']) {
        await sheet.getByRole('tab', { name }).tap()
        await look(`sheet-${name}`)
      }
      await sheet.getByRole('radio', { name: 'Uncommitted' }).tap()
      await sheet.getByText('csv.ts').tap()
      await expect(sheet).toContainText('map(quote)')
      await tap('Stage all', sheet.getByRole('region', { name: 'Unstaged' }))
      await sheet.getByLabel('Commit message').fill('Quote fields')
      await look('sheet-commit')
      await tap(/^Commit/, sheet)
      await expect.poll(() => git(belay.project, 'log', '-1', '--format=%s')).toContain('Quote')
      await swipe(page, [195, 54], [195, 300])
      await expect(sheet).toBeHidden()
    })

    await test.step('restore', async () => {
      await button(page, 'Restore files to before this message').first().tap()
      await expect(dialog).toContainText('runs.log')
      await look('restore')
      await tap(/^Restore/, dialog)
      await expect(dialog).toBeHidden()
      expect(belay.read('src/csv.ts')).not.toContain('quote')
      expect(existsSync(belay.path('runs.log'))).toBe(false)
    })

    await test.step('every other view fits', async () => {
      for (const name of [
        'Activity',
        'Version history',
        'Past sessions',
        'Scheduled tasks',
        'Settings',
      ]) {
        await go(new RegExp(`^${name}`))
        await expect(page.getByRole('heading', { name, level: 1 })).toBeVisible()
        await look(name)
      }
      for (const name of ['Projects', 'Agents & MCP', 'Connect']) {
        await page.getByRole('tab', { name }).tap()
        await look(name)
      }
      await expect(button(page, 'Pair a device…')).toBeHidden()
      await go('Search')
      await look('palette')
      await expect(page.getByText('Esc to close')).toHaveCSS('display', 'none')
      await page.getByRole('option', { name: /^Fix the export/ }).tap()
    })

    await test.step('after a restart it loads afresh, with what was typed meanwhile', async () => {
      expect(await server.stop()).toMatchObject({ status: 0, stderr: '' })
      await expect(offline).toBeVisible()
      await belay.messageBox.fill('Sent while offline')
      await tap('Send')
      await belay.messageBox.fill('Typed while offline')
      server = await serve(cli)
      const loaded = page.waitForEvent('load')
      network.target = Number(new URL(server.url).port)
      await loaded
      await expect(belay.messageBox).toHaveValue('Sent while offline\n\nTyped while offline')
      await expect(page.getByRole('alert')).toContainText('check whether it arrived')
      await tap('Close')
    })

    await test.step('revoking shuts it out at once, and a pasted link lets it in', async () => {
      await cli.json(['device', 'revoke', 'Chrome on Linux'])
      await expect(page.getByRole('alert')).toHaveText('This browser is no longer paired.')
      await expect(page.locator('body')).not.toContainText('Fix the export')
      await look('pair')
      await page.getByLabel('Pairing link').fill((await cli.json(['pair'])).url)
      await tap('Pair')
      await expect(belay.messageBox).toHaveValue(/Typed while offline/)
    })
  } finally {
    await browser.close()
    network.close()
    await server.stop()
  }
})

test('the window pairs a browser, which can be installed and shares its requests', async ({
  belay,
  model,
}) => {
  const desktop = await belay.open({ 'README.md': '# Shop\n' })
  const dialog = desktop.getByRole('dialog')
  const browser = await startProfile(join(belay.root, 'profile'), belay.env)
  const page = await browser.newPage()
  watchForFaults(page, belay.pageErrors)
  const settings = async () => {
    await button(desktop, 'Settings').click()
    await desktop.getByRole('tab', { name: 'Connect' }).click()
  }
  try {
    await test.step('the server warns before it listens beyond loopback', async () => {
      await settings()
      await button(desktop.getByRole('region', { name: 'Server' }), 'Change…').click()
      await dialog.getByLabel('Address').fill('0.0.0.0')
      await dialog.getByLabel('Port').fill('0')
      await button(dialog, 'Save').click()
      await expect(dialog).toContainText('Without TLS, anyone on the network')
      await picture(desktop, 'desktop-warning')
      expect((await belay.call('remote.status')).settings.host).toBe('127.0.0.1')
      await dialog.getByLabel('Address').fill('localhost')
      await button(dialog, 'Save').click()
      await expect(dialog).toBeHidden()
    })

    await test.step('pairing', async () => {
      await desktop.getByRole('switch', { name: 'Serve the web app' }).click()
      await button(desktop, 'Pair a device…').click()
      await expect(dialog).toContainText("A phone can't reach this address")
      await expect(dialog.getByRole('img', { name: 'QR code' })).toBeVisible()
      await picture(desktop, 'desktop-pair')
      await page.goto(await dialog.getByLabel('Pairing link').innerText())
      await expect(desktop.getByRole('group', { name: /^Chrome/ })).toContainText('Connected now')
      await expect(dialog).toBeHidden()
      await picture(desktop, 'desktop-connect')
      const devtools = await browser.newCDPSession(page)
      expect(await devtools.send('Page.getInstallabilityErrors')).toEqual({
        installabilityErrors: [],
      })
    })

    await test.step('a request answered in one place closes in the other', async () => {
      const touch = (name: string) => tool('Bash', { command: `touch ${name}` })
      model.on('Make two', touch('one'), touch('two'), say('Made both.'))
      await button(desktop, /^New thread/)
        .first()
        .click()
      await belay.send('Make two files')
      await button(page, /^Run touch one/).click()
      await button(page, 'Allow').click()
      await expect(desktop.locator('[data-request-id]')).toContainText('touch two')
      await expect(page.locator('[data-request-id]')).toContainText('touch two')
      await picture(page, 'wide')
      await button(desktop, 'Allow').click()
      await expect(page.getByText('Made both.')).toBeVisible()
      await expect(page.locator('[data-request-id]')).toHaveCount(0)
    })

    await test.step('revoking', async () => {
      await settings()
      await button(desktop, 'Revoke…').click()
      await button(dialog, 'Revoke').click()
      await expect(page.getByRole('heading', { name: 'Pair with Belay' })).toBeVisible()
    })
  } finally {
    await browser.close()
  }
})
