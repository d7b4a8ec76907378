// Usage: bench.mjs SUITE [--json]. A suite is a folder in bench/ with an index.ts.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { electronPath } from './lib/electron-runtime.mjs'
import { main, root, run, StepError } from './lib/run.mjs'

const bench = join(root, 'bench')
const suites = readdirSync(bench).filter((name) => existsSync(join(bench, name, 'index.ts')))
const [suite = '', ...suiteArgs] = process.argv.slice(2)

await main(() => {
  if (!suites.includes(suite)) throw new StepError(`Choose a suite: ${suites.join(', ')}.`)
  // Set-up talks on stderr, so that stdout holds the figures alone.
  const prepare = pathToFileURL(join(root, 'scripts', 'lib', 'prepare.mjs')).href
  const setUp = `import(${JSON.stringify(prepare)}).then((steps) => steps.prepare(['git']))`
  run(process.execPath, ['-e', setUp], { stdio: ['ignore', 2, 2] })
  const hook = pathToFileURL(join(bench, 'module-path.ts')).href
  run(
    electronPath() ?? 'electron',
    ['--import', hook, join(bench, suite, 'index.ts'), ...suiteArgs],
    {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    },
  )
})
