import { execFile } from 'node:child_process'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect, test } from './support/test.ts'
import { BUILD } from './support/belay.ts'

/** Its first kills have each victim, a restore cut short, and a renderer lost during a start. */
const SEED = 341
const KILLS = 5

test('eight threads lose nothing while the app, the renderer, agents and stores are killed', async () => {
  // The soak bounds itself, and says what it was waiting for.
  test.setTimeout(0)
  const electron = createRequire(import.meta.url)('electron')
  const args = [join(import.meta.dirname, '../soak/index.ts'), BUILD, `${SEED}`, `${KILLS}`]
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  const { failed, output } = await new Promise<{ failed: boolean; output: string }>((resolve) =>
    execFile(electron, args, { env }, (error, stdout, stderr) =>
      resolve({ failed: error !== null, output: stdout + stderr }),
    ),
  )
  expect(failed, output).toBe(false)
  expect(output).toContain('Every check passed.')
  for (const victim of ['app', 'renderer', 'agent', 'store']) {
    expect(output).toMatch(new RegExp(`^  ${victim} [1-9]`, 'm'))
  }
  expect(output).toMatch(/^[1-9]\d* notices read/m)
  expect(output).toMatch(/^[1-9]\d+ checkpoints restored/m)
})
