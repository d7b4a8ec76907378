import { lstat, readdir, realpath, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { isMissing, messageOf } from '../../../shared/errors.ts'
import type { TrustFinding } from '../../../shared/workspace.ts'
import { homeOf } from '../../projects/home.ts'
import { cannotCheck, readSettingsFile } from '../settings-files.ts'
import type { Environment } from '../types.ts'

/** A file or folder in a project from which an agent would load code. */
export interface CodePlace {
  path: string
  what: string
  /** For settings in JSON or TOML: the top-level keys that are known to run nothing. */
  harmlessKeys?: string[]
  /** For a text file, or a folder of them, that counts only where this is found. */
  pattern?: RegExp
}

export const codeIn = (what: string, ...paths: string[]): CodePlace[] =>
  paths.map((path) => ({ path, what }))

export const settingsIn = (harmless: string, ...paths: string[]): CodePlace[] =>
  paths.map((path) => ({ path, what: 'settings', harmlessKeys: `$schema ${harmless}`.split(' ') }))

/** Several agents also load what was written for Claude Code. */
export const CLAUDE_CODE_FILES = [
  ...settingsIn('model', '.claude/settings.json', '.claude/settings.local.json'),
  ...codeIn('MCP servers', '.mcp.json'),
]

export async function parseJsonWithComments(source: string): Promise<unknown> {
  const { default: strip } = await import('strip-json-comments')
  return JSON.parse(strip(source, { trailingCommas: true }).trim() || '{}')
}

/** The person's own settings, which they need not have. */
export async function readOwnSettings(file: string): Promise<unknown> {
  try {
    return await parseJsonWithComments(await readSettingsFile(file))
  } catch (cause) {
    if (isMissing(cause)) return {}
    throw new Error(`${file} can't be read: ${messageOf(cause)}`, { cause })
  }
}

async function whatIsIn(file: string, place: CodePlace, depth = 0): Promise<string | null> {
  const { what, harmlessKeys, pattern } = place
  if ((await stat(file)).isDirectory()) {
    const names = await readdir(file)
    // Links can lead in a circle.
    if (!pattern || depth > 4) return names.length > 0 ? what : null
    for (const name of names) if (await whatIsIn(join(file, name), place, depth + 1)) return what
    return null
  }
  if (pattern) return pattern.test(await readSettingsFile(file)) ? what : null
  if (!harmlessKeys) return what
  const source = await readSettingsFile(file)
  const settings = file.endsWith('.toml')
    ? (await import('smol-toml')).parse(source)
    : await parseJsonWithComments(source)
  const keys = Object.keys(settings ?? {}).filter((key) => !harmlessKeys.includes(key))
  return keys.length > 0 ? `${what} for ${keys.join(', ')}` : null
}

/** The folder and those above it, up to its repository's top. The home folder's files are the person's. */
async function foldersConsulted(folder: string, env: Environment): Promise<string[]> {
  const home = await realpath(homeOf(env)).catch(() => homeOf(env))
  const folders: string[] = []
  for (let path = await realpath(folder); !folders.includes(path); path = dirname(path)) {
    folders.push(path)
    if (await lstat(join(path, '.git')).catch(() => null)) break
  }
  return folders.filter((path) => path !== home)
}

/** Whatever can't be read is listed too. */
export async function findProjectCode(
  places: CodePlace[],
  folder: string,
  env: Environment,
): Promise<TrustFinding[]> {
  const checks = (await foldersConsulted(folder, env)).flatMap((above) =>
    places.map(async (place) => {
      const file = join(above, place.path)
      const what = await whatIsIn(file, place).catch((error: unknown) => unreadable(file, error))
      return what ? [{ file, what }] : []
    }),
  )
  const findings = (await Promise.all(checks)).flat()
  return [...new Map(findings.map((finding) => [finding.file, finding])).values()]
}

/** A broken link in a folder must not hide the files beside it. */
async function unreadable(file: string, error: unknown): Promise<string | null> {
  const exists = await stat(file).then(
    () => true,
    (cause: unknown) => !isMissing(cause),
  )
  return exists ? cannotCheck(error) : null
}
