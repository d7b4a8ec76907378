import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { inModules, root, StepError } from '../lib/run.mjs'

const NOTICES = 'THIRD-PARTY-NOTICES.txt'

const IMPORT = /(?:from|import)\s*\(?['"]((?:@[\w.-]+\/)?\w[\w.-]*)/g
const LICENCE_FILE = /^(licen[cs]e|copying|notice|third-?party)(?!.*\.[cm]?[jt]s$)/i
const RULE = '='.repeat(80)

/** @param {string} folder */
const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))

/**
 * @param {string} text
 * @param {RegExp} pattern
 */
const namesIn = (text, pattern) => [...text.matchAll(pattern)].map(([, name = '']) => name)

const productSources = () =>
  readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.(tsx?|css)$/.test(file) && !/\.test\.|(^|[\\/])testing[\\/]/.test(file))
    .map((file) => readFileSync(join(root, 'src', file), 'utf8'))
    .join('\n')

/**
 * Shiki's package leaves out its grammars' own licences; their collection has them.
 * @param {string} sources
 */
function grammarNotices(sources) {
  const names = new Set(namesIn(sources, /shiki\/langs\/([\w-]+)\.mjs/g))
  for (const name of names) {
    const code = readFileSync(inModules('@shikijs', 'langs', 'dist', `${name}.mjs`), 'utf8')
    for (const embedded of namesIn(code, /^import \w+ from '\.\/([\w-]+)\.mjs'/gm))
      names.add(embedded)
  }
  return readFileSync(inModules('tm-grammars', 'NOTICE'), 'utf8')
    .split(/^={80,}\r?\n(?=Files:)/m)
    .filter((part) =>
      namesIn(part.split('\n')[0] ?? '', /([\w-]+)\.json/g).some((name) => names.has(name)),
    )
    .map((part) => `${RULE}\nSyntax grammars\n${RULE}\n\n${part.trim()}\n`)
}

/**
 * Those that are imported, whether the bundler then inlines them or not.
 * @param {string} sources
 */
function importedPackages(sources) {
  const { dependencies, devDependencies } = manifestOf(root)
  const names = namesIn(sources, IMPORT)
  // Electron brings its own notices.
  const bundled = names.filter((name) => name in devDependencies && name !== 'electron')
  return new Set([...Object.keys(dependencies), ...bundled])
}

/**
 * @param {string} name
 * @param {string} from
 * @returns {string}
 */
function folderOf(name, from) {
  const folder = join(from, 'node_modules', name)
  if (existsSync(folder)) return folder
  if (dirname(from) === from) throw new StepError(`${name} is not installed. Run "npm run setup".`)
  return folderOf(name, dirname(from))
}

/** @param {string} folder */
function noticeOf(folder) {
  const { name, version, author, license: stated } = manifestOf(folder)
  const license = stated?.type ?? stated
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim())
  if (texts.length === 0 && !license) throw new StepError(`${name} states no licence.`)
  const by = author ? `, by ${author.name ?? author}` : ''
  const body = texts.join('\n\n') || `Under the ${license} licence${by}. It ships no licence file.`
  return `${RULE}\n${name} ${version}${license ? ` (${license})` : ''}\n${RULE}\n\n${body}\n`
}

/**
 * Writes the licence of each package that Belay imports, and of all that those depend on.
 * @param {string} destination a folder
 */
export function writeNotices(destination) {
  const sources = productSources()
  const folders = new Set([...importedPackages(sources)].map((name) => folderOf(name, root)))
  for (const folder of folders) {
    for (const name of Object.keys(manifestOf(folder).dependencies ?? {})) {
      if (!name.startsWith('@types/')) folders.add(folderOf(name, folder))
    }
  }
  const notices = [...new Set([...folders].map(noticeOf))].sort()
  const opening = 'Belay holds code from these packages, each under its own terms.\n'
  writeFileSync(
    join(destination, NOTICES),
    [opening, ...notices, ...grammarNotices(sources)].join('\n'),
  )
}
