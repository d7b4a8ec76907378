import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { canRun, run, StepError } from './run.mjs'

export const APP_PACKAGES = [
  'libgtk-3-0',
  'libnss3',
  'libasound2',
  'libgbm1',
  'libnotify4',
  'fonts-dejavu-core',
]
export const TEST_PACKAGES = [
  'git',
  'gh',
  'chromium',
  'xvfb',
  'xauth',
  'dbus-x11',
  'dunst',
  'gnome-keyring',
  'libsecret-1-0',
  'iproute2',
  'openssl',
  'procps',
  'postgresql',
  'mariadb-server-core',
  'mariadb-client',
]

/** node-pty has no Linux prebuild. The tools count as present however they were installed. */
const BUILD_TOOLS = ['python3', 'make', 'g++']

function installedPackages() {
  const format = '${db:Status-Status}\t${Package}, ${Provides}\n'
  const { stdout } = run('dpkg-query', ['-W', '-f', format], { stdio: 'pipe', encoding: 'utf8' })
  // Provided names count too: newer releases ship libasound2 as libasound2t64.
  const names = String(stdout)
    .split('\n')
    .filter((line) => line.startsWith('installed\t'))
    .flatMap((line) => line.slice('installed\t'.length).split(', '))
  return new Set(names.map((name) => name.split(' ')[0]))
}

/**
 * Where a library was renamed for 64-bit time, its old name can be ambiguous to apt.
 * @param {string} name
 */
function installableName(name) {
  const { stdout } = spawnSync('apt-cache', ['pkgnames', `${name}t64`], { encoding: 'utf8' })
  return stdout.split('\n').includes(`${name}t64`) ? `${name}t64` : name
}

/** @param {string[]} packages Debian package names */
export function ensureSystemPackages(packages) {
  if (process.platform !== 'linux' || !existsSync('/etc/debian_version')) return
  const installed = installedPackages()
  const missing = [
    ...packages.filter((name) => !installed.has(name)),
    ...BUILD_TOOLS.filter((tool) => !canRun(tool)),
  ]
  if (missing.length === 0) return
  if (process.getuid?.() !== 0) {
    throw new StepError(
      `Some system packages are missing. Install them, then try again:\n  sudo apt-get install ${missing.map(installableName).join(' ')}`,
    )
  }
  console.log(`Installing system packages: ${missing.join(' ')}`)
  // A stale list can still serve the install, so only the install's own failure is fatal.
  spawnSync('apt-get', ['update', '-qq'], { stdio: 'inherit' })
  run(
    'apt-get',
    ['install', '-y', '-qq', '--no-install-recommends', ...missing.map(installableName)],
    {
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    },
  )
}
