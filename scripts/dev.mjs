import { electronVite, prepare } from './lib/prepare.mjs'
import { main } from './lib/run.mjs'

await main(() => {
  prepare()
  // Chromium refuses to start its sandbox as root.
  const sandbox = process.getuid?.() === 0 ? ['--noSandbox'] : []
  electronVite(['dev', '--watch', ...sandbox, '--', ...process.argv.slice(2)])
})
