import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createInterface } from 'node:readline'
import type { Page } from '@playwright/test'
import { PASSWORD, programPath, startPostgres } from '../src/main/databases/testing/servers.ts'
import { lookInMain } from './support/main-process.ts'
import { expect, test, tool } from './support/test.ts'

async function openRestore(page: Page) {
  await page.getByRole('button', { name: 'Restore files to before this message' }).press('Enter')
  return page.getByRole('dialog')
}

test('PostgreSQL goes back with the files, and forward again', async ({ belay, model }) => {
  const server = await startPostgres()
  try {
    const db = await server.createDatabase('shop')
    await db.sql('CREATE TABLE orders (n int); INSERT INTO orders VALUES (1)')
    // PostgreSQL words this check afresh when it is loaded, which must not pass for later work.
    await db.sql("CREATE TABLE kinds (kind varchar(9) CHECK (kind IN ('a', 'b')))")
    const state = () => db.sql("SELECT count(*), to_regclass('refunds') IS NOT NULL FROM orders")
    const page = await belay.open({ '.env': `export DATABASE_URL="${db.url}" # local\r\n` })
    await belay.choose({ mode: 'full' })
    const migration = 'CREATE TABLE refunds (n int); INSERT INTO orders VALUES (2);\n'
    model.on(
      'Migrate',
      tool('Write', { file_path: belay.path('002.sql'), content: migration }),
      tool('Bash', {
        command: `${programPath('psql')} -h ${server.socket} -p ${server.port} -U ${db.user} -f 002.sql shop`,
      }),
    )
    await belay.turn('Migrate')
    expect(await state()).toBe('2\tt')

    const dialog = await openRestore(page)
    await expect(dialog.getByRole('checkbox', { name: /^Database shop/ })).toBeChecked()
    await dialog.getByRole('button', { name: 'Restore 1 file and the database' }).click()
    await expect(dialog).toBeHidden()
    expect([await state(), existsSync(belay.path('002.sql'))]).toEqual(['1\tf', false])

    await page.getByRole('button', { name: 'Undo', exact: true }).click()
    await expect(page.getByRole('main')).toContainText('the database too')
    expect([await state(), belay.read('002.sql')]).toEqual(['2\tt', migration])

    await server.admin(`ALTER USER ${db.user} NOLOGIN`)
    await belay.turn('Carry on')
    await expect(page.getByRole('main')).toContainText('The database is not in this checkpoint')
    expect(belay.log + (await page.getByRole('main').textContent())).not.toContain(PASSWORD)
  } finally {
    await server.stop()
  }
})

/** A running app: it holds its database open, and answers each line of SQL. */
const APP = `
const db = new (require('better-sqlite3'))(process.argv[1])
require('node:readline').createInterface({ input: process.stdin }).on('line', (sql) => {
  console.log(sql.startsWith('SELECT') ? db.prepare(sql).pluck().all().join() : (db.exec(sql), 'ok'))
})`

test('a SQLite database that the app holds open sees its old rows again', async ({ belay }) => {
  const page = await belay.open({
    '.env': 'DATABASE_URL="file:./dev.db"\n',
    'prisma/schema.prisma':
      'datasource db {\n  provider = "sqlite"\n  url = env("DATABASE_URL")\n}\n',
  })
  const electron = await lookInMain(() => belay.app.evaluate(() => process.execPath))
  const app = spawn(electron, ['-e', APP, belay.path('prisma/dev.db')], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const answers = createInterface({ input: app.stdout })
  const sql = async (text: string) => (
    app.stdin.write(`${text}\n`),
    (await once(answers, 'line'))[0]
  )
  try {
    await sql('PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (1)')
    await belay.turn('Look around')
    const first = await belay.thread()
    await page.getByRole('button', { name: 'New thread' }).first().click()
    await expect.poll(async () => (await belay.thread()).id).not.toBe(first.id)
    await belay.turn('Seed it')
    await sql('INSERT INTO t VALUES (2)')

    const dialog = await openRestore(page)
    const box = dialog.getByRole('checkbox', { name: 'Database prisma/dev.db' })
    await expect(dialog).toContainText('also used by “Look around”')
    await expect(box).not.toBeChecked()
    await box.check()
    await dialog.getByRole('button', { name: 'Restore the database' }).click()
    await expect(dialog).toBeHidden()
    expect(await sql('SELECT n FROM t')).toBe('1')

    await test.step('long work shows its progress, and can be cancelled', async () => {
      const toasts = page.getByRole('region', { name: 'Notifications' })
      const progress = page.getByRole('progressbar', { includeHidden: true })
      await sql('PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE')
      await toasts.getByRole('button', { name: 'Undo' }).click()
      await expect(progress).toHaveText('Reverting: the database')
      await page.getByRole('button', { name: 'Cancel' }).click()
      await expect(toasts).toContainText('The revert was stopped. Could not save prisma/dev.db')
      await expect(progress).toBeHidden()

      await page.getByRole('button', { name: 'Version history' }).click()
      await page.getByRole('button', { name: 'Save a checkpoint…' }).click()
      await page.keyboard.press('Enter')
      await expect(progress).toHaveText('Saving a checkpoint: the database')
      await dialog.getByRole('button', { name: 'Cancel' }).click()
      await expect(toasts).toContainText(/but not the database.*It was cancelled/)
      await sql('COMMIT')
      expect(await sql('SELECT n FROM t')).toBe('1')
    })
  } finally {
    app.kill()
  }
})
