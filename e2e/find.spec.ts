import { conversationOf, liveText, shownMatch } from './support/conversation.ts'
import { openSeeded, row, times } from './support/seed.ts'
import { expect, say, test } from './support/test.ts'

const filler = (count: number, mark = '') =>
  times(count, (line) => `${mark}filler ${line}\n`).join('')
const reads = (count: number) => times(count, (step) => row.action('read', 'Read', `${step}.ts`))

test('counts and shows every match, wherever it is', async ({ belay, model }) => {
  const reply = liveText()
  model.on('Continue', say(reply.text))
  const page = await openSeeded(belay, [
    row.user('The needle in an unloaded turn'),
    ...times(3500, (index) => row.reply(`Reply ${index}`)),
    row.user(`${filler(60)}NEEDLE in a folded message`),
    row.reasoning('A needle in closed reasoning'),
    row.reply(`\`\`\`ts\n${'x'.repeat(300)} = needle(inWideCode)\n\`\`\``),
    row.reply('[A link](https://example.com/needle-in-an-address)'),
    row.subtask('Outer', [
      row.subtask('Inner', [row.reply('needle two cards down'), ...reads(40)]),
      ...reads(40),
    ]),
    row.edit('a.txt', `@@ -0,0 +1,1201 @@\n${filler(1200, '+')}+needle far down a diff`),
    row.action('web', 'Opened', 'a page', {
      call: '"needle in a call"',
      result: 'needle in a result',
    }),
    row.action('code', 'Ran code', 'x = 1', {
      body: { type: 'code', code: 'x = 1\n# needle in code', language: 'python' },
    }),
    row.command(
      'echo needle in a row\necho needle in a script',
      `${filler(9000)}nee\x1b[1mdle\x1b[0m in colour\n${filler(9000)}`,
    ),
    row.command(`echo ${'x'.repeat(500)}\tneedle past the row's end\nneedle below it`, '', {
      object: `echo ${'x'.repeat(394)}…`,
    }),
    ...times(200, (index) => row.reply(`Later reply ${index}`)),
    row.reply(`${filler(80)}halfway down\n${filler(80)}`),
  ])
  const field = page.getByRole('textbox', { name: 'Find in this thread' })
  const count = page.getByRole('search', { name: 'Find' }).getByRole('status')

  await test.step('a match in a folded last message is not passed by on the way to the end', async () => {
    await expect(conversationOf(page).getByRole('button', { name: 'Show more' })).toBeInViewport()
    await belay.messageBox.press('ControlOrMeta+F')
    await field.fill('halfway')
    await expect.poll(() => shownMatch(page)).toBe('halfway down')
    await field.press('Escape')
  })

  await belay.send('Continue')
  reply.write('So far, nothing. ')
  await expect(conversationOf(page).getByText('So far, nothing.')).toBeInViewport()

  await test.step('the count follows a streaming reply', async () => {
    await page.keyboard.press('ControlOrMeta+F')
    await page.keyboard.type('(needle')
    await expect(count).toHaveText('No matches')
    await field.fill('needle')
    await expect(count).toHaveText('1 of 15')
    reply.write('Then a needle while streaming')
    await expect(count).toHaveText('1 of 16')
  })

  await test.step('Enter shows each in turn, and Shift+Enter goes back', async () => {
    const matches = [
      'needle in an unloaded turn',
      'NEEDLE in a folded message',
      'needle in closed reasoning',
      'needle(inWideCode)',
      'needle-in-an-address)',
      'needle two cards down',
      'needle far down a diff',
      'needle in a call"',
      'needle in a result',
      'needle in code',
      'needle in a row',
      'needle in a script',
      'needle in colour',
      "needle past the row's end",
      'needle below it',
      'needle while streaming',
    ]
    for (const [index, match] of matches.entries()) {
      await expect(count).toHaveText(`${index + 1} of 16`)
      await expect.poll(() => shownMatch(page), { intervals: [50] }).toBe(match)
      await field.press('Enter')
    }
    await expect(count).toHaveText('1 of 16')
    await field.press('Shift+Enter')
    await expect(count).toHaveText('16 of 16')
    await expect.poll(() => shownMatch(page)).toBe(matches.at(-1))
  })

  await test.step('Escape closes find, and leaves the turn running', async () => {
    await field.press('Escape')
    await expect(field).toBeHidden()
    await expect(belay.messageBox).toBeFocused()
    expect(await page.evaluate(() => CSS.highlights.size)).toBe(0)
    await page.keyboard.press('ControlOrMeta+F')
    await belay.messageBox.press('Escape')
    await expect(field).toBeHidden()
    reply.end()
    await belay.idle()
    const { items } = await belay.call('items.page', {
      threadId: (await belay.thread()).id,
      limit: 1,
    })
    expect(items[0]).toMatchObject({ type: 'turn-end', outcome: 'done' })
  })
})
