import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startLoggedEngine } from './logged-engine.ts'

test('a server logs its start, a crash and its end, and none of its secrets', async () => {
  const dataFolder = mkdtempSync(join(tmpdir(), 'belay-log-'))
  onTestFinished(() => rmSync(dataFolder, { recursive: true }))
  const env = { HOME: dataFolder, SHOP_API_KEY: 'from-the-shell' }
  const engine = await startLoggedEngine({ kind: 'server', dataFolder, env })
  await engine.handlers['secrets.set']({ name: 'anthropic', key: 'from-settings' })
  engine.events.emit('problem', { message: 'Refused from-the-shell and from-settings' })
  const child = spawn(process.execPath, ['-e', 'process.exit(3)'], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
  })
  await once(child, 'exit')
  await engine.close()

  const log = readFileSync(join(dataFolder, 'logs', 'belay.log'), 'utf8')
  expect(log.match(/(?<=^\S+Z ).*/gm)).toEqual([
    expect.stringMatching(/^info Belay [\d.]+ started \(server, process \d+\) on Electron \d/),
    'error Refused [hidden] and [hidden]',
    expect.stringMatching(`^error Process ${child.pid} .* exited with code 3$`),
    'info Belay closed',
  ])
})
