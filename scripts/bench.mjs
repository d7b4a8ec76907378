// Usage: bench.mjs SUITE [--json]. A suite is a folder in bench/ with an index.ts.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { electronPath } from '../bin/electron-path.mjs'
import { runOffline } from './lib/offline.mjs'
import { main, root, run, StepError } from './lib/run.mjs'

const bench = join(root, 'bench')
const suites = readdirSync(bench).filter((name) => existsSync(join(bench, name, 'index.ts')))
const [suite = '', ...suiteArgs] = process.argv.slice(2)

const SCREEN = '-screen 0 1600x1000x24 -noreset'

/**
 * Set-up talks on stderr, so that stdout holds the figures alone.
 * @param {'prepare' | 'build'} step
 * @param {unknown} argument
 */
function setUp(step, argument) {
  const steps = JSON.stringify(pathToFileURL(join(root, 'scripts', 'lib', 'prepare.mjs')).href)
  const code = `import(${steps}).then((steps) => steps.${step}(${JSON.stringify(argument)}))`
  run(process.execPath, ['-e', code], { stdio: ['ignore', 2, 2] })
}

await main(async () => {
  if (!suites.includes(suite)) throw new StepError(`Choose a suite: ${suites.join(', ')}.`)
  const hasWindow = suite === 'threads'
  const needsScreen = hasWindow && !process.env.DISPLAY
  setUp('prepare', ['git', ...(needsScreen ? ['xvfb', 'xauth'] : [])])
  const hook = pathToFileURL(join(bench, 'module-path.ts')).href
  const electron = electronPath() ?? 'electron'
  const args = ['--import', hook, join(bench, suite, 'index.ts'), ...suiteArgs]
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  if (!hasWindow) return void run(electron, args, { env })

  // Not `out`, which a running Belay may be using.
  const build = process.env.BENCH_BUILD ?? join('.cache', 'bench-build')
  if (!process.env.BENCH_BUILD) setUp('build', build)
  const options = { env: { ...env, BENCH_BUILD: build } }
  await (needsScreen
    ? runOffline(['xvfb-run', '-a', '-s', SCREEN, electron, ...args], options)
    : runOffline([electron, ...args], options))
})
