import { join, resolve } from 'node:path'
import isomorphicGit from 'isomorphic-git'
import { fs, readOrNull, statOrNull } from '../fs.ts'
import type { Git } from '../git.ts'

export interface GitSettings {
  /** The person's own ignore file. */
  excludesFile: string | null
  ignoreCase: boolean
  sha256: boolean
}

const KEYS = ['core.excludesfile', 'core.ignorecase', 'extensions.objectformat']

export function stampOfFile(path: string): string {
  const stat = statOrNull(path)
  return stat ? `${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}` : ''
}

async function askGit(git: Git, cwd: string): Promise<Map<string, string> | null> {
  const result = await git.run(['config', '-z', '--get-regexp', `^(${KEYS.join('|')})$`], { cwd })
  // Status 1 means that none of them is set.
  if (result?.status !== 0 && result?.status !== 1) return null
  const pairs = result.stdout.split('\0').map((pair) => pair.split('\n'))
  return new Map(pairs.map(([key = '', value = 'true']) => [key, value]))
}

/** Without git, `include` lines aren't followed. */
async function readFiles(files: string[]): Promise<Map<string, string>> {
  const values = new Map<string, string>()
  for (const file of files) {
    const text = readOrNull(file)?.toString()
    if (!text) continue
    const only = { promises: { ...fs.promises, readFile: () => Promise.resolve(text) } }
    for (const path of KEYS) {
      const value: unknown = await isomorphicGit.getConfig({ fs: only, gitdir: file + '.d', path })
      if (typeof value === 'string' || typeof value === 'boolean') values.set(path, String(value))
    }
  }
  return values
}

/** The few Git settings that decide what is ignored, read again when their files change. */
export class GitSettingsReader {
  readonly #git: Git
  readonly #workTree: string
  readonly #home: string | undefined
  readonly #configHome: string | undefined
  #last: { stamps: string; settings: GitSettings } | undefined

  constructor(git: Git, workTree: string) {
    this.#git = git
    this.#workTree = workTree
    this.#home = git.env.HOME ?? git.env.USERPROFILE
    this.#configHome = git.env.XDG_CONFIG_HOME || (this.#home && join(this.#home, '.config'))
  }

  async read(commonDir: string | null): Promise<GitSettings> {
    const files = [
      this.#configHome && join(this.#configHome, 'git', 'config'),
      this.#home && join(this.#home, '.gitconfig'),
      commonDir && join(commonDir, 'config'),
    ].flatMap((file) => file || [])
    const stamps = files.map(stampOfFile).join()
    if (this.#last?.stamps === stamps) return this.#last.settings
    const values = (await askGit(this.#git, this.#workTree)) ?? (await readFiles(files))
    const named = values.get('core.excludesfile')?.replace(/^~(?=\/)/, () => this.#home ?? '~')
    const usual = this.#configHome ? join(this.#configHome, 'git', 'ignore') : null
    const settings = {
      excludesFile: named === undefined ? usual : resolve(this.#workTree, named),
      ignoreCase: /^(true|yes|on|1)$/i.test(values.get('core.ignorecase') ?? ''),
      sha256: values.get('extensions.objectformat') === 'sha256',
    }
    this.#last = { stamps, settings }
    return settings
  }
}
