// The part of set-up that an install by npm leaves undone. The launcher runs it while there is no runtime.
import { accessSync, constants } from 'node:fs'
import { electronPackage } from '../bin/electron-path.mjs'
import { ensureElectron } from './lib/electron-runtime.mjs'
import { allowSpawnHelper, nodePtyBinaries } from './lib/node-pty.mjs'
import { main, StepError } from './lib/run.mjs'
import { APP_PACKAGES, ensureSystemPackages } from './lib/system-packages.mjs'

/** @param {string} folder */
function checkWritable(folder) {
  try {
    accessSync(folder, constants.W_OK)
  } catch {
    throw new StepError(
      `Belay keeps its runtime in ${folder}, where you can't write. ` +
        'Run "belay --version" once as the user who installed it.',
    )
  }
}

await main(() => {
  checkWritable(electronPackage())
  nodePtyBinaries()
  console.log('Getting the Electron runtime, which happens only once.')
  ensureSystemPackages(APP_PACKAGES)
  allowSpawnHelper()
  ensureElectron()
})
