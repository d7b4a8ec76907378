// npm's `prepare`: builds what goes into a tarball, for `npm pack` and for an install from a git URL.
import { existsSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { build } from './lib/prepare.mjs'
import { inModules, main, NPM_OPTIONS, root, run } from './lib/run.mjs'
import { writeNotices } from './package/notices.mjs'

/** npm also runs `prepare` after installing a checkout's own dependencies, where set-up builds. */
function installsOwnDependencies() {
  const { npm_command = '', npm_config_global, npm_config_local_prefix = root } = process.env
  return (
    /^(ci|install)/.test(npm_command) &&
    npm_config_global !== 'true' &&
    realpathSync(npm_config_local_prefix) === realpathSync(root)
  )
}

/** `npm pack` prints the tarball's name, and nothing may come between. */
const TO_STDERR = { stdio: [0, 2, 2] }

await main(() => {
  if (installsOwnDependencies()) return
  if (!existsSync(inModules('electron-vite'))) {
    // The outer npm's own flags arrive in the environment.
    const here = ['--global=false', '--dry-run=false', '--json=false', '--prefix', '.']
    const flags = [...here, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']
    run('npm', ['ci', ...flags], { ...NPM_OPTIONS, ...TO_STDERR })
  }
  build()
  writeNotices(join(root, 'out'))
})
