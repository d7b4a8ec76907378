// Usage: test.mjs [unit|e2e] [arguments for the runner]. With no suite named, everything runs.
import { runOffline } from './lib/offline.mjs'
import { build, prepare } from './lib/prepare.mjs'
import { inModules, main, npm, run, StepError } from './lib/run.mjs'
import { TEST_PACKAGES } from './lib/system-packages.mjs'

const [suite, ...runnerArgs] = process.argv.slice(2)

/** @param {string} electron */
function unitTests(electron) {
  // better-sqlite3 needs a newer Node than the oldest that set-up supports, so use Electron's.
  runOffline([electron, inModules('vitest', 'vitest.mjs'), 'run', ...runnerArgs], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  })
}

function endToEndTests() {
  const playwright = [inModules('@playwright', 'test', 'cli.js'), 'test', ...runnerArgs]
  if (process.platform === 'linux' && !process.env.DISPLAY) {
    // Without -noreset the server restarts whenever its last window goes, under the next launch.
    runOffline([
      'xvfb-run',
      '-a',
      '-s',
      '-screen 0 1600x1000x24 -noreset',
      process.execPath,
      ...playwright,
    ])
  } else {
    run(process.execPath, playwright)
  }
}

await main(() => {
  if (suite && suite !== 'unit' && suite !== 'e2e') {
    throw new StepError(`There is no suite "${suite}". Choose unit or e2e.`)
  }
  const electron = prepare(TEST_PACKAGES)
  if (!suite) {
    npm(['run', '-s', 'lint'])
    npm(['run', '-s', 'typecheck'])
  }
  if (suite !== 'e2e') unitTests(electron)
  if (suite !== 'unit') {
    build(process.env.E2E_BUILD)
    endToEndTests()
  }
})
