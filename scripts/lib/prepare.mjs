import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { digestOfInputs } from './build-inputs.mjs'
import { ensureElectron } from './electron-runtime.mjs'
import { installedState } from './installed.mjs'
import { allowSpawnHelper } from './node-pty.mjs'
import { inModules, npm, root, run, StepError } from './run.mjs'
import { APP_PACKAGES, ensureSystemPackages } from './system-packages.mjs'

function checkNodeVersion() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new StepError(`Belay needs Node 20.19 or later; this is ${process.versions.node}.`)
  }
}

function ensureDependencies() {
  const state = installedState(root)
  if (state.current) return
  // `npm ci` would throw away the Electron runtime along with the rest.
  npm([state.present ? 'install' : 'ci', '--include=dev'])
  state.markCurrent()
}

/**
 * Installs whatever is missing, and returns the path of Electron.
 * @param {string[]} [extraPackages] Debian packages that the caller needs too
 */
export function prepare(extraPackages = []) {
  checkNodeVersion()
  ensureSystemPackages([...APP_PACKAGES, ...extraPackages])
  ensureDependencies()
  allowSpawnHelper()
  return ensureElectron()
}

/** @param {string[]} args */
export function electronVite(args) {
  run(process.execPath, [inModules('electron-vite', 'bin', 'electron-vite.js'), ...args])
}

const ENTRIES = ['main/index.js', 'main/cli.js', 'preload/index.cjs', 'renderer/index.html']

/**
 * Leaves a build alone that is up to date: a running Belay goes on loading its parts from there.
 * @param {string} [folder]
 */
export function build(folder = 'out') {
  // Any other build empties this folder.
  const stamp = resolve(root, folder, 'main', 'inputs.sha256')
  const digest = digestOfInputs()
  const isWhole = [stamp, ...ENTRIES].every((file) => existsSync(resolve(root, folder, file)))
  if (isWhole && readFileSync(stamp, 'utf8') === digest) return
  electronVite(['build', '--logLevel', 'warn', '--outDir', folder])
  // Sources that changed meanwhile may be half in it.
  if (digestOfInputs() === digest) writeFileSync(stamp, digest)
}
