import { execFileSync } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { PIXEL } from '../src/main/testing/pixel.ts'
import { clipboardOf, conversationOf, inspectorOf, recordEditor } from './support/conversation.ts'
import { expect, test, tool } from './support/test.ts'

test("shows each action's input and outcome", async ({ belay, model }) => {
  const proceed = join(belay.root, 'proceed')
  execFileSync('mkfifo', [proceed])
  const csv = belay.path('src/csv.ts')
  const options = ['Commas', 'Tabs'].map((label) => ({ label, description: `Use ${label}` }))
  model.on(
    'Work',
    tool('Read', { file_path: csv, offset: 2, limit: 2 }),
    tool('Edit', { file_path: csv, old_string: "join(',')", new_string: "join('<i>')" }),
    tool('Write', { file_path: belay.path('new.md'), content: '<script>new</script>\n' }),
    tool('Read', { file_path: belay.path('gone.ts') }),
    tool('Read', { file_path: belay.path('dot.png') }),
    tool('AskUserQuestion', {
      questions: [{ question: 'Which separator?', header: 'Format', multiSelect: false, options }],
    }),
    tool('Bash', { command: 'sh build.sh' }),
  )
  const page = await belay.open({
    'src/csv.ts': "// Rows\nconst rows = []\nexport const csv = rows.join(',')\n",
    'dot.png': Buffer.from(PIXEL, 'base64'),
    'build.sh': `printf '10%%\\r99%%\\n\\033[31mbroken\\033[0m\\033[2K\\n'; cat '${proceed}'; exit 3`,
  })
  const list = conversationOf(page)
  const inspector = inspectorOf(page)
  const heading = inspector.getByRole('heading', { level: 2 })
  await expect(inspector).toContainText('No action selected')
  await belay.choose({ mode: 'accept-edits' })
  await belay.send('Work')
  await page.getByRole('radio', { name: /Tabs/ }).check()
  await page.getByRole('button', { name: 'Submit' }).click()

  await test.step('a waiting command is told once, by its card', async () => {
    const allow = page.getByRole('button', { name: 'Allow for session' })
    await expect(allow).toBeVisible()
    await expect(list.getByRole('button', { name: /^Ran/ })).toHaveCount(0)
    await allow.click()
  })

  await test.step('output is live and in colour', async () => {
    await list.getByRole('button', { name: 'Ran sh build.sh running' }).click()
    const output = inspector.getByRole('log', { name: 'Output' })
    await expect(output).toHaveText('99%\nbroken\n')
    await expect(output.getByText('broken')).toHaveAttribute('style', /--del/)
    await expect(inspector).toContainText('~/shop')
    await writeFile(proceed, 'the end\n')
    await expect(output).toContainText('the end')
    await expect(inspector.getByText('exit code 3', { exact: true })).toBeVisible()
    await expect(inspector).toContainText(/\d\d:\d\d · .+ · turn \d+ s · Bash/)
  })

  await test.step('up and down move between actions', async () => {
    await page.keyboard.press('ArrowUp')
    await expect(heading).toHaveText('Asked you Which separator?')
    await expect(inspector).toContainText('Your answer: Tabs')
    await expect(list.getByRole('button', { name: /^Asked you/ })).toBeFocused()
    await page.keyboard.press('ArrowUp')
    await expect(inspector.getByRole('img', { name: 'dot.png' })).toHaveJSProperty(
      'naturalWidth',
      1,
    )
    await inspector.getByRole('button', { name: 'Raw call and result' }).press('ArrowUp')
    await expect(inspector.locator('header')).toContainText(/gone\.ts.*error.*does not exist/s)
    for (const key of ['ArrowUp', 'ArrowUp', 'ArrowUp', 'ArrowUp', 'ArrowDown'])
      await page.keyboard.press(key)
    await expect(heading).toHaveText('Edited src/csv.ts')
  })

  await test.step('an edit is a diff, with its changed words marked', async () => {
    const diff = inspector.getByRole('figure', { name: 'Changes to src/csv.ts' }).first()
    await expect(diff).toContainText('against the file as it was before this action')
    const [removed, added] = [diff.getByRole('deletion'), diff.getByRole('insertion')]
    await expect(added).toHaveText("export const csv = rows.join('<i>')")
    await expect(added.locator('mark')).toHaveText(['<i>'])
    await expect(added.getByText('export')).toHaveAttribute('style', /color/)
    await expect(inspector.getByRole('region', { name: 'Tool result' })).toContainText('updated')
    await diff.getByRole('button', { name: 'Side by side' }).click()
    const [left, right] = [await removed.boundingBox(), await added.boundingBox()]
    expect(right!.y).toBe(left!.y)
    expect(right!.x).toBeGreaterThan(left!.x + left!.width)
  })

  await test.step('the raw call is copied, and the file opened', async () => {
    await inspector.getByRole('button', { name: 'Raw call and result' }).click()
    await inspector.getByRole('button', { name: 'Copy raw call' }).click()
    await expect.poll(() => clipboardOf(belay)).toContain(`"new_string": "join('<i>')"`)
    const opened = await recordEditor(belay)
    await inspector.getByRole('button', { name: 'Open', exact: true }).click()
    await expect.poll(opened).toContain(csv)
  })

  await test.step('a read is numbered from its start, and a new file shows its content', async () => {
    await list.getByRole('button', { name: 'Read src/csv.ts' }).click()
    await expect(inspector.getByRole('group', { name: 'What was read' })).toHaveText(
      /^2const rows = \[\]3export/,
    )
    await list.getByRole('button', { name: /^Wrote new\.md/ }).click()
    await expect(inspector.getByRole('insertion')).toHaveText('<script>new</script>')
    await expect(inspector).toContainText('a new file')
  })

  await test.step('the whole turn is reverted from its closing line', async () => {
    await list.getByRole('button', { name: 'Revert turn' }).click()
    await expect(list.getByText(/2 files changed · reverted$/)).toBeVisible()
    expect(belay.read('src/csv.ts')).toContain("join(',')")
  })

  await test.step('a grant is listed and revoked', async () => {
    await page.getByRole('tab', { name: 'Context' }).click()
    const grants = inspector.getByRole('region', { name: 'Allowed for this session' })
    await expect(grants.getByRole('listitem')).toContainText('sh build.sh')
    await grants.getByRole('button', { name: 'Revoke' }).click()
    await expect(grants.getByRole('listitem')).toHaveCount(0)
  })
})
