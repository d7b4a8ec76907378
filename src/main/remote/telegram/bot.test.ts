import { existsSync } from 'node:fs'
import { inspect } from 'node:util'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { builtinKit } from '../../agents/builtin/testing/kit.ts'
import { TestEngine } from '../../testing/engine.ts'
import { gate, never, say } from '../../testing/scripted-model.ts'
import { Chats } from './chats.ts'
import { BotApiStandIn, TOKEN } from './testing/stand-in.ts'

const kit = builtinKit('anthropic')
afterEach(() => void vi.unstubAllEnvs())

/** A chat gets one message a second, so the cases are spread over several. */
async function start(chatIds: number[]) {
  const telegram = await BotApiStandIn.start()
  onTestFinished(() => {
    telegram.close()
    expect(telegram.breaches).toEqual([])
  })
  vi.stubEnv('BELAY_TELEGRAM_TOKEN', TOKEN)
  const app = await TestEngine.start({ agent: kit, env: { BELAY_TELEGRAM_TOKEN: TOKEN } })
  const chats = new Chats(app.engine.store.db)
  for (const id of chatIds) chats.add({ id, name: `Chat ${id}`, username: null })
  const patch = {
    enabled: true,
    projectId: app.projectId,
    agentId: 'builtin',
    apiUrl: telegram.url,
  }
  const before = await app.call('telegram.configure', { patch })
  expect([before.connection.state, telegram.calls]).toEqual(['not-running', []])
  const reaches = (state: string) =>
    app.until(async () => {
      const { connection } = await app.call('telegram.status')
      return connection.state === state && connection
    })
  app.engine.startUpkeep()
  await reaches('connected')
  return {
    ...{ app, telegram, reaches },
    hears: (chatId: number, text: string) =>
      app.until(() => telegram.messagesTo(chatId).find((sent) => sent.text.includes(text))),
    asked: (text: string) => app.model.requests.filter(({ latest }) => latest.includes(text)),
    started: () => app.engine.store.threads.list().filter(({ startedBy }) => startedBy),
  }
}

test('paired chats run messages in order and get the results, and nobody else gets anything', async () => {
  const { app, telegram, hears, asked, started } = await start([2, 3, 4, 5, 6, 7])
  const { code, url } = await app.call('telegram.startPairing')
  expect(url).toBe(`https://t.me/shop_bot?start=${code}`)
  const group = { chat: { id: -5, type: 'group' } }
  telegram.write(1, `/start ${code}`, group)
  telegram.write(1, 'Intrude')
  telegram.write(1, `/start ${code}`)
  for (const text of [`/start ${code}`, '/help', 'Intrude']) telegram.write(66, text)
  telegram.write(2, 'Intrude', group)
  telegram.write(66, 'Intrude', { chat: { id: 2, type: 'private' } })

  const held = gate()
  const long = `<b>*Bold*</b>${'😀'.repeat(2500)}`
  app.model.on('Build', kit.command('env > seen'), () => held.opened.then(() => say('Built.')))
  app.model.on('Then test', say('Tested.'))
  app.model.on('Ramble', say(long))
  app.model.on('Compare', say('Alike.'))
  app.model.on('Hang', never)
  telegram.write(2, 'Build')
  telegram.write(2, 'Then test')
  telegram.write(3, 'Ramble')
  telegram.flood(4)
  for (const [id, caption] of [['left', 'Compare'], ['right']]) {
    telegram.files.set(id!, Buffer.from(`${id} picture`))
    const photo = [
      { file_id: 'small', width: 90 },
      { file_id: id, width: 900 },
    ]
    telegram.write(4, undefined, { photo, caption, media_group_id: 'album' })
  }
  telegram.write(5, 'Hang five')
  telegram.write(5, 'Dropped')
  telegram.write(6, 'Hang six')
  telegram.write(7, undefined, { photo: [{ file_id: 'huge', width: 9 }], caption: 'Intrude' })
  telegram.write(7, '/stpo')

  await hears(2, '“Then test” waits its turn')
  await app.until(() => asked('Hang').length === 2)
  expect(asked('Then test')).toEqual([])
  held.open()
  telegram.write(5, '/stop')
  await app.call('telegram.revoke', { chatId: 6 })
  telegram.write(6, 'Intrude')
  telegram.write(1, '/status')
  await hears(3, 'files changed')
  telegram.write(3, '/new Then test')

  // The chats share a folder, so what a command's turn changed is all that is certain.
  expect((await hears(2, 'Built.')).text).toBe('Built.\n\n1 file changed:\ncreated seen')
  expect(app.read('seen')).toContain('HOME=')
  expect(app.read('seen')).not.toContain(TOKEN)
  await Promise.all([hears(2, 'Tested.'), hears(3, 'Tested.'), hears(4, 'Alike.')])
  await Promise.all([hears(5, 'Dropped 1 waiting message.'), hears(5, 'Stopped.')])
  await hears(7, 'Not run. The photo could not be fetched (Bad Request: file is too big).')
  await hears(7, 'There is no command /stpo')
  await hears(1, 'Project: my shop\nAgent: ')
  expect(telegram.textsTo(1)[0]).toContain('paired with Belay')
  expect(telegram.textsTo(3).slice(0, 2).join('')).toContain(long)
  expect(telegram.sent.filter((sent) => sent.parse_mode || sent.entities)).toEqual([])
  expect(JSON.stringify(asked('Compare')[0]!.body).match(/bGVmdCBw|cmlnaHQg/g)).toHaveLength(2)
  expect([...asked('Intrude'), ...asked('Dropped'), ...telegram.textsTo(6)]).toEqual([])
  expect(telegram.calls.filter(({ body }) => [66, -5].includes(body.chat_id))).toEqual([])
  await app.until(() => started().every(({ status }) => status === 'idle'))
  const starters = started().map(({ startedBy }) => startedBy!.name)
  expect(starters.sort()).toEqual([2, 3, 3, 4, 5, 6].map((id) => `Chat ${id}`))
})

test('an approval is shown whole or not offered, and closes everywhere once it is answered', async () => {
  const { app, telegram, hears } = await start([1, 2, 3, 4])
  const buttons = (sent: any) => sent.reply_markup?.inline_keyboard[0] ?? []
  const answerTo = (pressId: string) => app.until(() => telegram.answerTo(pressId))
  const relay = (chatId: number, relaysApprovals = true) =>
    app.call('telegram.setRelay', { chatId, relaysApprovals })
  const command = 'rm -rf ../nothing; touch "<b>made"'
  app.model.on('Go', kit.command(command), kit.command(`touch long # ${'x'.repeat(4096)}`))
  await relay(1)
  await app.send('Go')
  // This chat's thread is the one that the person is at work in.
  app.engine.store.threads.mark(app.threadId, { startedBy: { type: 'telegram', name: 'Chat 4' } })
  new Chats(app.engine.store.db).setThread(4, app.threadId)
  app.model.on('Later', say('In turn.'))
  telegram.write(4, 'Later')
  await hears(4, 'your message waits')
  const card = await hears(1, command)
  const { warning } = await app.request()
  expect(card.text).toContain(`Warning: ${warning}\nIn ${app.folder}:`)
  expect(card.text.substr(card.entities[0].offset, card.entities[0].length)).toBe(command)
  await relay(2)
  const other = await hears(2, command)
  const [allow] = buttons(card).map((button: any) => button.callback_data)
  const strangers = telegram.press(66, card, allow)
  expect(await answerTo(telegram.press(3, { chat_id: 3 }, allow))).toContain('no longer waits')
  expect([telegram.answerTo(strangers), existsSync(app.path('<b>made'))]).toEqual([
    undefined,
    false,
  ])

  expect(await answerTo(telegram.press(1, card, allow))).toBe('Allowed.')
  await app.until(() => existsSync(app.path('<b>made')))
  await relay(3)
  const long = await hears(3, 'allowed only in Belay')
  expect(buttons(long)).toMatchObject([{ text: 'Deny' }])
  const deny = buttons(long)[0].callback_data
  for (const press of [
    telegram.press(2, other, buttons(other)[0].callback_data),
    telegram.press(3, long, deny.replace('deny', 'allow')),
  ]) {
    expect(await answerTo(press)).toContain('no longer waits')
  }
  expect(await answerTo(telegram.press(3, long, deny))).toBe('Denied.')
  await hears(4, 'In turn.')
  expect(existsSync(app.path('long'))).toBe(false)
  const closed = [hears(1, '\nAllowed.'), hears(2, 'answered elsewhere'), hears(3, '\nDenied.')]
  expect((await Promise.all(closed)).flatMap(buttons)).toEqual([])
})

test('nothing runs twice or late, and the status says what is wrong without the token', async () => {
  const logged = vi.spyOn(console, 'error')
  const { app, telegram, reaches, hears, asked } = await start([1, 2, 3])
  app.model.on('Hang', never)
  app.model.on('Fresh', say('Here.'))
  telegram.write(1, 'Hang')
  await app.until(() => asked('Hang').length === 1)
  await app.restart()
  // As after a kill that came before the next poll.
  telegram.pending = [...telegram.history]
  telegram.write(2, 'Old', { date: Math.floor(Date.now() / 1000) - 3600 })
  app.engine.startUpkeep()
  await hears(1, 'are not run again:\n“Hang”')
  await hears(2, 'Send again what you still want:\n“Old”')

  telegram.goDown()
  expect(await reaches('offline')).toMatchObject({
    problem: expect.stringMatching(/can't be fetched from Telegram \(.*(closed|ECONNRESET)/),
    retryAt: expect.any(Number),
  })
  telegram.isDown = false
  await reaches('connected')
  // After a quiet week, the numbers start anywhere.
  telegram.nextUpdateId = 5
  telegram.write(3, 'Fresh')
  await hears(3, 'Here.')
  expect([asked('Hang').length, asked('Old').length]).toEqual([1, 0])

  await fetch(`${telegram.url}/bot${TOKEN}/getUpdates`, { method: 'POST', body: '{}' })
  expect((await reaches('conflict')).problem).toContain('Another program')
  await expect(app.call('telegram.startPairing')).rejects.toThrow('Another program')
  await app.call('secrets.set', { name: 'telegram', key: `${TOKEN}x` })
  expect(await reaches('wrong-token')).toMatchObject({ retryAt: null })
  vi.stubEnv('BELAY_TELEGRAM_TOKEN', '')
  await app.call('secrets.remove', { name: 'telegram' })
  await reaches('no-token')
  const bad = { patch: { apiUrl: 'localhost:8081' } }
  await expect(app.call('telegram.configure', bad)).rejects.toThrow('starts with http')
  expect(
    inspect([app.events, logged.mock.calls], { depth: null, maxArrayLength: null }),
  ).not.toContain(TOKEN)
})
