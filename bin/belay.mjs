#!/usr/bin/env node
// Starts the window, or a command on Electron's Node.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { constants } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'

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
const electron = String(createRequire(import.meta.url)('electron'))

// `npm start` moves to the package's folder, and notes here where it was typed.
const { npm_package_name, npm_lifecycle_event, INIT_CWD } = process.env
const cwd = npm_package_name === 'belay' && npm_lifecycle_event === 'start' ? INIT_CWD : undefined
const args = process.argv.slice(2)

/** @type {import('../src/main/cli/window-arguments.ts')} */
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

const child = spawn(
  electron,
  forWindow ? [app, ...sandbox, ...forWindow] : [join(built, 'cli.js'), ...args],
  {
    cwd,
    env: { ...process.env, ELECTRON_RUN_AS_NODE: forWindow ? undefined : '1' },
    stdio: 'inherit',
  },
)
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  // On Windows the console has told the child already, and `kill` would end it outright.
  process.on(signal, () => process.platform === 'win32' || child.kill(signal))
}
child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code))
