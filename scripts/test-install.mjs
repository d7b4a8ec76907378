// Usage: test-install.mjs [WAY…]. Installs the last commit outside the checkout, and uses that `belay`.
import assert from 'node:assert/strict'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { prepare } from './lib/prepare.mjs'
import { main, root, run, StepError } from './lib/run.mjs'

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'belay-install-')))
const WAYS = ['tarball-local', 'tarball-global', 'git-local', 'git-global']
const SHIPPED = /^(package\.json|README\.md|LICENSE|(bin|scripts)\/.*\.mjs|out\/.*)$/

/** Without what `npm run` says of this checkout, which would steer the installs. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_(local_|global_)?prefix)|INIT_CWD)/.test(name),
  ),
)

/**
 * @param {string} cwd
 * @param {string} command
 * @param {string[]} args
 */
function output(cwd, command, ...args) {
  const { stdout } = run(command, args, { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] })
  return String(stdout)
}

/** @param {string} name */
function newFolder(name) {
  fs.mkdirSync(join(scratch, name))
  return join(scratch, name)
}

function pack() {
  const clone = join(scratch, 'clone')
  output(scratch, 'git', 'clone', '-q', root, clone)
  /** @type {[{ filename: string, size: number, files: { path: string }[] }]} */
  const [{ filename, size, files }] = JSON.parse(
    output(clone, 'npm', 'pack', '--json', '--loglevel=error', '--pack-destination', scratch),
  )
  const paths = files.map(({ path }) => path)
  const strays = paths.filter((path) => !SHIPPED.test(path) || /\.(map|tsx?)$/.test(path))
  assert.deepEqual(strays, [])
  assert.ok(paths.includes('out/THIRD-PARTY-NOTICES.txt'))
  fs.rmSync(clone, { recursive: true })
  console.log(`${filename}: ${paths.length} files, ${(size / 1e6).toFixed(1)} MB`)
  return join(scratch, filename)
}

/**
 * @param {string} folder
 * @param {string} source
 * @param {boolean} global
 */
function install(folder, source, global) {
  const quiet = ['--loglevel=error', '--no-audit', '--no-fund']
  const where = global ? ['-g', '--prefix', folder] : []
  fs.writeFileSync(join(folder, 'package.json'), '{ "private": true }\n')
  output(folder, 'npm', 'install', ...quiet, ...where, source)
  return join(folder, global ? 'bin' : 'node_modules/.bin', 'belay')
}

/**
 * @param {string} folder
 * @param {string} belay
 */
function use(folder, belay) {
  const project = join(folder, 'project')
  const file = join(project, 'notes.txt')
  fs.mkdirSync(project)
  // The first use fetches the runtime, and its JSON must still be all there is on stdout.
  assert.ok(JSON.parse(output(project, belay, '--version', '--json')).version)

  // From here on, nothing of the person's own is in sight.
  const own = { HOME: folder, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` }
  /** @param {string[]} args */
  const json = (...args) =>
    JSON.parse(
      String(
        run(belay, [...args, '--json'], {
          cwd: project,
          env: own,
          stdio: ['ignore', 'pipe', 'inherit'],
        }).stdout,
      ),
    )
  fs.writeFileSync(file, 'before\n')
  const { id } = json('checkpoint', 'save')
  fs.writeFileSync(file, 'after\n')
  json('checkpoint', 'restore', id, '--yes')
  assert.equal(fs.readFileSync(file, 'utf8'), 'before\n')
  return own
}

/**
 * @param {string} belay
 * @param {Record<string, string>} own
 */
function openWindow(belay, own) {
  const script = join(root, 'scripts', 'lib', 'see-window.mjs')
  const args = [script, belay, JSON.stringify(own)]
  if (process.platform !== 'linux' || process.env.DISPLAY) run(process.execPath, args)
  else run('xvfb-run', ['-a', process.execPath, ...args])
}

await main(async () => {
  try {
    const ways = process.argv.length > 2 ? process.argv.slice(2) : WAYS
    const unknown = ways.find((way) => !WAYS.includes(way))
    if (unknown) throw new StepError(`There is no "${unknown}". Choose from ${WAYS.join(', ')}.`)
    // The window is opened by this checkout's Playwright.
    prepare(['git', 'xvfb', 'xauth'])
    const gitUrl = `git+${pathToFileURL(root).href.replace(/\/$/, '')}`
    let tarball
    for (const way of ways) {
      const folder = newFolder(way)
      let source = way.startsWith('git') ? gitUrl : (tarball ??= pack())
      // Given both -g and a git URL, npm runs a second global install into the folder of the first.
      if (way === 'git-global') {
        source = join(folder, output(folder, 'npm', 'pack', '--silent', gitUrl).trim())
      }
      const belay = install(folder, source, way.endsWith('global'))
      openWindow(belay, use(folder, belay))
      await fs.promises.rm(folder, { recursive: true, maxRetries: 5 })
      console.log(`✓ ${way}`)
    }
  } finally {
    await fs.promises.rm(scratch, { recursive: true, force: true, maxRetries: 5 })
  }
})
