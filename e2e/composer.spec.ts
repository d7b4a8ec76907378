import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { PIXEL } from '../src/main/testing/pixel.ts'
import type { Belay } from './support/belay.ts'
import { button } from './support/button.ts'
import { actInMain, lookInMain } from './support/main-process.ts'
import { expect, gate, say, test, tool } from './support/test.ts'

/** Gives a function that runs SQL on the app's database, on Electron's Node. */
async function databaseOf(belay: Belay) {
  const electron = await lookInMain(() => belay.app.evaluate(() => process.execPath))
  const script = `new (require('better-sqlite3'))(process.argv[1]).exec(process.argv[2]).close()`
  return (sql: string) =>
    execFileSync(electron, ['-e', script, join(belay.data, 'belay.db'), sql], {
      env: { ELECTRON_RUN_AS_NODE: '1' },
    })
}

/** Pastes or drops a file on the message box. */
function give(page: Page, how: 'paste' | 'drop', name: string, type: string, base64: string) {
  return page.getByLabel('Message', { exact: true }).evaluate(
    (box, { how, name, type, base64 }) => {
      const data = new DataTransfer()
      const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))
      data.items.add(new File([bytes], name, { type }))
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data }
      box.dispatchEvent(how === 'paste' ? new ClipboardEvent(how, init) : new DragEvent(how, init))
    },
    { how, name, type, base64 },
  )
}

test('the message box writes, completes, attaches and remembers', async ({ belay, model }) => {
  let page = await belay.open({ 'src/cart.ts': '', 'docs/release notes.md': '' })
  const sql = await databaseOf(belay)
  const mode = () => page.getByRole('button', { name: /^Mode:/ })

  await test.step('Shift+Tab cycles the modes, and Plan does not rest on Full', async () => {
    await expect(belay.messageBox).toBeFocused()
    for (const label of ['Accept edits', 'Full', 'Plan · Auto', 'Ask', 'Auto']) {
      await page.keyboard.press('Shift+Tab')
      await expect(mode()).toHaveText(label)
    }
    await belay.send('/plan')
    await expect(mode()).toHaveText('Plan · Auto')
    await button(page, 'Add or change mode').click()
    await page.getByRole('menuitemcheckbox', { name: 'Plan mode' }).click()
    await mode().click()
    await page.getByRole('menuitemradio', { name: 'Accept edits' }).click()
    await expect(mode()).toHaveText('Accept edits')
    await expect(belay.messageBox).toBeFocused()
    expect(model.requests).toEqual([])
  })

  await test.step('/ lists commands and @ lists files', async () => {
    await page.keyboard.type('/compa')
    await expect(page.getByRole('option', { selected: true })).toContainText('/compact')
    await page.keyboard.press('Tab')
    await expect(belay.messageBox).toHaveValue('/compact ')
    await belay.messageBox.fill('Read @zzzz')
    await expect(page.getByText('No matching files')).toBeVisible()
    await belay.messageBox.fill('Read @relnot')
    await expect(page.getByRole('option', { selected: true })).toHaveText('release notes.md docs')
    await page.keyboard.press('Enter')
    await page.keyboard.press('Shift+Enter')
    await page.keyboard.type('and more')
    await expect(belay.messageBox).toHaveValue('Read @"docs/release notes.md" \nand more')
  })

  await test.step('images are attached, and other files refused by name', async () => {
    await give(page, 'paste', 'a.png', 'image/png', PIXEL)
    await give(page, 'drop', 'b.png', 'image/png', PIXEL)
    await give(page, 'drop', 'report.pdf', 'application/pdf', PIXEL)
    await give(page, 'paste', 'broken.png', 'image/png', btoa('not a picture'))
    await expect(page.getByRole('alert')).toHaveText([
      /^report.pdf was not attached. It is not a PNG/,
      /^broken.png was not attached. It is damaged/,
    ])
    await expect(page.getByAltText('Attached image')).toHaveCount(2)
    await button(page, 'Remove image').first().click()
  })

  await test.step('a model, an effort and an extra folder are chosen', async () => {
    await page.getByRole('button', { name: /^Model/ }).click()
    await page
      .getByRole('menuitemradio', { name: /^Sonnet/ })
      .first()
      .click()
    await page.getByRole('button', { name: /^Model: Sonnet/ }).click()
    await expect(page.getByRole('menuitemradio', { name: /^Default ./ })).toHaveCount(1)
    await page.getByRole('menuitemradio', { name: 'Low' }).click()
    const library = join(belay.home, 'library')
    mkdirSync(library)
    await actInMain(
      belay.app.evaluate(({ dialog }, folder) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] })
      }, library),
    )
    await button(page, 'Add or change mode').click()
    await page.getByRole('menuitem', { name: 'Add a folder' }).click()
    await expect(page.getByRole('list', { name: 'Extra folders' })).toHaveText('~/library')
  })

  await test.step('a message that cannot be stored stays in the box', async () => {
    sql(`CREATE TRIGGER full BEFORE UPDATE OF memory ON threads
         BEGIN SELECT RAISE(ABORT, 'the disk is full'); END`)
    await belay.messageBox.press('Enter')
    await expect(page.getByRole('alert').last()).toContainText('the disk is full')
    await expect(belay.messageBox).toHaveValue(/and more$/)
    sql('DROP TRIGGER full')
  })

  await test.step('all of it is there after a restart, and reaches the model', async () => {
    await belay.quit()
    // Claude Code reports limits only with a subscription.
    const limits = [{ name: '5-hour limit', used: 0.42, reached: false, resetsAt: null }]
    sql(`UPDATE threads SET memory = json_patch(memory, '${JSON.stringify({ limits })}')`)
    page = await belay.launch({ folder: null })
    await expect(belay.messageBox).toHaveValue(/^Read @.*and more$/s)
    await expect(mode()).toHaveText('Accept edits')
    await button(page, 'Send').click()
    await page.getByRole('button', { name: /^\d+% of context$/ }).click()
    await expect(page.getByRole('dialog', { name: 'Usage' })).toContainText('5-hour limit42%')
    await page.keyboard.press('Escape')
    await belay.idle()
    const { body } = model.requests[0]!
    expect(body.model).toContain('sonnet')
    expect(body.output_config.effort).toBe('low')
    expect(JSON.stringify(body).match(/"type":"image"/g)).toHaveLength(1)
    expect(JSON.stringify(body)).toContain(join(belay.home, 'library'))
    const thumbnail = page.getByRole('article', { name: 'You' }).getByAltText('Attached image')
    await expect(thumbnail).toHaveJSProperty('naturalWidth', 1)
    await thumbnail.click()
    const enlarged = page.getByRole('dialog', { name: 'Attached image' })
    await expect(enlarged.locator('img')).toHaveJSProperty('naturalWidth', 1)
    await enlarged.getByRole('button', { name: 'Close' }).click()
    await page.getByRole('list', { name: 'Extra folders' }).getByRole('button').click()
    await expect(page.getByRole('list', { name: 'Extra folders' })).toBeHidden()
  })

  await test.step('a sent draft stays gone, and Up and Down recall', async () => {
    await page.keyboard.type('Second\nnext')
    await expect.poll(() => model.requests.at(-1)?.latest).toContain('Second')
    await page.reload()
    await expect(belay.messageBox).toHaveValue('next')
    await belay.messageBox.press('ArrowUp')
    await expect(belay.messageBox).toHaveValue('next')
    await belay.messageBox.clear()
    const walk = { ArrowUp: [/^Second$/, /^Read @/], ArrowDown: [/^Second$/, /^$/] }
    for (const [key, texts] of Object.entries(walk)) {
      for (const text of texts) {
        await page.keyboard.press(key)
        await expect(belay.messageBox).toHaveValue(text)
      }
    }
  })
})

test('during a turn, messages queue and Stop always works', async ({ belay, model }) => {
  const page = await belay.open()
  const queue = page.getByRole('region', { name: 'Queued messages' })
  const queued = queue.getByRole('listitem')
  const hang = async (cue: string) => {
    model.on(cue, () => gate().opened.then(() => say('Never.')))
    await belay.send(cue)
    await expect.poll(() => model.requests.at(-1)?.latest).toContain(cue)
  }
  await hang('Think hard')

  await test.step("Enter and Escape are the input method's while it composes", async () => {
    const cdp = await page.context().newCDPSession(page)
    await cdp.send('Input.imeSetComposition', {
      text: 'にほん',
      selectionStart: 3,
      selectionEnd: 3,
    })
    for (const key of ['Enter', 'Escape']) {
      const press = { key, code: key, windowsVirtualKeyCode: 229 }
      await cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', ...press })
    }
    await cdp.send('Input.insertText', { text: '日本' })
    await expect(belay.messageBox).toHaveValue('日本')
    await page.keyboard.press('Enter')
    await expect(queued).toHaveText([/^日本/])
  })

  await test.step('Escape closes a menu, a popup, find and an edit before it stops', async () => {
    const openers = {
      menu: () => page.getByRole('button', { name: /^Mode:/ }).click(),
      listbox: () => belay.messageBox.fill('/pl'),
      search: () => page.keyboard.press('ControlOrMeta+f'),
    }
    for (const [role, open] of Object.entries(openers)) {
      await open()
      await expect(page.getByRole(role as 'menu')).toBeVisible()
      await page.keyboard.press('Escape')
      await expect(page.getByRole(role as 'menu')).toBeHidden()
    }
    await queue.getByRole('button', { name: 'Edit' }).click()
    await page.keyboard.type(' dropped')
    await page.keyboard.press('Escape')
    await expect(queued).toHaveText([/^日本Stop and send$/])
    await expect(button(page, 'Stop')).toBeVisible()
  })

  await test.step('a stop pauses the queue, which can be edited and sent', async () => {
    model.on('Later on', say('Caught up.'))
    await belay.send('Later')
    await queued.last().getByRole('button', { name: 'Edit' }).click()
    await page.keyboard.type(' on\n')
    await expect(queued).toHaveText([/^日本/, /^Later on/])
    await page.keyboard.press('Escape')
    await expect(queue).toContainText('The queue is paused')
    await belay.idle()
    await queued.first().getByRole('button', { name: 'Remove' }).click()
    await expect(queued).toHaveCount(1)
    await button(page, 'Send now').click()
    await expect.poll(() => model.requests.at(-1)?.latest).toContain('Later on')
    await belay.idle()
    expect(model.requests.at(-1)?.text).not.toContain('日本')
  })

  await test.step('cycling past Full to Plan never gives Full to a working agent', async () => {
    await hang('Think again')
    await page.clock.install()
    await page.clock.pauseAt(Date.now() + 60_000)
    const stored = async () =>
      (await belay.call('threads.open', { threadId: (await belay.thread()).id })).state.choices
    await page.keyboard.press('Shift+Tab')
    await page.keyboard.press('Shift+Tab')
    await expect(button(page, 'Mode: Full')).toBeVisible()
    expect(await stored()).toMatchObject({ mode: 'auto' })
    await page.keyboard.press('Shift+Tab')
    await page.clock.runFor(2000)
    expect(await stored()).toMatchObject({ mode: 'auto', planning: true })
    await page.clock.resume()
    for (let press = 0; press < 4; press++) await page.keyboard.press('Shift+Tab')
    await expect.poll(stored).toMatchObject({ mode: 'full', planning: false })
  })

  await test.step('a toast goes by itself, unless it is hovered or an error', async () => {
    const toasts = page.getByRole('region', { name: 'Notifications' })
    await give(page, 'drop', 'report.pdf', 'application/pdf', PIXEL)
    await page.keyboard.press('ControlOrMeta+j')
    await toasts.getByRole('status').hover()
    await page.clock.fastForward(60_000)
    await toasts.getByRole('status').hover()
    await belay.messageBox.hover()
    await expect(async () => {
      await page.clock.fastForward(60_000)
      expect(await toasts.getByRole('status').count()).toBe(0)
    }).toPass()
    await toasts.getByRole('alert').getByRole('button', { name: 'Close' }).click()
    await expect(toasts).toBeEmpty()
  })

  await test.step('"Stop and send" interrupts, and a background command has its own Stop', async () => {
    const command = 'echo listening; sleep 600'
    model.on('Serve', tool('Bash', { command, run_in_background: true }))
    await belay.send('Serve')
    await button(page, 'Stop and send').click()
    const background = page.getByRole('region', { name: 'In the background' })
    await background.getByRole('button', { name: 'Output' }).click()
    await expect(background.getByRole('log')).toHaveText('listening')
    await belay.idle()
    await hang('Think once more')
    await button(page, 'Stop').click()
    await belay.idle()
    await background.getByRole('button', { name: /^Stop/ }).click()
    await expect(background).toBeHidden()
  })

  await test.step('so has a background subagent', async () => {
    model.on('Delegate', tool('Agent', { description: 'Count stock', prompt: 'Start counting' }))
    model.on('Start counting', () => gate().opened.then(() => say('Never.')))
    await belay.send('Delegate')
    const background = page.getByRole('region', { name: 'In the background' })
    await background.getByRole('button', { name: 'Show' }).click()
    await expect(page.getByRole('complementary')).toContainText('Start counting')
    await background.getByRole('button', { name: 'Stop Count stock' }).click()
    await expect(background).toBeHidden()
  })
})
