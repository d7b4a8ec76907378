import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, mkdirSync, readdirSync, readlinkSync } from 'node:fs'
import { rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { appWithDatabase, Cli } from './support/cli.ts'
import { bytesOf, commitAll, expect, gate, say, test as base, writeFiles } from './support/test.ts'

const test = base.extend<{ cli: Cli; shop: ReturnType<typeof appWithDatabase> }>({
  cli: ({ belay }, use) => use(new Cli(belay)),
  async shop({ belay }, use) {
    belay.write({ '.env': 'DATABASE_URL=sqlite:dev.db\n', 'a.txt': 'one\n' })
    const app = appWithDatabase(belay.path('dev.db'))
    await app.sql("CREATE TABLE orders AS SELECT 'first' AS item")
    await use(app)
    app.close()
  },
})

const SAVE = ['checkpoint', 'save']
const LIST = ['checkpoint', 'list']
const DIFF = ['checkpoint', 'diff']
const RESTORE = ['checkpoint', 'restore']
const ODD_NAME = 'odd\x1b[31m\n\u2028name'

test('with the app closed, a restore gives back the bytes, and its undo too', async ({
  belay,
  cli,
}) => {
  const blob = Uint8Array.of(0, 255, 13, 10)
  belay.write({ 'src/a b.txt': 'one\r\ntwo\r\n', 'blob.bin': blob, 'run.sh': 'true\n' })
  chmodSync(belay.path('run.sh'), 0o755)
  symlinkSync('run.sh', belay.path('link'))
  commitAll(belay.project)
  const before = bytesOf(belay.project)
  const { id } = await cli.json([...SAVE, '--name', 'Before', '-C', 'shop'], { cwd: belay.home })

  const long = 'a line with \u2028 and é\n'.repeat(60_000)
  belay.write({ 'src/a b.txt': 'one\r\n2\r\n', 'blob.bin': blob.slice(0, 2), [ODD_NAME]: long })
  for (const name of ['run.sh', 'link']) rmSync(belay.path(name))
  const after = bytesOf(belay.project)

  const inSubfolder = { cwd: belay.path('src') }
  const [diff, patch, unasked] = await Promise.all([
    cli.json([...DIFF, 'Before'], inSubfolder),
    cli.run([...DIFF, id.slice(0, 5)]),
    cli.run([...RESTORE, id]),
  ])
  expect(diff).toMatchObject({ folder: belay.project, from: id, to: null })
  expect(diff.files.map((file: any) => [file.path, file.change, file.added])).toEqual([
    ['blob.bin', 'modified', null],
    ['link', 'deleted', 0],
    [ODD_NAME, 'created', 60_000],
    ['run.sh', 'deleted', 0],
    ['src/a b.txt', 'modified', 1],
  ])
  expect(diff.files[2].hunks.endsWith(`\n${long.replaceAll('a line', '+a line').trim()}`)).toBe(
    true,
  )
  expect(patch.stdout.includes('\x1b')).toBe(false)
  const copy = join(belay.root, 'copy')
  writeFiles(copy, { 'src/a b.txt': 'one\r\ntwo\r\n' })
  const apply = ['apply', '--include=src/*', '--include=odd*', '--whitespace=nowarn']
  execFileSync('git', apply, { cwd: copy, env: cli.env, input: patch.stdout })
  expect(bytesOf(copy)).toEqual({
    'src/a b.txt': after['src/a b.txt'],
    [ODD_NAME]: after[ODD_NAME],
  })

  expect(unasked).toMatchObject({ status: 1, stderr: expect.stringMatching(/5 files.*--yes\.\n$/) })
  expect(unasked.stdout).toContain(String.raw`delete      "odd\033[31m\n\342\200\250name"`)
  expect(bytesOf(belay.project)).toEqual(after)

  const { undo } = await cli.json([...RESTORE, id, '--yes'], inSubfolder)
  expect(bytesOf(belay.project)).toEqual(before)
  expect(statSync(belay.path('run.sh')).mode & 0o777).toBe(0o755)
  expect(readlinkSync(belay.path('link'))).toBe('run.sh')
  await cli.json([...RESTORE, undo, '--yes'])
  expect(bytesOf(belay.project)).toEqual(after)

  const nested = await cli.run([...SAVE, '--json'], inSubfolder)
  expect(JSON.parse(nested.stdout).folder).toBe(belay.path('src'))
  expect(nested.stderr).toContain('is now a project of its own')
  expect(readdirSync(join(belay.data, 'run'))).toEqual(['lock'])
})

test('several commands at once all work, under a data folder too deep for a socket', async ({
  belay,
  cli,
}) => {
  belay.write({ 'a.txt': 'one\n' })
  const env = { BELAY_HOME: join(belay.root, 'deep'.repeat(30)), TMPDIR: join(belay.home, 'tmp') }
  const names = ['a', 'b', 'c', 'd', 'e']
  const saved = await Promise.all(names.map((name) => cli.json([...SAVE, '--name', name], { env })))
  const { checkpoints } = await cli.json(LIST, { env })
  expect(checkpoints.toSorted((x: any, y: any) => x.name.localeCompare(y.name))).toEqual(
    names.map((name, index) => ({
      ...{ id: saved[index].id, name, kind: 'manual', description: 'Saved by you' },
      ...{ createdAt: expect.stringMatching(/^\d{4}-.*Z$/), hasDatabase: false },
    })),
  )
  expect(readdirSync(env.TMPDIR)).toEqual([])
})

test('a mistake gets one line, and changes nothing', async ({ belay, cli }) => {
  const [command, folder, home, project, window, version] = await Promise.all([
    cli.failure(['chekpoint', 'save'], 2),
    cli.failure([...LIST, '-C', 'missing', '--json']),
    cli.failure([...SAVE, '-C', belay.home]),
    cli.failure([...RESTORE, 'abcd', '--yes']),
    cli.failure(['.']),
    cli.run(['--version']),
  ])
  expect(command).toContain('"chekpoint" is not a command')
  expect(folder).toContain('there is no such folder')
  expect(home).toContain('is your home folder')
  expect(project).toContain('not in a Belay project')
  expect(window).toContain('needs a display')
  expect(version).toEqual({ status: 0, stdout: expect.stringMatching(/^[\d.]+\n$/), stderr: '' })
  expect(await cli.json(LIST)).toEqual({ folder: null, checkpoints: [] })
})

test('on a terminal a restore asks, and asks again if files changed meanwhile', async ({
  belay,
  cli,
}) => {
  belay.write({ 'a.txt': 'one\n' })
  const { id } = await cli.json(SAVE)
  belay.write({ 'a.txt': 'two\n' })
  const [declined, interrupted, agreed] = [1, 2, 3].map(() => cli.inTerminal([...RESTORE, id]))
  for (const [terminal, keys, status] of [
    [declined!, '\r', 1],
    [interrupted!, '\x03', 130],
  ] as const) {
    expect(await terminal.shows('[y/N]')).toMatch(/put back +a\.txt/)
    terminal.type(keys)
    expect(await terminal.status).toBe(status)
  }
  expect(belay.read('a.txt')).toBe('two\n')

  await agreed!.shows('[y/N]')
  belay.write({ 'late.txt': 'late\n' })
  agreed!.type('y\r')
  expect(await agreed!.shows('[y/N]')).toMatch(/no longer holds.*delete +late\.txt/s)
  expect(belay.read('a.txt')).toBe('two\n')
  agreed!.type('y\r')
  expect(await agreed!.status).toBe(0)
  expect(bytesOf(belay.project)).toEqual({ 'a.txt': 'one\n' })
})

test('the database goes back with the files, and Ctrl+C never parts them', async ({
  belay,
  cli,
  shop,
}) => {
  const { id } = await cli.json(SAVE)
  belay.write({ 'a.txt': 'two\n' })
  await shop.sql("INSERT INTO orders VALUES ('second')")

  await shop.sql('BEGIN EXCLUSIVE')
  const early = cli.inTerminal([...RESTORE, id, '--yes'])
  await early.shows('Comparing: the database')
  early.type('\x03')
  await early.shows('Nothing was restored. Cancelled.')
  expect(await early.status).toBe(130)
  expect(belay.read('a.txt')).toBe('two\n')
  await shop.sql('COMMIT')

  // This lock lets the database be saved, but not loaded.
  await shop.sql('BEGIN IMMEDIATE')
  const late = cli.inTerminal([...RESTORE, id, '--yes'])
  await expect.poll(() => belay.read('a.txt'), { intervals: [25] }).toBe('one\n')
  late.type('\x03')
  await late.shows('Cancelling')
  await shop.sql('ROLLBACK')
  const [, undo] = /restore (\w+)/.exec(await late.shows('To take this back'))!
  expect(await late.status).toBe(0)
  expect(await shop.sql('SELECT item FROM orders')).toEqual(['first'])

  const partial = await cli.run([...RESTORE, undo!, '--yes', '--files-only'])
  expect(partial).toMatchObject({ status: 0, stderr: expect.stringContaining('stays as it is') })
  expect([belay.read('a.txt'), await shop.sql('SELECT item FROM orders')]).toEqual([
    'two\n',
    ['first'],
  ])

  belay.write({ 'dev.db': 'This is not a database. '.repeat(50) })
  expect(await cli.failure([...RESTORE, id, '--yes'])).toMatch(/damaged.*--files-only/)
  expect(belay.read('a.txt')).toBe('two\n')
  const saved = await cli.run([...SAVE, '--json'])
  expect(saved).toMatchObject({ status: 0, stderr: expect.stringContaining('not a database') })
  expect(JSON.parse(saved.stdout).problems).toEqual([expect.stringContaining('dev.db')])
})

test('a killed owner is not asked twice, and the next command finishes its restore', async ({
  belay,
  cli,
  shop,
}) => {
  const { id } = await cli.json(SAVE)
  belay.write({ 'a.txt': 'two\n' })
  await shop.sql("INSERT INTO orders VALUES ('second')")
  await shop.sql('BEGIN IMMEDIATE')
  const restoring = cli.failure([...RESTORE, id, '--yes'])
  await expect.poll(() => belay.read('a.txt'), { intervals: [25] }).toBe('one\n')
  process.kill((await cli.owner())!.pid, 'SIGKILL')
  expect(await restoring).toContain('Belay stopped before it answered')
  expect(existsSync(join(belay.data, 'run', 'socket'))).toBe(true)
  await shop.sql('ROLLBACK')

  const { status, stdout, stderr } = await cli.run([...LIST, '--json'])
  expect([status, stderr]).toEqual([
    0,
    expect.stringMatching(/^belay: Belay closed during a restore/),
  ])
  const { checkpoints } = JSON.parse(stdout)
  const restores = checkpoints.filter((one: any) => /^Before the restore/.test(one.description))
  expect(restores).toHaveLength(1)
  await cli.json([...RESTORE, restores[0].id, '--yes'])
  expect(belay.read('a.txt')).toBe('two\n')
  expect(await shop.sql('SELECT item FROM orders')).toEqual(['first', 'second'])
})

test('with the app open, commands go through it and the window shows the result', async ({
  belay,
  cli,
  model,
}) => {
  const answer = gate()
  model.on('Think it over', () => answer.opened.then(() => say('Done.')))
  const page = await belay.open({ 'a.txt': 'one\n' })
  await belay.send('Think it over')
  await page.getByRole('button', { name: 'Version history' }).click()
  const { id } = await cli.json([...SAVE, '--name', 'From the terminal'])
  await expect(page.getByRole('button', { name: /^From the terminal/ })).toBeVisible()

  expect(await cli.json(['doctor'])).toMatchObject({ windowOpen: true, folder: belay.project })

  belay.write({ 'a.txt': 'two\n' })
  expect(await cli.failure([...RESTORE, id, '--yes'])).toMatch(/Think it over.*--stop-threads/)
  expect(belay.read('a.txt')).toBe('two\n')
  await cli.json([...RESTORE, id, '--yes', '--stop-threads'])
  expect(belay.read('a.txt')).toBe('one\n')
  expect((await belay.call('workspace.load')).threads).toMatchObject([{ status: 'idle' }])
  await expect(page.getByRole('button', { name: /^Before the restore to/ })).toBeVisible()

  // A command that starts as the window quits finds one owner or the other.
  const [, { checkpoints }] = await Promise.all([belay.quit(), cli.json(LIST)])
  expect(checkpoints.map((one: any) => one.id)).toContain(id)
})

test('a window waits for a command at work, and takes over from one that is only asking', async ({
  belay,
  cli,
}) => {
  belay.write({ 'a.txt': 'one\n' })
  const { id } = await cli.json(SAVE)
  belay.write({ 'a.txt': 'two\n' })
  const other = join(belay.home, 'doctor')
  mkdirSync(other)
  const git = cli.holdGit()
  const restoring = cli.inTerminal([...RESTORE, id])
  await git.reached()

  const window = cli.start(['./doctor'], { cwd: belay.home, env: belay.env })
  try {
    await expect.poll(() => window.output.stderr).toContain('Waiting for a belay command')
    expect((await cli.owner())?.kind).toBe('one-shot')
    await git.release()
    expect(git.environment()).not.toContain('ELECTRON')
    await restoring.shows('[y/N]')
    await expect.poll(async () => (await cli.owner())?.kind).toBe('window')
    restoring.type('y\r')
    await restoring.shows('[y/N]')
    restoring.type('y\r')
    expect(await restoring.status).toBe(0)
    expect(belay.read('a.txt')).toBe('one\n')
    await expect.poll(async () => (await cli.json(LIST, { cwd: other })).folder).toBe(other)
  } finally {
    window.child.kill()
    await window.ended
  }
})

test('doctor says what it finds, also when the database is damaged', async ({ belay, cli }) => {
  const version = expect.stringMatching(/^\d+\.\d+/)
  const programs = {
    agents: expect.arrayContaining([
      {
        ...{ id: 'claude', name: 'Claude Code', version, problem: null },
        path: join(belay.home, 'bin', 'claude'),
      },
    ]),
    git: { name: 'git', path: '/usr/bin/git', version, problem: null },
    databaseTools: expect.arrayContaining([expect.objectContaining({ name: 'pg_dump', version })]),
  }
  expect(await cli.json(['doctor'])).toMatchObject({
    ...programs,
    windowOpen: false,
    dataFolder: { path: belay.data, freeBytes: expect.any(Number), problem: null },
  })

  const damaged = 'This is not a database. '.repeat(50)
  writeFileSync(join(belay.data, 'belay.db'), damaged)
  const [report, list] = await Promise.all([cli.run(['doctor', '--json']), cli.failure(LIST)])
  expect(list).toContain("belay.db can't be opened")
  expect(report).toMatchObject({ status: 1, stderr: list })
  expect(JSON.parse(report.stdout)).toMatchObject({
    ...programs,
    dataFolder: { problem: expect.stringContaining('not a database') },
  })
  expect(bytesOf(belay.data)['belay.db']).toBe(damaged)
})
