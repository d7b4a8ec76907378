// Usage: make-fixture.mjs COMMIT. Has that commit's own engine fill a data folder, and packs it
// into src/main/store/testing/format-N.tar.gz. Run it once for each released format.
import { copyFileSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { electronPath } from '../bin/electron-path.mjs'
import { runOffline } from './lib/offline.mjs'
import { inModules, main, root, run, StepError } from './lib/run.mjs'

const TESTING = join('src', 'main', 'store', 'testing')

await main(async () => {
  const [commit] = process.argv.slice(2)
  const electron = electronPath()
  if (!commit) throw new StepError('Name the released commit.')
  if (!electron) throw new StepError('Run "npm test" first, to install Electron and the agents.')
  const copy = mkdtempSync(join(tmpdir(), 'belay-release-'))
  try {
    run('git', ['archive', '-o', join(copy, 'source.tar'), commit], { cwd: root })
    run('tar', ['-xf', 'source.tar'], { cwd: copy })
    for (const modules of ['node_modules', join('e2e', 'agents', 'node_modules')]) {
      symlinkSync(join(root, modules), join(copy, modules))
    }
    const recipe = join(TESTING, 'fixture-recipe.test.ts')
    copyFileSync(join(root, TESTING, 'fixture-recipe.ts'), join(copy, recipe))
    await runOffline([electron, inModules('vitest', 'vitest.mjs'), 'run', recipe], {
      cwd: copy,
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', FIXTURE_CHECKOUT: root },
    })
  } finally {
    rmSync(copy, { recursive: true, force: true })
  }
})
