// A stretch of ordinary work, pictured in both themes. SCREENSHOTS names the folder for the
// pictures, from which those in docs/images are taken.
import { join } from 'node:path'
import { expect, gate, say, test, think, tool } from './support/test.ts'

const FILES = {
  'package.json': '{ "name": "shop", "type": "module", "scripts": { "test": "node --test" } }\n',
  'README.md': '# Shop\n',
  'src/export/csv.ts': `import type { Row } from './row'

export function toCsv(rows: Row[]) {
  return rows
    .map((row) => row.join(','))
    .join('\\n')
}
`,
}

const QUOTED = `function quote(field: string) {
  if (!/[",\\n]/.test(field)) return field
  return \`"\${field.replaceAll('"', '""')}"\`
}

export function toCsv(rows: Row[]) {
  return rows
    .map((row) => row.map(quote).join(','))`

const TEST = `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { toCsv } from '../src/export/csv.ts'

test('quotes a field that holds a comma', () => {
  assert.equal(toCsv([['Oslo, Norway', '3']]), '"Oslo, Norway",3')
})
`

test('a working day, in both themes', async ({ belay, model }, info) => {
  const bash = (command: string) => tool('Bash', { command })
  const task = (subject: string) => tool('TaskCreate', { subject, description: subject })
  const mark = (taskId: string, status: string) => tool('TaskUpdate', { taskId, status })
  const csv = belay.path('src/export/csv.ts')
  model.on('Why is checkout slow', say('The cart is priced once for each line.'))
  model.on('Paginate the orders page', () => gate().opened.then(() => say('')))
  model.on(
    'Quoted commas break',
    [think('A field with a comma needs quotes.'), tool('Read', { file_path: csv })],
    bash('grep -rn toCsv src'),
    [
      say(
        "Fields are joined without quoting, so `Oslo, Norway` becomes two columns. I'll quote any field that holds a comma, a quote or a line break.",
      ),
      tool('Edit', {
        file_path: csv,
        old_string: FILES['src/export/csv.ts'].split('\n').slice(2, 5).join('\n'),
        new_string: QUOTED,
      }),
    ],
    tool('Write', { file_path: belay.path('test/export.test.ts'), content: TEST }),
    bash('ls test/fixtures'),
    ...['Quote fields', 'Add a test', 'Run the tests'].map(task),
    ...[mark('1', 'completed'), mark('2', 'completed'), mark('3', 'in_progress')],
    bash('npm test -- export'),
  )

  const page = await belay.open(FILES)
  const newThread = async () => {
    await page.keyboard.press('ControlOrMeta+n')
    await expect.poll(async () => (await belay.thread())?.empty).toBe(true)
  }
  const picture = async (name: string) => {
    for (const theme of ['dark', 'light'] as const) {
      await belay.setTheme(theme)
      const path = join(process.env.SCREENSHOTS ?? info.outputDir, `${name}-${theme}.png`)
      await page.screenshot({ path, animations: 'disabled' })
    }
  }
  await belay.turn('Why is checkout slow?')
  await newThread()
  await belay.send('Paginate the orders page')
  await newThread()
  await belay.choose({ mode: 'accept-edits' })
  await belay.send('Quoted commas break the CSV export. Fix it and add a test.')
  await expect(page.locator('[data-request-id]')).toContainText('npm test …')
  await belay.call('threads.rename', {
    threadId: (await belay.thread()).id,
    title: 'Fix the CSV export',
  })

  await page.getByRole('button', { name: /^Edited src\/export\/csv.ts/ }).click()
  const inspector = page.getByRole('complementary', { name: 'Inspector' })
  await expect(inspector).toContainText('against the file as it was before this action')
  await expect(inspector.locator('[style*=color]', { hasText: 'function' }).first()).toBeVisible()
  await page.getByText('Quoted commas break').hover()
  await picture('thread')

  await page.getByRole('button', { name: 'Stop', exact: true }).click()
  await belay.idle()
  belay.write({ 'README.md': '# Shop\n\nExports orders as CSV.\n' })
  await page.getByText('Quoted commas break').hover()
  await page.getByRole('button', { name: 'Restore files to before this message' }).click()
  await expect(page.getByRole('dialog')).toContainText('Paginate the orders page')
  await expect(page.getByRole('dialog')).toContainText('changed outside this thread')
  await expect(page.getByRole('dialog')).toContainText('+0 −7')
  await picture('restore')

  await page.getByRole('button', { name: 'Cancel' }).click()
  await page.getByRole('button', { name: /What this session changed/ }).click()
  await inspector.getByRole('tab', { name: 'Changes' }).click()
  await inspector.getByText('Uncommitted').click()
  await inspector.getByText('csv.ts').click()
  await expect(inspector).toContainText('function quote')
  await picture('changes')
})
