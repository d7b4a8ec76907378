import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { BUILD, type Belay } from './support/belay.ts'
import { expect, test, writeFiles } from './support/test.ts'

const ELECTRON: string = createRequire(import.meta.url)('electron')

async function startAndPress(belay: Belay, ...presses: string[]) {
  const script = join(import.meta.dirname, 'support', 'failed-start.mjs')
  const child = spawn(ELECTRON, ['--no-sandbox', script], {
    env: { ...belay.env, PRESSES: JSON.stringify(presses), MAIN: join(BUILD, 'main', 'index.js') },
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 60_000,
  })
  const [printed, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')])
  return { code, seen: (printed.match(/^\{.*/gm) ?? []).map((line) => JSON.parse(line)) }
}

test('a damaged database is offered for repair, again if one way fails', async ({ belay }) => {
  const spoilt = 'Not a database. '.repeat(1000)
  writeFiles(belay.data, {
    'belay.db': spoilt,
    'backups/belay-2026-01-02T030405.000Z-format-13-daily.db': spoilt,
  })
  const presses = ['Show the folder', 'Use the copy', 'Start empty', 'Start Belay']
  const question = {
    message: "Belay's database is damaged",
    buttons: ['Salvage', 'Use the copy', 'Start empty', 'Show the folder', 'Quit'],
  }
  expect(await startAndPress(belay, ...presses)).toMatchObject({
    code: 0,
    seen: [
      question,
      { opened: belay.data },
      question,
      { ...question, detail: expect.stringMatching(/^That did not work: That copy is damaged/) },
      { message: 'Belay can go on, with 0 threads' },
      { restarted: true },
    ],
  })
  const aside = join(belay.data, 'set-aside')
  const kept = readdirSync(aside).map((name) => readFileSync(join(aside, name, 'belay.db'), 'utf8'))
  expect(kept).toEqual([spoilt])
  expect(readFileSync(join(belay.data, 'belay.db'), 'latin1')).toMatch(/^SQLite format 3/)
})
