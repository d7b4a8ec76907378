// Usage: test.mjs [unit|e2e] [arguments for the runner]. With no suite named, everything runs.
import { runOffline } from './lib/offline.mjs'
import { build, prepare } from './lib/prepare.mjs'
import { inModules, main, NPM_OPTIONS, start, StepError, together } from './lib/run.mjs'
import { TEST_PACKAGES } from './lib/system-packages.mjs'
import { ensureTestAgents } from './lib/test-agents.mjs'

/** Each engine's workers run from source, and would strip its types afresh: a third of the time. */
const COMPILE_CACHE = inModules('.cache', 'compiled')

const [suite, ...runnerArgs] = process.argv.slice(2)

/** @param {string} electron */
function unitTests(electron) {
  // better-sqlite3 needs a newer Node than the oldest that set-up supports, so use Electron's.
  return runOffline([electron, inModules('vitest', 'vitest.mjs'), 'run', ...runnerArgs], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_COMPILE_CACHE: COMPILE_CACHE },
  })
}

const endToEndTests = () =>
  runOffline([process.execPath, inModules('@playwright', 'test', 'cli.js'), 'test', ...runnerArgs])

/** @param {string} name */
const script = (name) => start('npm', ['run', '-s', name], NPM_OPTIONS)

/** @param {() => void} blocking */
const asStep = async (blocking) => blocking()

await main(async () => {
  if (suite && suite !== 'unit' && suite !== 'e2e') {
    throw new StepError(`There is no suite "${suite}". Choose unit or e2e.`)
  }
  // Steps run side by side, because none of them keeps two cores busy.
  let electron = ''
  await together(
    ensureTestAgents(),
    asStep(() => (electron = prepare(TEST_PACKAGES))),
  )
  const checksAndUnits = async () => {
    if (!suite) await together(script('lint'), script('typecheck'), script('knip'))
    await unitTests(electron)
  }
  await together(
    suite !== 'e2e' && checksAndUnits(),
    suite !== 'unit' && asStep(() => build(process.env.E2E_BUILD)).then(endToEndTests),
  )
})
