#!/usr/bin/env node
// Starts the window, or a command on Electron's Node. In a package, it runs on that Node itself.
import { spawn, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { constants } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { electronPath } from './electron-path.mjs'

/**
 * @param {unknown} cause
 * @returns {never}
 */
function fail(cause) {
  const message = cause instanceof Error ? cause.message : String(cause)
  console.error(`belay: ${message.trim().replace(/\s*\n\s*/g, ' ')}`)
  process.exit(1)
}
process.on('uncaughtException', fail)

const app = fileURLToPath(new URL('..', import.meta.url))
const built = join(app, 'out', 'main')
if (!existsSync(join(built, 'cli.js'))) fail(`Belay is not built. Run "npm run setup" in ${app}.`)
const isPackaged = /app\.asar[\\/]?$/.test(app)

function installedElectron() {
  if (!electronPath()) {
    // Its words go to stderr, since stdout may be read as JSON.
    const script = join(app, 'scripts', 'first-use.mjs')
    const { status } = spawnSync(process.execPath, [script], { stdio: ['ignore', 2, 2] })
    if (status !== 0) process.exit(1)
  }
  return electronPath() ?? fail('The Electron runtime is missing.')
}

// `npm start` moves to the package's folder, and notes here where it was typed.
const { npm_package_name, npm_lifecycle_event, INIT_CWD } = process.env
const cwd = npm_package_name === 'belay' && npm_lifecycle_event === 'start' ? INIT_CWD : undefined
const args = process.argv.slice(2)

/** @type {typeof import('../src/main/cli/window-arguments.ts')} */
const { windowArguments } = await import(pathToFileURL(join(built, 'window-arguments.js')).href)
const forWindow = windowArguments(args, cwd ?? '')
const hasDisplay =
  process.platform !== 'linux' ||
  process.env.DISPLAY ||
  process.env.WAYLAND_DISPLAY ||
  args.includes('--ozone-platform=headless')
if (forWindow && !hasDisplay) {
  fail('The window needs a display, and DISPLAY is not set. Commands need none: see belay --help.')
}
// Chromium refuses to start its sandbox as root.
const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : []

/**
 * @param {string} program
 * @param {string[]} words
 */
function handOver(program, words) {
  const env = { ...process.env }
  if (forWindow) delete env.ELECTRON_RUN_AS_NODE
  else env.ELECTRON_RUN_AS_NODE = '1'
  // Otherwise a second Electron would sit in memory for as long as the window is open.
  if (isPackaged && process.platform !== 'win32')
    process.execve?.(program, [program, ...words], env)

  const child = spawn(program, words, { cwd, env, stdio: 'inherit' })
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    // On Windows the console has told the child already, and `kill` would end it outright.
    process.on(signal, () => process.platform === 'win32' || child.kill(signal))
  }
  child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code))
}

const commandLine = join(built, 'cli.js')
if (!isPackaged) {
  handOver(
    installedElectron(),
    forWindow ? [app, ...sandbox, ...forWindow] : [commandLine, ...args],
  )
} else if (forWindow) {
  handOver(process.execPath, [...sandbox, ...forWindow])
} else {
  // An AppImage puts this first where Chromium has no sandbox, whatever was typed.
  if (process.env.APPDIR && args[0] === '--no-sandbox') process.argv.splice(2, 1)
  await import(pathToFileURL(commandLine).href)
}
