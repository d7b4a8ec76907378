import { lstat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { isAbsent, realPath } from '../real-path.ts'

export const BARE_REPOSITORY =
  'Git may take this folder for a repository, whose settings can run any code.'

/**
 * The top of the repository that Git would find, or `folder` if there is none. Null if it meets a
 * bare one first: ordinary edits can make one of those, with settings that run a program.
 */
export async function repositoryOf(folder: string): Promise<string | null> {
  for (let path = await realPath(folder); ; path = dirname(path)) {
    if (await exists(join(path, '.git'))) return path
    if (await exists(join(path, 'HEAD'))) return null
    if (dirname(path) === path) return folder
  }
}

function exists(path: string): Promise<boolean> {
  return lstat(path).then(
    () => true,
    (error: unknown) => (isAbsent(error) ? false : Promise.reject(error as Error)),
  )
}
