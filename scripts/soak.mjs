// Usage: soak.mjs [--seed N] [--kills N]. SOAK_BUILD names a build to use instead of a fresh one.
import { randomInt } from 'node:crypto'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { runOffline } from './lib/offline.mjs'
import { build, prepare } from './lib/prepare.mjs'
import { main, root, StepError } from './lib/run.mjs'
import { ensureTestAgents } from './lib/test-agents.mjs'

const SCREEN = '-screen 0 1600x1000x24 -noreset'

function readArguments() {
  try {
    const options = /** @type {const} */ ({ seed: { type: 'string' }, kills: { type: 'string' } })
    const { seed = String(randomInt(1_000_000)), kills = '200' } = parseArgs({ options }).values
    if (!/^\d{1,15}$/.test(seed)) throw new Error(`--seed takes a whole number, not "${seed}".`)
    if (!/^[1-9]\d{0,3}$/.test(kills)) throw new Error(`--kills takes 1 to 9999, not "${kills}".`)
    return [seed, kills]
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error)
    throw new StepError(`${cause}\nUsage: npm run soak -- [--seed N] [--kills N]`)
  }
}

await main(async () => {
  const numbers = readArguments()
  if (process.platform !== 'linux') throw new StepError('The soak needs Linux, as it reads /proc.')
  const needsScreen = !process.env.DISPLAY
  const electron = prepare(['git', ...(needsScreen ? ['xvfb', 'xauth'] : [])])
  await ensureTestAgents()
  // Not `out`, which a running Belay may be using.
  const folder = process.env.SOAK_BUILD ?? join('.cache', 'soak-build')
  if (!process.env.SOAK_BUILD) build(folder)
  const args = [join(root, 'soak', 'index.ts'), folder, ...numbers]
  const options = { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } }
  await (needsScreen
    ? runOffline(['xvfb-run', '-a', '-s', SCREEN, electron, ...args], options)
    : runOffline([electron, ...args], options))
})
