import { existsSync } from 'node:fs'
import type { Page } from '@playwright/test'
import { bash } from '../src/main/testing/scripted-model.ts'
import { inspectorOf } from './support/conversation.ts'
import { expect, say, test, tool } from './support/test.ts'

const card = (page: Page) => page.locator('[data-request-id]')
const button = (page: Page, name: string) => card(page).getByRole('button', { name, exact: true })
const prices = (...changed: number[]) =>
  Array.from(
    { length: 20 },
    (_, n) => `export const price${n} = ${changed.includes(n) ? 99 : n}`,
  ).join('\r\n')

test('a call is edited before it is allowed, and a grant is kept for the project', async ({
  belay,
  model,
}) => {
  const page = await belay.open({ 'prices.ts': prices() })
  const inspector = inspectorOf(page)
  const file_path = belay.path('prices.ts')

  await test.step('a command, by keyboard, whose draft outlives a change of thread', async () => {
    model.on('Touch', bash('touch theirs'))
    await belay.send('Touch')
    await button(page, 'Edit').click()
    const field = card(page).getByRole('textbox', { name: 'Command' })
    await expect(field).toBeFocused()
    await page.keyboard.type('; rm theirs; touch mine')
    await expect(card(page)).toContainText('can delete files')
    await page.keyboard.press('Escape')
    await page.keyboard.press('ControlOrMeta+n')
    await expect(card(page)).toHaveCount(0)
    await page.getByRole('region', { name: 'Waiting for you' }).getByRole('button').click()
    await expect(field).toHaveText('touch theirs; rm theirs; touch mine')
    await expect(field).not.toBeFocused()
    await field.press('ControlOrMeta+Enter')
    await belay.idle()
    expect(['theirs', 'mine'].map((name) => existsSync(belay.path(name)))).toEqual([false, true])
    await page.getByRole('button', { name: /^Ran touch theirs; rm/ }).click()
    await expect(inspector).toContainText('Edited and allowed by you')
    await expect(inspector.getByRole('region', { name: 'What Claude Code proposed' })).toHaveText(
      /\$ touch theirs$/,
    )
  })

  await test.step('a hunk is dropped and a line typed, over a change on disk that is shown first', async () => {
    const whole = (text: string) => text.replaceAll('\r', '')
    const edit = { file_path, old_string: whole(prices()), new_string: whole(prices(0, 19)) }
    model.on('Raise', tool('Read', { file_path }), tool('Edit', edit))
    await belay.send('Raise')
    await button(page, 'Edit').click()
    await card(page).getByRole('checkbox', { name: 'Keep hunk 1' }).press('Space')
    const diff = card(page).getByRole('figure')
    await expect(diff.getByRole('insertion')).toHaveText([/price19 = 99/])
    await card(page).getByRole('radio', { name: 'Text' }).click()
    await card(page).getByRole('textbox', { name: 'Content' }).press('ControlOrMeta+End')
    await page.keyboard.type('\n// mine')
    await expect(button(page, 'Allow my version')).toBeEnabled()

    belay.write({ 'prices.ts': prices(10) })
    await page.keyboard.press('ControlOrMeta+Enter')
    await expect(card(page).getByRole('alert')).toContainText('changed on disk')
    await expect(diff.getByRole('deletion').first()).toContainText('price10 = 99')
    await expect(diff.getByRole('deletion').first()).toBeInViewport()
    await expect(button(page, 'Allow my version')).toBeDisabled()
    expect(belay.read('prices.ts')).toBe(prices(10))
    await button(page, 'Keep mine').click()
    await button(page, 'Allow my version').click()
    await belay.idle()
    expect(belay.read('prices.ts')).toBe(`${prices(19)}\r\n// mine`)
  })

  await test.step('an edit that must be handed back says so, and Stop keeps what was typed', async () => {
    model.on('Move', tool('Edit', { file_path, old_string: 'mine', new_string: 'ours' }))
    await belay.send('Move')
    await button(page, 'Edit').click()
    await card(page).getByLabel('Path').fill('')
    await expect(card(page).getByRole('alert')).toHaveText('The path is empty.')
    await card(page).getByLabel('Path').fill('moved.ts')
    await expect(card(page)).toContainText('Its own call is declined')
    await expect(button(page, 'Send my version')).toBeEnabled()
    await page.keyboard.press('Escape')
    await page.keyboard.press('Escape')
    await belay.idle()
    await expect(belay.messageBox).toHaveValue(/^moved\.ts\n\nexport.*ours$/s)
    await belay.messageBox.fill('')
  })

  await test.step('"Always in this project" is listed, named on what it allows, and revoked', async () => {
    model.on('Both', bash('mkdir one'), bash('mkdir two'))
    await belay.send('Both')
    await button(page, 'More ways to allow').click()
    await page.getByRole('menuitem', { name: 'Always in this project' }).click()
    await belay.idle()
    await expect(belay.messageBox).toBeFocused()
    await page.getByRole('button', { name: /^Ran mkdir two/ }).click()
    await expect(inspector).toContainText('Allowed always in this project: mkdir …')
    await page.getByRole('tab', { name: 'Context' }).click()
    const always = page.getByRole('region', { name: 'Always allowed in this project' })
    await expect(always.getByRole('listitem')).toHaveText([/mkdir …/])
    await always.getByRole('button', { name: 'Revoke' }).click()
    await expect(always).toContainText('Nothing yet')
  })

  await test.step('a change in plan mode leads to a restore', async () => {
    model.on('Think', () => (belay.write({ stray: '' }), say('Thought.')))
    await belay.choose({ planning: true })
    await belay.send('Think')
    await page.getByRole('button', { name: 'Review and restore' }).click()
    await expect(page.getByRole('dialog')).toContainText('stray')
  })
})
