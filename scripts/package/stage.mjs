import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, relative } from 'node:path'
import { nodeFileTrace } from '@vercel/nft'
import { nodePtyBinaries } from '../lib/node-pty.mjs'
import { inModules, root, StepError } from '../lib/run.mjs'

/** These choose a binary as they run, so a trace would take every system's. */
const NATIVE = ['better-sqlite3', 'node-pty']
/** It imports only Node's own modules. Tracing it is slow, and could find Claude Code. */
const AGENT_SDK = '@anthropic-ai/claude-agent-sdk'
/** `ws` does without these two, and what fails as a script is then parsed as a module. */
const HARMLESS = /"(bufferutil|utf-8-validate)"|^Failed to parse .* as script:/

/**
 * @param {string} folder
 * @param {RegExp} pattern
 */
const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => pattern.test(file))
    .map((file) => join(folder, file))

function untracedFiles() {
  const require = createRequire(import.meta.url)
  const sqlite = require(inModules('better-sqlite3', 'lib', 'binding.js')).getPrebuildPath()
  if (!sqlite) throw new StepError('better-sqlite3 has no build for this system.')
  return [
    ...[...NATIVE, AGENT_SDK].map((name) => inModules(name, 'package.json')),
    ...NATIVE.flatMap((name) => filesIn(inModules(name, 'lib'), /(?<!\.test)\.js$/)),
    ...filesIn(nodePtyBinaries(), /^(conpty[\\/])?([\w-]+\.(node|dll|exe)|spawn-helper)$/),
    sqlite,
    require.resolve(AGENT_SDK),
  ]
}

/**
 * The files of node_modules that the built code can load: a small part of what npm installs.
 * @param {string} main a copy of the build's `main`, from which node_modules can be reached
 */
async function tracedFiles(main) {
  const skipped = [...NATIVE, AGENT_SDK, 'electron']
  const { fileList, warnings } = await nodeFileTrace(filesIn(main, /\.[cm]?js$/), {
    base: root,
    analysis: false,
    // The app's Node may be newer than this one, and choose other exports.
    moduleSyncCatchall: true,
    ignore: (path) => skipped.some((name) => path.startsWith(join('node_modules', name, '/'))),
  })
  const problems = [...warnings]
    .map(({ message }) => message)
    .filter((text) => !HARMLESS.test(text))
  if (problems.length > 0) throw new StepError(problems.join('\n'))
  return [...fileList]
    .filter((file) => file.startsWith('node_modules'))
    .map((file) => join(root, file))
}

/**
 * Fills a folder with all that goes into the app's archive.
 * @param {string} built the build's folder
 * @param {string} folder inside the checkout
 */
export async function stage(built, folder) {
  for (const part of ['main', 'preload', 'renderer']) {
    cpSync(join(built, part), join(folder, 'out', part), { recursive: true })
  }
  cpSync(join(root, 'bin'), join(folder, 'bin'), { recursive: true })
  const { name, productName, version, description, license, type, main } = JSON.parse(
    readFileSync(join(root, 'package.json'), 'utf8'),
  )
  const manifest = {
    ...{ name, productName, version, description, license, type, main },
    author: 'The Belay contributors',
    desktopName: 'belay.desktop',
  }
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest, null, 2))
  for (const file of [...(await tracedFiles(join(folder, 'out', 'main'))), ...untracedFiles()]) {
    cpSync(file, join(folder, relative(root, file)))
  }
}
