import { dirname, join, resolve } from 'node:path'
import { lstatOrNull, readOrNull, statOrNull } from '../fs.ts'
import type { Git } from '../git.ts'
import { ancestorsOf, fromBytes, onDisk, pathInside } from '../paths.ts'
import type { GitHead, StoredPath } from '../types.ts'
import { readGitIndex, type GitIndex } from './git-index.ts'
import { GitSettingsReader, stampOfFile } from './git-settings.ts'
import { matcherFor, patternsIn, rebase, type BaseRules } from './ignore-rules.ts'
import { PathSet } from './path-set.ts'

interface GitDirs {
  workTree: string
  gitDir: string
  /** Differs from `gitDir` in a linked worktree. */
  commonDir: string
}

const textOf = (path: string): string => readOrNull(path)?.toString().trim() ?? ''

export function patternsInFile(path: string | Buffer | null): string[] {
  const content = path && readOrNull(path)
  return content ? patternsIn(fromBytes(content)) : []
}

function gitDirsAt(workTree: string): GitDirs | null {
  const dotGit = join(workTree, '.git')
  const stat = statOrNull(dotGit)
  if (!stat) return null
  const gitDir = stat.isFile() ? resolve(workTree, textOf(dotGit).replace(/^gitdir: /, '')) : dotGit
  if (!lstatOrNull(join(gitDir, 'HEAD'))) return null
  return { workTree, gitDir, commonDir: resolve(gitDir, textOf(join(gitDir, 'commondir'))) }
}

function gitDirsAbove(folder: string): GitDirs | null {
  return gitDirsAt(folder) ?? (dirname(folder) === folder ? null : gitDirsAbove(dirname(folder)))
}

/** What the person's repository, if any, says about a folder. It is only ever read. */
export class Repository {
  /** Where it applies in the project; empty at the top, where it may lie further up. */
  readonly path: StoredPath
  base: BaseRules = { prefix: '', ignoreCase: false, personal: [], project: [] }
  readonly #folder: string
  readonly #git: Git
  readonly #settings: GitSettingsReader
  #dirs: GitDirs | null = null
  #sha256 = false
  #indexStamp = ''
  #names: Buffer = Buffer.alloc(0)
  #tracked = new PathSet()

  constructor(project: string, path: StoredPath, git: Git) {
    this.path = path
    this.#folder = join(project, path)
    this.#git = git
    this.#settings = new GitSettingsReader(git, this.#folder)
  }

  get exists(): boolean {
    return this.#dirs !== null
  }

  /** Reads it again, and returns the paths whose coverage may have changed. */
  async refresh(): Promise<StoredPath[]> {
    const dirs = (this.#dirs = this.path ? gitDirsAt(this.#folder) : gitDirsAbove(this.#folder))
    if (this.path && !dirs) return [this.path, ...this.#readTracked()]
    const { excludesFile, ignoreCase, sha256 } = await this.#settings.read(dirs?.commonDir ?? null)
    this.#sha256 = sha256
    const before = JSON.stringify(this.base)
    this.base = this.#baseRules(patternsInFile(excludesFile), ignoreCase)
    return [...(JSON.stringify(this.base) === before ? [] : [this.path]), ...this.#readTracked()]
  }

  tracks(path: StoredPath): boolean {
    // macOS may list a name decomposed that git holds composed.
    return this.#tracked.has(path) || this.#tracked.has(path.normalize())
  }

  tracksUnder(path: StoredPath): boolean {
    return this.#tracked.reaches(path) || this.#tracked.reaches(path.normalize())
  }

  /** The blobs that the repository probably has already, and where it keeps them. */
  knownBlobs(): { objects: string; blobs: { oid: string; size: number }[] } | null {
    const index = this.#dirs && !this.#sha256 && readGitIndex(this.#dirs.gitDir, 20)
    if (!this.#dirs || !index) return null
    const blobs = this.#pathsIn(index).flatMap((path, at) => (path && index.blobAt(at)) || [])
    return { objects: join(this.#dirs.commonDir, 'objects'), blobs }
  }

  async head(): Promise<GitHead | null> {
    if (!this.#dirs) return null
    const { gitDir, commonDir } = this.#dirs
    if (lstatOrNull(join(commonDir, 'reftable'))) return this.#askGitForHead()
    const head = textOf(join(gitDir, 'HEAD'))
    if (!head.startsWith('ref: ')) return { branch: null, commit: head || null }
    const ref = head.slice('ref: '.length)
    const packed = (): string | undefined => {
      const refs = readOrNull(join(commonDir, 'packed-refs'))
      const end = refs?.indexOf(` ${ref}\n`) ?? -1
      return end < 0 ? undefined : refs?.toString('latin1', end - (this.#sha256 ? 64 : 40), end)
    }
    const commit = textOf(join(commonDir, ref)) || packed()
    return { branch: ref.replace(/^refs\/heads\//, ''), commit: commit ?? null }
  }

  async #askGitForHead(): Promise<GitHead> {
    const ask = async (...args: string[]): Promise<string | null> =>
      (await this.#git.run(args, { cwd: this.#folder }))?.stdout.trim() || null
    return {
      branch: await ask('symbolic-ref', '-q', '--short', 'HEAD'),
      commit: await ask('rev-parse', '-q', '--verify', 'HEAD'),
    }
  }

  #prefix(): string {
    const inside = this.#dirs && pathInside(this.#dirs.workTree, this.#folder)
    return inside ? `${inside}/` : ''
  }

  #baseRules(personal: string[], ignoreCase: boolean): BaseRules {
    const alone = { prefix: '', ignoreCase, personal, project: [] }
    if (!this.#dirs) return alone
    const { workTree, commonDir } = this.#dirs
    const prefix = this.#prefix()
    const above = prefix ? ['', ...ancestorsOf(prefix.slice(0, -1))] : []
    const project = [
      ...patternsInFile(join(commonDir, 'info', 'exclude')),
      ...above.flatMap((folder) =>
        patternsInFile(onDisk(join(workTree, folder), '.gitignore')).map((pattern) =>
          rebase(pattern, folder),
        ),
      ),
    ]
    // A project that an outer repository ignores as a whole would otherwise have nothing saved.
    const disowned = prefix && matcherFor([...personal, ...project], ignoreCase).ignores(prefix)
    return disowned ? alone : { prefix, ignoreCase, personal, project }
  }

  /** Each index entry's path in the project; null for one outside it. */
  #pathsIn(index: GitIndex): (StoredPath | null)[] {
    const [outer, inner] = [this.#prefix(), this.path && `${this.path}/`]
    return fromBytes(index.names)
      .split('\0')
      .map((name) => (name && name.startsWith(outer) ? inner + name.slice(outer.length) : null))
  }

  #readTracked(): StoredPath[] {
    const gitDir = this.#dirs?.gitDir
    const stamp = gitDir ? gitDir + stampOfFile(join(gitDir, 'index')) : ''
    if (stamp === this.#indexStamp) return []
    const index = gitDir ? readGitIndex(gitDir, this.#sha256 ? 32 : 20) : null
    this.#indexStamp = stamp
    // Git rewrites its index often, but seldom with other names.
    if (index?.names.equals(this.#names)) return []
    const before = this.#tracked
    this.#names = index?.names ?? Buffer.alloc(0)
    this.#tracked = new PathSet(index ? this.#pathsIn(index).filter((path) => path !== null) : [])
    return this.#tracked.difference(before)
  }
}
