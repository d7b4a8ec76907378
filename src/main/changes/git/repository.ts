import { posix, resolve } from 'node:path'
import { messageOf } from '../../../shared/errors.ts'
import { findProgram } from '../../agents/process/find-program.ts'
import { realFolder } from '../../projects/real-folder.ts'
import { lookUp, environmentForGit, type Environment, type Place } from './run.ts'

export interface Repository extends Place {
  gitDir: string
  /** The project's folder, from the root and ending in `/`. Empty if it is the root. */
  prefix: string
}

/** Null if the folder is in no repository. */
export async function findRepository(folder: string, env: Environment): Promise<Repository | null> {
  const program = await findProgram({ name: 'git', env })
  if (!program) throw new Error('Git is not installed, or is not on your PATH.')
  const place = { git: program.command, root: realFolder(folder), env: environmentForGit(env) }
  try {
    const asked = ['--show-cdup', '--absolute-git-dir', '--show-prefix']
    const answers = await lookUp(place, ['rev-parse', '--is-inside-work-tree', ...asked])
    const [isInside, up = '', gitDir = '', prefix = ''] = answers.split('\n')
    return isInside === 'true' ? { ...place, root: resolve(place.root, up), gitDir, prefix } : null
  } catch (error) {
    if (messageOf(error).includes('not a git repository (or any')) return null
    throw error
  }
}

/** From a path in the repository to the same path as seen from the project's folder. */
export function toProject({ prefix }: Repository, path: string): string {
  return path.startsWith(prefix)
    ? path.slice(prefix.length)
    : posix.relative(`/${prefix}`, `/${path}`)
}

export function fromProject({ prefix }: Repository, path: string): string {
  const inside = posix.join(prefix, path)
  if (posix.isAbsolute(path) || `${inside}/`.startsWith('../')) {
    throw new Error(`${path} is not in this repository.`)
  }
  return inside
}

/** Null before the first commit. */
export async function headCommit(place: Place): Promise<string | null> {
  return (await lookUp(place, ['rev-parse', '-q', '--verify', 'HEAD'], { none: [1] })) || null
}
