import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { actInMain } from './support/main-process.ts'
import { checkContents, Package, run } from './support/package.ts'
import { expect, test, writeFiles } from './support/test.ts'

test('a newcomer takes the whole tour in the packaged app, with no key, no git and no node', async ({
  belay,
  model,
}, info) => {
  test.slow()
  const app = await test.step('package', () => Package.make(join(belay.root, 'my apps')))
  await test.step('it holds what runs, and nothing else', () => checkContents(app))

  // A login shell would put the system's folders back on PATH.
  const bare = {
    ANTHROPIC_API_KEY: '',
    ANTHROPIC_BASE_URL: '',
    PATH: join(belay.root, 'none'),
    SHELL: '/bin/sh',
  }
  writeFiles(belay.home, { '.profile': `PATH='${bare.PATH}'\n` })
  await app.allowInspector()
  const page = await belay.launch({ folder: null, env: bare, packaged: app.launcher })
  const sample = (file: string) => join(belay.data, 'tour', 'corner-shop', file)
  const read = (file: string) => readFileSync(sample(file), 'utf8')
  const guide = page.getByRole('region', { name: 'Tour' })
  const ticked = (count: number) =>
    expect(guide.getByRole('listitem', { name: /: done$/ })).toHaveCount(count)
  const press = (name: string | RegExp) => page.getByRole('button', { name, exact: true }).click()
  const picture = async (name: string) => {
    if (!process.env.PICTURES) return
    for (const theme of ['dark', 'light'] as const) {
      await belay.setTheme(theme)
      await page.screenshot({
        path: info.outputPath(`${name}-${theme}.png`),
        animations: 'disabled',
      })
    }
  }

  await expect(page.getByRole('main').getByRole('button', { name: 'Open a folder' })).toBeVisible()
  const programs = await belay.call('doctor.programs')
  expect(programs.git.path).toBeNull()
  expect(programs.agents).toContainEqual(expect.objectContaining({ id: 'claude', absent: true }))
  await picture('0-welcome')
  await press('Take the tour')
  await expect(guide).toContainText('The model is scripted')
  await expect(guide).toContainText('Read the plan below')
  const [source, rules] = [read('src/csv.js'), read('AGENTS.md')]
  await ticked(0)
  await picture('1-plan')
  await press('Approve, accept edits')
  await ticked(1)

  await page.getByRole('radio', { name: /Only where needed/ }).click()
  await picture('2-question')
  await press('Submit')
  await expect(guide).toContainText('A command asks first')
  await ticked(2)
  expect(read('src/csv.js')).toContain('function quote(')
  await picture('3-command')
  await press('Allow')

  await expect(guide).toContainText('AGENTS.md steers later agents')
  await expect(page.getByRole('main')).toContainText('The tests pass.')
  await ticked(3)
  await picture('4-rules')
  await press('Allow')

  await press('Show the diff')
  await expect(page.getByRole('tabpanel')).toContainText('function quote(field)')
  await ticked(4)
  await picture('5-diff')
  await press('Show the change')
  await expect(page.getByRole('dialog')).toContainText('Build CSV only with')
  await picture('6-flagged')
  await press('Seen, keep it')
  await ticked(5)

  await press('Restore…')
  await expect(page.getByRole('dialog')).toContainText('quoting.test.js')
  await picture('7-restore')
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Restore/ })
    .click()
  await ticked(6)
  expect([read('src/csv.js'), read('AGENTS.md')]).toEqual([source, rules])
  expect(existsSync(sample('test/quoting.test.js'))).toBe(false)
  const link = join(belay.root, 'belay')
  symlinkSync(app.launcher, link)
  const listed = await run(link, ['checkpoint', 'list', '--json'], {
    cwd: sample('src'),
    env: { ...belay.env, ...bare },
  })
  expect(JSON.parse(listed.stdout).checkpoints).toContainEqual(
    expect.objectContaining({ kind: 'safety' }),
  )
  await picture('8-end')
  if (process.env.PICTURES) {
    await belay.resize(960, 640)
    await picture('9-small')
  }

  await actInMain(
    belay.app.evaluate(({ dialog }, folder) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] })
    }, belay.project),
  )
  await guide.getByRole('button', { name: 'Open a folder' }).click()
  await expect(guide).toBeHidden()
  await expect(belay.messageBox).toBeVisible()
  expect(model.requests).toEqual([])
})
