import { readdir, realpath, stat } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import type { TrustFinding } from '../../../shared/workspace.ts'
import { checkFile, readSettingsFile, unreadable } from '../settings-files.ts'
import { inMarkdown, inMcpConfig, inSettings } from './trust-settings.ts'

const MOST_ENTRIES = 5000

/**
 * What in a folder's own Claude Code settings would run code, redirect credentials or approve
 * commands in advance, were they loaded. Whatever can't be read is listed too.
 */
export async function codeThatWouldRun(folder: string, home: string): Promise<TrustFinding[]> {
  const own = await realpath(join(home, '.claude')).catch(() => join(home, '.claude'))
  const realHome = await realpath(home).catch(() => home)
  const findings: TrustFinding[] = []
  for (const { path, hasSettings } of await foldersConsulted(await realpath(folder))) {
    findings.push(...(await checkFile(join(path, '.mcp.json'), inMcpConfig)))
    const claude = join(path, '.claude')
    if (path === realHome || (await realpath(claude).catch(() => claude)) === own) continue
    for (const name of hasSettings ? ['settings.json', 'settings.local.json'] : []) {
      findings.push(...(await checkFile(join(claude, name), inSettings)))
    }
    const seen = new Set<string>()
    for (const name of ['agents', 'skills', 'commands']) {
      findings.push(...(await checkTree(join(claude, name), seen)))
    }
  }
  return findings
}

/**
 * Servers, agents and skills are picked up from every folder above. Settings are read in the folder
 * itself, at its repository's top, and in the main checkout of a worktree.
 */
async function foldersConsulted(folder: string): Promise<{ path: string; hasSettings: boolean }[]> {
  const folders = new Map<string, boolean>()
  let main: string | null = null
  for (let path = folder; !folders.has(path); path = dirname(path)) {
    const isTop: boolean =
      main === null && (await stat(join(path, '.git')).catch(() => null)) !== null
    if (isTop) main = await mainCheckout(path)
    folders.set(path, isTop || path === folder)
  }
  if (main !== null) folders.set(main, true)
  return [...folders].map(([path, hasSettings]) => ({ path, hasSettings }))
}

async function mainCheckout(top: string): Promise<string> {
  try {
    const link = await readSettingsFile(join(top, '.git'))
    const gitDir = resolve(top, link.replace(/^gitdir:/, '').trim())
    const common = resolve(gitDir, (await readSettingsFile(join(gitDir, 'commondir'))).trim())
    return await realpath(basename(common) === '.git' ? dirname(common) : common)
  } catch {
    // Only a linked worktree has those two files.
    return top
  }
}

async function checkTree(path: string, seen: Set<string>): Promise<TrustFinding[]> {
  try {
    if (!(await stat(path)).isDirectory()) {
      return /\.md$/i.test(path) ? await checkFile(path, inMarkdown) : []
    }
    // Links can lead in a circle.
    const real = await realpath(path)
    if (seen.has(real) || seen.size > MOST_ENTRIES) return []
    if (seen.add(real).size > MOST_ENTRIES)
      return [{ file: path, what: 'too many folders to check' }]
    const findings: TrustFinding[] = []
    for (const name of (await readdir(path)).sort()) {
      if (name === '.claude-plugin') findings.push({ file: join(path, name), what: 'a plugin' })
      else findings.push(...(await checkTree(join(path, name), seen)))
    }
    return findings
  } catch (error) {
    return unreadable(path, error)
  }
}
