import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import fuzzysort from 'fuzzysort'
import { serve } from '../workers/serve.ts'

const RESULTS = 30
const MAX_FILES = 200_000
/** Long enough to serve a word as it is typed. */
const FRESH_MS = 3000
const BULK = new Set(['.git', 'node_modules', '.venv', 'venv', 'target', '__pycache__'])

function gitFiles(folder: string, env: Record<string, string>): string[] | null {
  // A repository's own config could name a program as its file monitor.
  const safely = ['--no-optional-locks', '-c', 'core.fsmonitor=false']
  try {
    const list = execFileSync('git', [...safely, 'ls-files', '-zco', '--exclude-standard'], {
      cwd: folder,
      env: Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('GIT_'))),
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
      maxBuffer: 256 * 1024 * 1024,
    })
    return list ? [...new Set(list.split('\0').slice(0, -1))] : null
  } catch {
    // There is no git or no repository, so walk the folder.
    return null
  }
}

function walk(root: string): string[] {
  const files: string[] = []
  const folders = ['']
  for (const folder of folders) {
    if (files.length + folders.length > MAX_FILES) break
    try {
      for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
        if (!entry.isDirectory()) files.push(folder + entry.name)
        else if (!BULK.has(entry.name)) folders.push(`${folder}${entry.name}/`)
      }
    } catch (error) {
      // An unreadable subfolder just has no files to offer.
      if (folder === '') throw error
    }
  }
  return files
}

let cache: { folder: string; files: string[]; at: number } | undefined

const api = {
  search(folder: string, query: string, env: Record<string, string>): string[] {
    if (cache?.folder !== folder || Date.now() - cache.at > FRESH_MS) {
      cache = { folder, files: gitFiles(folder, env) ?? walk(folder), at: Date.now() }
    }
    if (query === '') return cache.files.slice(0, RESULTS)
    return fuzzysort
      .go(query, cache.files, { limit: RESULTS, threshold: 0 })
      .map(({ target }) => target)
  },
}
export type FileSearchApi = typeof api

serve(api)
