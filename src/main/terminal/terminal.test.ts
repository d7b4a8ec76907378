import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { codexKitWith } from '../agents/codex/testing/kit.ts'
import { isRunning } from '../agents/process/testing/family.ts'
import { skipFirstRun } from '../testing/agent-environment.ts'
import { TestEngine } from '../testing/engine.ts'
import { gate, say } from '../testing/scripted-model.ts'
import { Scrollback } from './scrollback.ts'

function drive(app: TestEngine, terminalId: string) {
  let [from, seen] = [0, '']
  return {
    type: (text: string) => app.call('terminal.write', { terminalId, text }),
    async shows(pattern: RegExp) {
      const read = async () => {
        const { text, next } = await app.call('terminal.read', { terminalId, from })
        from = next
        return stripVTControlCharacters((seen += text))
      }
      await expect.poll(read, { interval: 20 }).toMatch(pattern)
      return pattern.exec(await read())!
    },
  }
}

test('scroll-back is bounded, and keeps the modes that dropped text set', () => {
  const scrollback = new Scrollback(100)
  scrollback.add('\x1b[?1049h\x1b[?25;2004h\x1b[?25l')
  for (let line = 0; line < 100; line++) scrollback.add(`line ${line}\n`)
  const { text, next, skipped } = scrollback.read(0, Infinity)
  expect(skipped).toBe(true)
  expect(text.length).toBeLessThan(230)
  expect(text.split('\n')[0]).toBe('\x1b[?1049h\x1b[?2004h\x1b[?25l')
  expect(text).toMatch(/line 99\n$/)
  expect(scrollback.read(next, Infinity)).toEqual({ text: '', next, skipped: false })
})

test("a shell has the person's environment, and ends with its thread", async () => {
  const app = await TestEngine.start({ env: { BELAY_HOME: '/x', TMUX: 'x', MINE: 'kept' } })
  const [first, second] = await Promise.all([1, 2].map(() => app.call('terminal.openShell')))
  expect(second).toEqual(first)
  let shell = drive(app, first.id)
  await app.call('terminal.resize', { terminalId: first.id, cols: 200, rows: 30 })
  await shell.type('echo "<$PWD|$MINE|$BELAY_HOME$TMUX|$(stty size)>"; exit 3\r')
  await shell.shows(/<.*my shop\|kept\|\|30 200>/)
  await expect
    .poll(() => app.call('terminal.list'))
    .toMatchObject([{ ended: 'bash ended with exit code 3.' }])

  // A flood that no window reads still gets through, and little of it is kept.
  const { id } = await app.call('terminal.openShell')
  shell = drive(app, id)
  await shell.type('seq 100000; touch flooded\r')
  await app.until(() => existsSync(app.path('flooded')))
  const kept = await app.call('terminal.read', { terminalId: id, from: 0 })
  expect(kept.skipped).toBe(true)
  expect(kept.text.length).toBeLessThan(530_000)

  await shell.type(`nohup sleep 600 >/dev/null 2>&1 & a=$!; `)
  await shell.type(`setsid -f sh -c 'echo "pids $0 $1 $$."; exec sleep 600' $$ $a\r`)
  const [, bash, job, detached] = await shell.shows(/pids (\d+) (\d+) (\d+)\./)
  onTestFinished(() => void process.kill(Number(detached)))
  await app.call('threads.delete')
  await expect.poll(() => app.call('terminal.list')).toEqual([])
  expect([bash, job, detached].map(Number).map(isRunning)).toEqual([false, false, true])

  app.threadId = (await app.call('threads.create')).id
  rmSync(app.folder, { recursive: true })
  await expect(app.call('terminal.openShell')).rejects.toThrow('there is no such folder')
})

test("a thread goes on in Claude Code's own command line, and comes back", async () => {
  const app = await TestEngine.start({ files: { 'a.txt': 'one\n' } })
  skipFirstRun(app.env, app.folder)
  await expect(app.call('terminal.resumeAgent')).rejects.toThrow('Send a message first')
  const held = gate()
  app.model.on('Name a fruit', async () => (await held.opened, say('Quince.')))
  await app.send('Name a fruit')
  await expect(app.call('terminal.resumeAgent')).rejects.toThrow('still at work')
  held.open()
  await app.idle()

  const { id } = await app.call('terminal.resumeAgent')
  expect(await app.call('checkpoints.list')).toContainEqual(
    expect.objectContaining({ label: 'Before continuing in the terminal' }),
  )
  for (const name of ['terminal.resumeAgent', 'threads.agentOptions'] as const) {
    await expect(app.call(name)).rejects.toThrow('open in the terminal')
  }
  await expect(app.send('Too soon')).rejects.toThrow('open in the terminal')

  const cli = drive(app, id)
  await cli.shows(/Quince/)
  app.model.on('Another', say('Medlar.'))
  await cli.type('Another')
  await cli.shows(/Another/)
  await cli.type('\r')
  await cli.shows(/Medlar/)
  await cli.type('/exit')
  await cli.shows(/\/exit/)
  await cli.type('\r')
  await expect
    .poll(async () => (await app.items('notice')).map(({ title }) => title))
    .toEqual(['Continued in the terminal', 'Back from the terminal'])

  app.model.on('And a third', say('Sloe.'))
  await app.turn('And a third')
  expect(app.model.requests.at(-1)?.text).toMatch(/Quince[^]*Medlar/)
})

test("Codex's command line gets the person's own sandbox, and lets the thread go", async () => {
  const app = await TestEngine.start({ agent: codexKitWith({ model: null }) })
  app.model.on('Name a fruit', say('Quince.'))
  app.model.on('Another', say('Medlar.'))
  await app.turn('Name a fruit')
  const { id } = await app.call('terminal.resumeAgent')
  const cli = drive(app, id)
  await cli.shows(/Quince/)
  // As a paste, since an Enter that closely follows typed keys only starts a new line.
  await cli.type('\x1b[200~Another\x1b[201~')
  await cli.shows(/Another/)
  await cli.type('\r')
  await cli.shows(/Medlar/)
  await app.call('terminal.close', { terminalId: id })
  await app.turn('And a third')
  expect(app.model.requests.at(-1)?.text).toMatch(/Quince[^]*Another[^]*And a third/)

  const sessions = join(app.home, '.codex', 'sessions')
  const log = readdirSync(sessions, { recursive: true, encoding: 'utf8' }).find((name) =>
    name.endsWith('.jsonl'),
  )!
  const settings = readFileSync(join(sessions, log), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ type }) => type === 'turn_context')
    .map(({ payload }) => `${payload.approval_policy} ${payload.sandbox_policy.type}`)
  const belays = 'untrusted danger-full-access'
  expect(settings).toEqual([belays, 'on-request read-only', belays])
})
