import { isRunning } from '../src/main/agents/process/testing/family.ts'
import { skipFirstRun } from '../src/main/testing/agent-environment.ts'
import { lookInMain } from './support/main-process.ts'
import { expect, gate, say, test } from './support/test.ts'

test('the terminal pane', async ({ belay, model }) => {
  skipFirstRun(belay.env, belay.project)
  const page = await belay.open({ 'README.md': '# Shop\n' })
  const pane = page.getByRole('region', { name: 'Terminal' })
  const rows = pane.locator('.xterm-rows')
  const input = pane.getByLabel('Terminal input')
  const run = async (line: string) => {
    await expect(input).toBeFocused()
    await page.keyboard.insertText(line)
    await page.keyboard.press('Enter')
  }
  const held = gate()
  model.on('Think', async () => (await held.opened, say('Thought.')))
  await belay.send('Think')

  await test.step("keys reach the program, and not Belay's shortcuts", async () => {
    await page.keyboard.press('Control+`')
    await run('stty raw; echo ready$((1+1)); head -c 6 | od -An -tx1; stty sane')
    await expect(rows).toContainText('ready2')
    for (const key of ['Escape', 'Control+c', 'Control+j', 'Control+k', 'Control+r', 'Control+w']) {
      await page.keyboard.press(key)
    }
    await expect(rows).toContainText('1b 03 0a 0b 12 17')
    held.open()
    await expect(page.getByText(/^Worked for/)).toBeVisible()
  })

  await test.step('a flood can be interrupted', async () => {
    await run('yes flood$((1+1))')
    await expect(rows).toContainText('flood2')
    await page.keyboard.press('Control+c')
    await run(String.raw`clear; printf '\e[c'; read -rsd c; echo calm$((1+1))`)
    await expect(rows).toContainText('calm2')
  })

  await test.step('copy, paste and resize', async () => {
    await pane.locator('.xterm-screen').dblclick({ position: { x: 10, y: 6 } })
    await page.keyboard.press('Control+Shift+C')
    await expect
      .poll(() => lookInMain(() => belay.app.evaluate((e) => e.clipboard.readText())))
      .toBe('calm2')
    await page.keyboard.insertText('echo got-')
    await page.keyboard.press('Control+Shift+V')
    await expect(rows).toContainText('got-calm2')
    await page.keyboard.press('Enter')
    const before = await rows.locator('> div').count()
    await pane.getByRole('separator').press('ArrowUp')
    await expect(rows.locator('> div')).not.toHaveCount(before)
    await input.focus()
    await run('echo "rows $(tput lines)."')
    await expect(rows).toContainText(`rows ${await rows.locator('> div').count()}.`)
  })

  await test.step('it outlasts another thread and a reload, and answers no old query', async () => {
    await page.keyboard.press('Control+`')
    await expect(belay.messageBox).toBeFocused()
    await page.keyboard.press('Control+`')
    await expect(rows).toContainText('got-calm2')
    await page
      .getByRole('button', { name: /^New thread/ })
      .first()
      .click()
    await expect(pane).toBeHidden()
    await page.getByRole('button', { name: /^Think/ }).click()
    await expect(rows).toContainText('got-calm2')
    await page.reload()
    await expect(rows).toContainText('got-calm2')
    await page.keyboard.press('Control+`')
    await run('exit 3')
    await expect(pane.getByRole('status')).toHaveText('bash ended with exit code 3.')
  })

  await test.step("the thread waits while it is in the agent's own command line", async () => {
    await page.getByRole('button', { name: 'More for this thread' }).click()
    await page.getByRole('menuitem', { name: 'Continue in terminal' }).click()
    await expect(page.getByRole('dialog')).toContainText("Belay's approvals don't apply there")
    await page.getByRole('button', { name: 'Continue', exact: true }).click()
    await expect(rows).toContainText('Thought.')
    await belay.messageBox.fill('Too soon')
    await belay.messageBox.press('Enter')
    await expect(page.getByText('This thread is open in the terminal')).toBeVisible()
    await expect(belay.messageBox).toHaveValue('Too soon')
    await pane.getByRole('button', { name: 'End Claude Code' }).click()
    await expect(page.getByText('Back from the terminal')).toBeVisible()
  })

  await test.step('even a program that ignores signals ends when Belay is killed', async () => {
    await pane.getByRole('button', { name: 'Start again' }).click()
    await run(`sh -c 'trap "" HUP TERM; echo "pid $$."; exec sleep 600'`)
    await expect(rows).toContainText(/pid \d+\./)
    const [, pid] = /pid (\d+)\./.exec((await rows.textContent())!)!
    await belay.kill()
    await expect.poll(() => isRunning(Number(pid))).toBe(false)
  })
})
