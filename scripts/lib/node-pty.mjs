import { chmodSync, existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { StepError } from './run.mjs'

/** The folder of node-pty's compiled parts for this system: built on Linux, shipped elsewhere. */
export function nodePtyBinaries() {
  const folder = dirname(createRequire(import.meta.url).resolve('node-pty/package.json'))
  const found = ['build/Release', `prebuilds/${process.platform}-${process.arch}`]
    .map((place) => join(folder, place))
    .find((place) => existsSync(join(place, 'pty.node')))
  if (found) return found
  throw new StepError(
    'node-pty is not compiled, as happens when npm runs no install scripts. ' +
      `Run "npm rebuild node-pty --ignore-scripts=false" in ${dirname(dirname(folder))}.`,
  )
}

/** node-pty 1.1.0 ships its macOS helper without the right to run, and then starts nothing. */
export function allowSpawnHelper() {
  if (process.platform === 'darwin') chmodSync(join(nodePtyBinaries(), 'spawn-helper'), 0o755)
}
