#!/usr/bin/env node
import { spawn } from 'node:child_process'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

const app = fileURLToPath(new URL('..', import.meta.url))
const electron = String(createRequire(import.meta.url)('electron'))

// `npm start` moves to the package's folder, and notes here where it was typed.
const cwd = process.env.npm_package_name === 'belay' ? process.env.INIT_CWD : undefined
const args = process.argv
  .slice(2)
  .map((arg) => (arg.startsWith('-') ? arg : resolve(cwd ?? '', arg)))
// Chromium refuses to start its sandbox as root.
const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : []
const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined }

const child = spawn(electron, [app, ...sandbox, ...args], { env, stdio: 'inherit' })
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) {
  process.on(signal, () => child.kill(signal))
}
child.on('exit', (code) => process.exit(code ?? 1))
