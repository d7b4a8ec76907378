// Usage: package.mjs [TARGET…] [--from BUILD] [--to FOLDER]. With --from, nothing is built first.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { build, prepare } from './lib/prepare.mjs'
import { main, root, StepError } from './lib/run.mjs'

/**
 * The runtime and node-pty are this system's, so it can package only for itself.
 * @type {Record<string, string[]>}
 */
const INSTALLERS = { linux: ['AppImage', 'deb'], darwin: ['dmg'], win32: ['nsis'] }

function readArguments() {
  try {
    const options = /** @type {const} */ ({ from: { type: 'string' }, to: { type: 'string' } })
    return parseArgs({ options, allowPositionals: true })
  } catch (error) {
    throw new StepError(error instanceof Error ? error.message : String(error))
  }
}

/** @param {string} word */
function targetNamed(word) {
  const targets = ['dir', 'tar.gz', ...(INSTALLERS[process.platform] ?? [])]
  const target = targets.find((name) => name.toLowerCase() === word.toLowerCase())
  if (target) return target
  throw new StepError(`This system can't make "${word}". Choose from ${targets.join(', ')}.`)
}

await main(async () => {
  const { positionals, values } = readArguments()
  const targets = positionals.length > 0 ? positionals.map(targetNamed) : ['tar.gz']
  const built = resolve(root, values.from ?? 'out')
  if (values.from && !existsSync(join(built, 'main', 'index.js'))) {
    throw new StepError(`There is no build in ${built}.`)
  }
  const electron = prepare()
  if (!values.from) build()
  // Only now are its libraries sure to be installed.
  const { make } = await import('./package/make.mjs')
  const made = await make({ targets, built, output: resolve(root, values.to ?? 'dist'), electron })
  console.log(['Made:', ...made].join('\n  '))
})
