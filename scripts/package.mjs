// Usage: package.mjs [TARGET…] [--from BUILD] [--to FOLDER] [--homepage URL]. See docs/install.md.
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
    const text = /** @type {const} */ ({ type: 'string' })
    return parseArgs({ options: { from: text, to: text, homepage: text }, allowPositionals: true })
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
  const { homepage } = values
  if (targets.includes('deb') && !homepage) {
    throw new StepError('A deb must name a home page. Add --homepage URL.')
  }
  const built = resolve(root, values.from ?? 'out')
  if (values.from && !existsSync(join(built, 'main', 'index.js'))) {
    throw new StepError(`There is no build in ${built}.`)
  }
  const electron = prepare()
  if (!values.from) build()
  // Only now are its libraries sure to be installed.
  const { make } = await import('./package/make.mjs')
  const output = resolve(root, values.to ?? 'dist')
  const made = await make({ targets, built, output, electron, homepage })
  console.log(['Made:', ...made].join('\n  '))
})
