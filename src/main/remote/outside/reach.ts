import { readFile, stat } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { isAbsent, realPath, under } from '../../approvals/real-path.ts'
import { stagingToken } from '../../history/disk/paths.ts'
import { isGitName } from '../../project-files/git-names.ts'
import { isInside } from '../../projects/paths.ts'
import type { ProjectCall } from './types.ts'

const MAX_NAME_BYTES = 255

/** A place that a key may reach. */
export interface Place {
  /** Absolute, with no links on the way. */
  real: string
  /** From the project's top, with `/`. Empty for the top itself. */
  name: string
}

/** A `.git` that is a link or a file can keep the repository under any name. */
async function gitFolderOf(root: string): Promise<string> {
  const path = await realPath(join(root, '.git'))
  try {
    const text = (await stat(path)).isFile() ? await readFile(path, 'utf8') : ''
    const target = /^gitdir: (.+)/.exec(text)?.[1]
    return target ? await realPath(under(root, target)) : path
  } catch (error) {
    if (isAbsent(error)) return path
    throw error
  }
}

/** The part of the disk that a key may see or change: its project, without Git's and Belay's own. */
export class Reach {
  readonly root: string
  /** Folders inside it that are out of bounds, whatever they are called. */
  readonly closed: string[]

  static async of({ project, dataFolder }: ProjectCall): Promise<Reach> {
    const root = await realPath(project.folder)
    if (root !== project.folder) {
      throw new Error(`The folder of ${project.name} has become a link. Open it in Belay again.`)
    }
    const own = await Promise.all([realPath(dataFolder), gitFolderOf(root)])
    return new Reach(
      root,
      own.filter((folder) => isInside(root, folder)),
    )
  }

  private constructor(root: string, closed: string[]) {
    this.root = root
    this.closed = closed
  }

  /** Why a key may not go there, going by the path's words alone. */
  refusal(path: string): string | null {
    if (!isInside(this.root, path)) return 'is outside the project'
    const names = relative(this.root, path).split(sep)
    if (names.some(isGitName)) return 'is in .git'
    const isClosed = this.closed.some((folder) => isInside(folder, path))
    return isClosed || names.some(stagingToken) ? "is among Git's or Belay's own files" : null
  }

  /** Where a path leads, through every link. */
  async follow(typed: string): Promise<Place> {
    if (typed.includes('\0') || !typed.isWellFormed()) throw new Error('That is not a valid path.')
    if (typed.split(/[\\/]/).some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES)) {
      throw new Error(`A file's or folder's name can have at most ${MAX_NAME_BYTES} bytes.`)
    }
    // Taken literally it would make a folder called "~", which is dangerous to remove in a shell.
    if (/^~([\\/]|$)/.test(typed)) {
      throw new Error(`${typed} is outside the project, where a key can't go.`)
    }
    this.#check(typed, resolve(this.root, typed))
    return this.#check(typed, await realPath(under(this.root, typed)))
  }

  /** The same, but a link at the end is taken for itself. */
  async entry(typed: string): Promise<Place> {
    await this.follow(typed)
    const path = under(this.root, typed)
    return this.#check(typed, join(await realPath(dirname(path)), basename(path)))
  }

  placeOf(real: string): Place {
    return { real, name: relative(this.root, real).replaceAll(sep, '/') }
  }

  #check(typed: string, path: string): Place {
    const refusal = this.refusal(path)
    if (refusal) throw new Error(`${typed} ${refusal}, where a key can't go.`)
    return this.placeOf(path)
  }
}
