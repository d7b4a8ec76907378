import { BotApiStandIn, TOKEN } from '../src/main/remote/telegram/testing/stand-in.ts'
import { Cli } from './support/cli.ts'
import { expect, test } from './support/test.ts'
import { lookAt, NARROW } from './support/views.ts'

test('the bot is set up, paired and revoked, in the window and by command', async ({ belay }) => {
  const telegram = await BotApiStandIn.start()
  try {
    const page = await belay.open({ 'README.md': '# Shop\n' })
    await page.getByRole('button', { name: 'Settings' }).click()
    await page.getByRole('tab', { name: 'Connect' }).click()
    const section = page.getByRole('region', { name: 'Telegram' })
    await expect(section).toContainText('run in Full mode')
    await section.getByRole('switch', { name: 'Run a Telegram bot' }).click()
    await expect(section.getByRole('alert')).toContainText('There is no token')
    await section.getByLabel('Bot API address').fill(telegram.url)
    await section.getByLabel('Bot token').fill(TOKEN)
    await section.getByRole('button', { name: 'Save token' }).click()
    await expect(section).toContainText('Connected as @shop_bot')

    await section.getByRole('button', { name: 'Pair a chat…' }).click()
    const link = new URL(await page.getByLabel('Pairing link').innerText())
    await belay.resize(...NARROW)
    await lookAt(belay, 'pair-chat', page.getByRole('dialog'))
    telegram.write(1, `/start ${link.searchParams.get('start')}`)
    const chat = section.getByRole('group', { name: 'Tester 1' })
    await chat.getByRole('switch', { name: 'Relay approvals' }).click()
    expect(await new Cli(belay).json(['telegram', 'status'])).toMatchObject({
      ...{ state: 'connected', folder: belay.project },
      chats: [{ id: 1, username: 'tester1', relaysApprovals: true }],
    })
    await chat.getByRole('button', { name: 'Revoke…' }).click()
    await page.getByRole('button', { name: 'Revoke', exact: true }).click()
    await expect(section).toContainText('No chat is paired')
    expect(belay.log).not.toContain(TOKEN)
  } finally {
    telegram.close()
  }
})
