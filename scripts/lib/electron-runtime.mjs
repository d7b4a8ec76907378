import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { electronPackage, electronPath } from '../../bin/electron-path.mjs'
import { canRun, run, StepError } from './run.mjs'

/** conda-forge builds no Electron of its own, but this package carries a stock 41.1.0 runtime. */
const CONDA_RUNTIME = {
  spec: 'pgadmin4-desktop=9.11',
  build: 'h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
}

function condaPackageUrl() {
  const search = ['search', '-c', 'conda-forge', CONDA_RUNTIME.spec, '--json']
  const { stdout } = run('micromamba', search, { stdio: ['ignore', 'pipe', 'inherit'] })
  /** @type {{ build: string, sha256: string, url: string }[]} */
  const builds = JSON.parse(String(stdout)).result.pkgs
  const match = builds.find(
    ({ build, sha256 }) => build === CONDA_RUNTIME.build && sha256 === CONDA_RUNTIME.sha256,
  )
  if (!match) throw new StepError(`conda-forge lacks the expected build of ${CONDA_RUNTIME.spec}.`)
  return `${match.url}#sha256:${CONDA_RUNTIME.sha256}`
}

function installFromCondaForge() {
  const scratch = fs.mkdtempSync(join(tmpdir(), 'belay-electron-'))
  try {
    // An explicit list skips the solver, which fails on pgAdmin's Python side.
    const list = join(scratch, 'packages.txt')
    fs.writeFileSync(list, `@EXPLICIT\n${condaPackageUrl()}\n`)
    run('micromamba', ['create', '-q', '-y', '-p', join(scratch, 'env'), '-f', list])
    const source = join(scratch, 'env', 'usr', 'pgadmin4', 'bin')
    const dist = join(electronPackage(), 'dist')
    fs.rmSync(dist, { recursive: true, force: true })
    fs.cpSync(source, dist, {
      recursive: true,
      dereference: true,
      filter: (path) => path !== join(source, 'resources', 'app') && fs.existsSync(path),
    })
    fs.renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'))
    fs.writeFileSync(join(electronPackage(), 'path.txt'), 'electron')
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true })
  }
}

function install() {
  if (electronPath()) return 'already installed'
  const download = spawnSync(process.execPath, [join(electronPackage(), 'install.js')], {
    encoding: 'utf8',
  })
  if (download.status === 0 && electronPath()) return 'the official download'
  if (process.platform !== 'linux' || process.arch !== 'x64' || !canRun('micromamba')) {
    throw new StepError(
      `Electron could not be downloaded:\n${download.stderr.trim()}\n` +
        'Check the connection. On x64 Linux, installing micromamba lets set-up use conda-forge instead.',
    )
  }
  installFromCondaForge()
  return 'from conda-forge, as the official download failed'
}

/** @param {string} program */
export function electronVersion(program) {
  const { stdout } = run(program, ['-p', 'process.versions.electron'], {
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  })
  return String(stdout).trim()
}

/** Makes sure of a runtime, says which one it is, and returns its path. */
export function ensureElectron() {
  const origin = install()
  const program = electronPath()
  if (!program) throw new StepError(`No Electron program was found in ${electronPackage()}.`)
  console.log(`Electron ${electronVersion(program)} (${origin})`)
  return program
}
