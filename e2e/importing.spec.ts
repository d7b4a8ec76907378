import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ClaudeLog, CodexLog } from '../src/main/importers/testing/logs.ts'
import { PIXEL } from '../src/main/testing/pixel.ts'
import type { Belay } from './support/belay.ts'
import { Cli } from './support/cli.ts'
import { expect, test } from './support/test.ts'

/** As the system does it, so that the files have paths. */
async function drop({ page }: Belay, files: string[], on = page.getByRole('main')) {
  const { x, y, width, height } = (await on.boundingBox())!
  const input = await page.context().newCDPSession(page)
  const data = { items: [], files, dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await input.send('Input.dispatchDragEvent', { type, x: x + width / 2, y: y + height / 2, data })
  }
}

test('lists, opens and follows past sessions, and imports what is dropped', async ({ belay }) => {
  const log = new ClaudeLog({ cwd: '/nowhere/blog', at: Date.now() - 60_000 }).user('Tidy the feed')
  log.call('w', 'Write', { file_path: '/nowhere/blog/feed.xml', content: '<feed/>\n' })
  const point = log.result('w', 'File created successfully').say('Tidied.').last
  log.user('Delete it all').say('A regretted answer.').last = point
  log.user('Keep it').say('Kept.').records.push({ type: 'from-the-future' })
  const path = log.write(join(belay.home, `.claude/projects/blog/${log.id}.jsonl`))
  const other = new CodexLog().meta().prompt('Count the posts').say('Twelve.')
  other.write(join(belay.home, '.codex/sessions/2025/03/03', other.name))

  const page = await belay.launch({ folder: null })
  await page.getByRole('button', { name: 'Open a past session' }).click()
  const sessions = page.getByRole('list', { name: 'Sessions' })
  await expect(sessions.getByRole('button')).toHaveText([
    /^blog/,
    /^Tidy/,
    /^shop/,
    /^Count.*Codex/,
  ])
  await page.getByLabel('Filter sessions').fill('feed')
  for (const key of ['ArrowDown', 'ArrowDown']) await page.keyboard.press(key)
  await expect(sessions.getByRole('button', { name: /Tidy/ })).toBeFocused()
  await page.keyboard.press('Enter')

  const conversation = page.getByRole('log', { name: 'Conversation' })
  const bar = page.getByRole('region', { name: 'Import' })
  await expect(bar).toContainText('no checkpoints from before the import')
  // Its folder was never on this machine, which is no cause for alarm.
  await expect(page.getByRole('button', { name: 'Locate…' })).toBeVisible()
  await expect(page.getByRole('button', { name: 'Folder is gone' })).toHaveCount(0)
  await expect(bar).toContainText('1 line of the log was skipped.Following live')
  await expect(page.getByRole('button', { name: /What this session changed/ })).toContainText(
    '1 file',
  )
  await expect(conversation.getByText('Kept.')).toBeVisible()
  await expect(conversation.getByText('A regretted answer.')).toBeHidden()
  await conversation.getByRole('button', { name: /^Rewound/ }).click()
  await expect(conversation.getByText('A regretted answer.')).toBeVisible()
  await expect(conversation.getByText('No checkpoint was saved')).toBeHidden()
  log.user('And the index').run('ls', 'index.html\n').append(path)
  await conversation.getByRole('button', { name: /Ran\s*ls/ }).click()
  await expect(page.getByText('index.html')).toBeVisible()
  await expect(page.getByRole('alert')).toHaveCount(0)

  belay.write({ 'dot.png': Buffer.from(PIXEL, 'base64'), 'notes.txt': 'Hello' })
  await drop(belay, [belay.path('dot.png')], belay.messageBox)
  await expect(page.getByRole('button', { name: /^Remove/ })).toBeVisible()
  const loose = new ClaudeLog({ cwd: belay.project }).user('Dropped on the box').say('Caught.')
  await drop(belay, [loose.write(join(belay.root, 'loose.jsonl'))], belay.messageBox)
  await expect(conversation.getByText('Caught.')).toBeVisible()
  writeFileSync(join(belay.home, '.codex/history.jsonl'), '{"text":"Count the posts"}\n')
  await drop(belay, [join(belay.home, '.codex')], page.getByRole('navigation'))
  // The toast first, since it may be gone by the time the thread is drawn.
  await expect(page.getByText('part of no session: history.jsonl.').first()).toBeVisible()
  await expect(conversation.getByText('Twelve.')).toBeVisible()

  const blank = new ClaudeLog({ at: Date.now() - 60_000 }).say(' ')
  const blankPath = blank.write(join(belay.root, 'blank.jsonl'))
  await drop(belay, [blankPath])
  await expect(page.getByText('No messages from the log yet')).toBeVisible()
  blank.user('The first words').append(blankPath)
  await expect(conversation.getByText('The first words')).toBeVisible()

  // What waits for a long import's end comes when it ends.
  const long = new ClaudeLog()
  for (let turn = 0; turn < 1500; turn++) long.user(`Turn ${turn}`).run('ls', 'x'.repeat(4000))
  long.call('w', 'Write', { file_path: `${long.cwd}/last.txt`, content: 'Last\n' })
  long.result('w', 'File created').write(join(belay.home, `.claude/projects/a/${long.id}.jsonl`))
  await page.getByRole('button', { name: 'Past sessions' }).click()
  await sessions.getByRole('button', { name: /^Turn 0/ }).click()
  await expect(page.getByRole('button', { name: /What this session changed/ })).toContainText(
    '1 file',
  )
  await expect(page.getByRole('toolbar', { name: 'Timeline' })).toBeVisible()
  await drop(belay, [belay.path('notes.txt')])
  await expect(page.getByText('is not a Claude Code or Codex transcript').first()).toBeVisible()
})

test('belay import prints the counts, and a killed import loses and doubles nothing', async ({
  belay,
}) => {
  const cli = new Cli(belay)
  const log = new ClaudeLog({ cwd: belay.project })
  for (let turn = 0; turn < 1500; turn++)
    log.user(`Turn ${turn}`).run('ls', 'x'.repeat(4000)).say('Ok')
  mkdirSync(belay.path('logs'))
  const path = log.write(belay.path('logs/long.jsonl'))
  belay.write({ 'notes.txt': 'Hello' })

  await belay.launch({ folder: null })
  const { threadId } = await belay.call('imports.open', { path })
  await belay.kill()
  const thread = { id: threadId, title: 'Turn 0', folder: belay.project, actions: 1500 }
  expect(await cli.json(['import', 'logs'])).toEqual({
    threads: [{ ...thread, outputTokens: 30_000, skippedLines: 0, unknownRecords: 0 }],
    skippedFiles: [],
  })
  expect(await cli.failure(['import', 'notes.txt'])).toContain(
    'not a Claude Code or Codex transcript',
  )

  await belay.launch({ folder: null })
  expect((await belay.call('items.page', { threadId, limit: 0 })).total).toBe(6000)
  expect(await belay.call('items.find', { threadId, query: 'xxxx'.repeat(250) })).toHaveLength(1500)
  expect((await belay.call('workspace.load')).threads).toMatchObject([
    { tokens: { output: 30_000 } },
  ])
})
