import { execFileSync } from 'node:child_process'
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { devNull, homedir } from 'node:os'
import { dirname, join } from 'node:path'

const PACKAGE = 'linux-source-6.1'
const TARBALL = `/usr/src/${PACKAGE}.tar.xz`

export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'belay-bench')
/** Neither side gets any of this machine's Git settings. */
export const ENV = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: devNull }

export function git(folder: string, args: string[], env: NodeJS.ProcessEnv = {}): string {
  const options = { cwd: folder, env: { ...ENV, ...env }, maxBuffer: Infinity }
  return execFileSync('git', args, { ...options, encoding: 'utf8' })
}

export const trackedIn = (folder: string): string[] =>
  git(folder, ['ls-files', '-z']).split('\0').slice(0, -1)

function install(): void {
  if (existsSync(TARBALL)) return
  if (process.getuid?.() !== 0) throw new Error(`First run: sudo apt-get install ${PACKAGE}`)
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } }
  for (const args of [['update'], ['install', '-y', '--no-install-recommends', PACKAGE]]) {
    execFileSync('apt-get', ['-qq', ...args], { ...options, stdio: ['ignore', 2, 2] })
  }
}

/** A packed repository with one commit, made once and then kept. */
function cachedRepository(name: string, fill: (folder: string) => void): string {
  const folder = join(CACHE, name)
  if (!existsSync(folder)) {
    console.error(`Preparing ${folder}`)
    const draft = `${folder}.draft`
    rmSync(draft, { recursive: true, force: true })
    mkdirSync(draft, { recursive: true })
    fill(draft)
    git(draft, ['init', '-q', '-b', 'main'])
    git(draft, ['add', '-A'])
    const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com']
    git(draft, [...identity, '-c', 'gc.auto=0', 'commit', '-qm', 'Import'])
    git(draft, ['gc', '-q'])
    renameSync(draft, folder)
  }
  git(folder, ['reset', '-q', '--hard'])
  return folder
}

export function linuxTree(): string {
  return cachedRepository('linux', (folder) => {
    install()
    execFileSync('tar', ['xf', TARBALL, '--strip-components=1', '--no-same-owner', '-C', folder])
    // Debian adds a rule that ignores everything.
    const rules = join(folder, '.gitignore')
    writeFileSync(rules, readFileSync(rules, 'utf8').replace(/^\/\*\n/m, ''))
  })
}

/** The files of every tenth folder. */
export function tenthOf(source: string): string {
  return cachedRepository('linux-tenth', (folder) => {
    const byFolder = [...Map.groupBy(trackedIn(source), dirname).values()]
    for (const path of byFolder.filter((_, index) => index % 10 === 0).flat()) {
      cpSync(join(source, path), join(folder, path), { verbatimSymlinks: true })
    }
  })
}
