import type { Locator } from '@playwright/test'
import { conversationOf, inspectorOf, liveText, shownMatch } from './support/conversation.ts'
import { openSeeded, row, times } from './support/seed.ts'
import { expect, say, test, tool } from './support/test.ts'

const distanceFromEnd = (list: Locator) =>
  list.evaluate((list) => Math.round(list.scrollHeight - list.clientHeight - list.scrollTop))

/** Where something is on screen, once the frames that could still move it have been drawn. */
const topOf = (target: Locator) =>
  target.evaluate(async (element) => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame)
    return Math.round(element.getBoundingClientRect().top)
  })

test('keeps its place in 50,000 items while a reply streams', async ({ belay, model }) => {
  const reply = liveText()
  model.on('Continue', [say(reply.text), tool('Bash', { command: 'touch made' })])
  const turn = (index: number) => [
    row.user(`Question ${index}`, { pinned: index === 7 }),
    row.reasoning(`Reasoning ${index}\n\nover\n\nseveral\n\nlines`),
    row.reply(`Answer ${index}`),
    row.turnEnd(),
  ]
  const page = await openSeeded(belay, times(12_500, turn).flat())
  const list = conversationOf(page)
  const toEnd = page.getByRole('button', { name: 'Jump to the end' })
  let written = 0
  const stream = async (paragraphs: number) => {
    for (let count = 0; count < paragraphs; count++) reply.write(`Paragraph ${++written}.\n\n`)
    await expect(list.getByText(`Paragraph ${written}.`)).toBeAttached()
  }

  await test.step('it opens at the end, draws little, and follows', async () => {
    await expect(list.getByText('Answer 12499')).toBeInViewport()
    expect(await list.locator('[data-position]').count()).toBeLessThan(60)
    await belay.send('Continue')
    await stream(3)
    await expect.poll(() => distanceFromEnd(list)).toBe(0)
    await expect(toEnd).toBeHidden()
  })

  await test.step('an update leaves finished paragraphs and other rows untouched', async () => {
    const touched = await list.evaluateHandle((list) => {
      const texts: string[] = []
      const changes = new MutationObserver((records) => {
        for (const { type, target, addedNodes, removedNodes } of records) {
          const nodes = type === 'childList' ? [...addedNodes, ...removedNodes] : [target]
          texts.push(...nodes.map((node) => node.textContent ?? ''))
        }
      })
      changes.observe(list.querySelector('[aria-busy=true]')!.closest('[data-position]')!, {
        subtree: true,
        childList: true,
        characterData: true,
      })
      return texts
    })
    await stream(1)
    expect((await touched.jsonValue()).join('')).toMatch(/^\s*Paragraph 4\.\s*$/)
  })

  await test.step('5 px up, it stays put, also when a row above opens', async () => {
    const mark = list.getByText('Paragraph 1.')
    await list.evaluate((list) => list.scrollBy(0, -5))
    await expect(toEnd).toBeVisible()
    const top = await topOf(mark)
    await stream(5)
    expect(await topOf(mark)).toBe(top)
    await list.evaluate((list) => {
      const above = [...list.querySelectorAll<HTMLElement>('[aria-expanded=false]')].findLast(
        (toggle) => toggle.getBoundingClientRect().bottom < list.getBoundingClientRect().top,
      )
      above!.click()
    })
    await expect(list.getByText(/^Reasoning \d+$/)).toBeAttached()
    expect(await topOf(mark)).toBe(top)
  })

  await test.step('the button returns to the end, and the wheel leaves it', async () => {
    await toEnd.click()
    await stream(40)
    await expect.poll(() => distanceFromEnd(list)).toBe(0)
    await list.hover()
    await page.mouse.wheel(0, -5)
    await expect.poll(() => distanceFromEnd(list)).toBeGreaterThan(0)
    await stream(5)
    await expect(list.getByText(`Paragraph ${written}.`)).not.toBeInViewport()
  })

  await test.step('a far row is reached, and remembers that it was opened', async () => {
    const jumpToPin = async () => {
      await page.getByRole('tab', { name: 'Context' }).click()
      await inspectorOf(page)
        .getByRole('button', { name: /^Question 7/ })
        .click()
      await expect(list.getByText('Question 7', { exact: true })).toBeInViewport()
    }
    await jumpToPin()
    await list.locator('[data-position="29"]').getByRole('button').click()
    // Far enough, often enough, for the thread's end to be dropped and loaded again.
    for (let part = 1; part < 15; part++) {
      await list.evaluate((list, part) => list.scrollTo(0, (list.scrollHeight * part) / 16), part)
      await topOf(list)
      await expect(list.locator('[aria-busy=true]')).toHaveCount(0)
      reply.write(`Paragraph ${++written}.\n\n`)
    }
    await jumpToPin()
    await expect(list.getByText('Reasoning 7', { exact: true })).toBeInViewport()
  })

  await test.step('a request does not move the view, but the button says it waits', async () => {
    reply.end()
    const waiting = page.getByRole('button', { name: 'Waiting for you', exact: true })
    await expect(waiting).toBeVisible()
    await expect(list.getByText('Question 7', { exact: true })).toBeInViewport()
    await waiting.click()
    await expect(page.getByRole('button', { name: 'Deny', exact: true })).toBeInViewport()
    await list.press('Home')
    await expect(list.getByText('Question 0', { exact: true })).toBeInViewport()
    await page.keyboard.press('ControlOrMeta+J')
    await expect(page.getByRole('button', { name: 'Deny', exact: true })).toBeInViewport()
    const paragraphs = times(written, (index) => `Paragraph ${index + 1}.`)
    await expect(list.getByText(/^Paragraph/)).toHaveText(paragraphs)
  })
})

test('a long reply streams in pieces, and reads as it does whole', async ({ belay, model }) => {
  const reply = liveText()
  model.on('Continue', say(reply.text))
  const page = await openSeeded(belay, [row.reply('Earlier')])
  const article = conversationOf(page).getByRole('article').last()
  // Long enough for the list and the table each to be drawn as several.
  const padding = ' '.repeat(90)
  const lines = [
    ...times(70, (index) => `${index % 2 ? 'Paragraph' : '## Title'} ${index}\n\n`),
    ...[
      'Steps:\n',
      ...times(60, (index) => `${index + 3}. Step ${index}${padding}\n`).with(0, '\n3. Step\n'),
    ],
    ...[
      '\n| a | b |\n| - | - |\n',
      ...times(60, (index) => `| row | ${index}${index > 56 ? ' is wider' : ''}${padding} |\n`),
    ],
    ...['\n```ts\n/*\n', ...times(90, (index) => `const inComment${index} = 1\n`), '*/\n'],
    ...['const after = 1\n```\n\n', 'The end.'],
  ]
  await belay.send('Continue')
  for (const line of lines) {
    reply.write(line)
    if (/(Paragraph|Step|row \||Comment) ?[1-9]5/.test(line)) {
      await expect(article).toContainText(line.match(/[1-9]5/)![0])
      await topOf(article)
    }
  }
  /** Where everything is, and how the code is coloured. */
  const looks = async () => {
    await expect(article.getByText('The end.')).toBeVisible()
    await expect(article.locator('pre span').last()).toHaveText(/1$/)
    await expect(article.locator('pre span', { hasText: /^const$/ })).toHaveCount(1)
    return article.evaluate((article) => ({
      places: [...article.querySelectorAll('h2, p, li, tr, pre')].map(
        (one) =>
          `${one.tagName} ${one.getBoundingClientRect().top - article.getBoundingClientRect().top}`,
      ),
      numbers: [...article.querySelectorAll('ol')].flatMap(({ start, children }) =>
        [...children].map((_, index) => start + index),
      ),
      columns: [...article.querySelectorAll('td')].map((cell) =>
        Math.round(cell.getBoundingClientRect().right),
      ),
      code: [...article.querySelectorAll('pre span')].map((span) => span.outerHTML),
    }))
  }
  const streamed = await looks()
  for (const tag of ['ol', 'table']) expect(await article.locator(tag).count()).toBeGreaterThan(1)
  await expect(article.locator('[data-skip=true]').first()).toBeAttached()
  reply.end()
  await belay.idle()
  await page.reload()
  await article.getByRole('button', { name: 'Show more' }).click()
  expect(await looks()).toEqual(streamed)

  await test.step('what cannot be cut shows at once, and ends up formatted', async () => {
    const next = liveText()
    model.on('Go on', say(next.text))
    await page.clock.install({ time: 0 })
    await belay.send('Go on')
    next.write(`1. Write:\n\n   \`\`\`ts\n${'   const a = 1\n'.repeat(50)}`)
    await expect(article.locator('li pre span', { hasText: /^const$/ })).toHaveCount(50)
    next.write('   const b = 2\n')
    await expect(article.locator('li pre span', { hasText: /^const$/ })).toHaveCount(51)
    next.write(`   \`\`\`\n\n${'> A line of a long quote\n'.repeat(200)}> Enough\n`)
    await expect(article.locator('blockquote')).toContainText('Enough')

    await page.clock.pauseAt(3_600_000)
    next.write('> **Newest**\n')
    await expect(article).toContainText('> **Newest**')
    await page.clock.fastForward(1000)
    await expect(article.locator('blockquote strong')).toHaveText('Newest')
    next.write('> **Last**')
    next.end()
    await expect(article.locator('blockquote strong')).toHaveText(['Newest', 'Last'])
  })
})

test('pages 50 MB of output, a 2 MB line and a 50,000-line diff', async ({ belay }) => {
  const line = `${'x'.repeat(1_000_000)} marker in the middle ${'y'.repeat(1_000_000)}`
  const page = await openSeeded(belay, [
    row.reply(`${'>'.repeat(500)} too deep`),
    row.command('flood', `first line\n${`${'z'.repeat(99)}\n`.repeat(500_000)}last line\n`),
    row.command('minify', line),
    row.edit('bundle.js', `@@ -1,1 +1,1 @@\n-small\n+${line}`),
    row.edit(
      'data.ts',
      `@@ -0,0 +1,50000 @@\n${times(50_000, (at) => `+const row${at + 1} = 0`).join('\n')}`,
    ),
  ])
  const inspector = inspectorOf(page)
  const select = (name: RegExp) => conversationOf(page).getByRole('button', { name }).click()
  const slider = inspector.getByRole('slider', { name: 'Part shown' })
  const drawnLength = () => inspector.evaluate(({ textContent }) => textContent!.length)

  await test.step('the timeline and the changed files come later, and move nothing', async () => {
    await page.addInitScript(() => {
      const tops = ((window as any).tops = new Set())
      new MutationObserver(() => {
        const list = document.querySelector('[role=log][aria-label=Conversation]')
        if (list) tops.add(list.getBoundingClientRect().top)
      }).observe(document, { subtree: true, childList: true })
    })
    await page.reload()
    await expect(page.getByRole('toolbar', { name: 'Timeline' })).toBeVisible()
    await expect(page.getByRole('region', { name: /session changed/ })).toContainText('files')
    expect(await page.evaluate(() => (window as any).tops.size)).toBe(1)
  })

  await expect(conversationOf(page)).toContainText(/too deep.*Shown as written/)

  await select(/flood/)
  const output = inspector.getByRole('log', { name: 'Output' })
  await expect(inspector).toContainText('Characters 49,960,022–50,000,021 of 50,000,021')
  await expect(output).toContainText('last line')
  await slider.press('Home')
  await expect(output).toContainText('first line')
  await inspector.getByRole('button', { name: 'Later part' }).click()
  await expect(inspector).toContainText('Characters 40,001–80,000 of')
  expect(await drawnLength()).toBeLessThan(100_000)

  await select(/data\.ts/)
  await expect(inspector).toContainText('Lines 1–500 of 50,000')
  await slider.press('End')
  await expect(inspector.getByRole('insertion').last()).toHaveText('const row50000 = 0')

  await select(/bundle\.js/)
  await expect(inspector).toContainText('Lines 1–2 of 2, in part')
  expect(await drawnLength()).toBeLessThan(100_000)

  await page.keyboard.press('ControlOrMeta+F')
  await page.keyboard.type('marker')
  for (const heading of ['Ran minify', 'Edited bundle.js']) {
    await expect(inspector.getByRole('heading', { level: 2 })).toHaveText(heading)
    await expect.poll(() => shownMatch(page)).toMatch(/^marker in the middle y/)
    await page.keyboard.press('Enter')
  }

  await test.step('a caret at rest stops blinking, so that an idle window draws nothing', async () => {
    await page.clock.install({ time: 0 })
    await page.clock.pauseAt(3_600_000)
    await belay.messageBox.press('a')
    await page.clock.fastForward(5000)
    await expect(belay.messageBox).toHaveCSS('caret-animation', 'manual')
    await belay.messageBox.press('b')
    await expect(belay.messageBox).toHaveCSS('caret-animation', 'auto')
  })
})
