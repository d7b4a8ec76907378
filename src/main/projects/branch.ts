import { readFile, stat } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { isMissing } from '../../shared/errors.ts'

async function headFile(folder: string): Promise<string | null> {
  const dotGit = join(folder, '.git')
  try {
    if ((await stat(dotGit)).isDirectory()) return await readFile(join(dotGit, 'HEAD'), 'utf8')
    // In a worktree or a submodule, `.git` is a file that names the real one.
    const gitDir = (await readFile(dotGit, 'utf8')).replace(/^gitdir:/, '').trim()
    return await readFile(resolve(folder, gitDir, 'HEAD'), 'utf8')
  } catch (error) {
    if (!isMissing(error)) throw error
    return dirname(folder) === folder ? null : headFile(dirname(folder))
  }
}

/** The branch's name, or the start of a detached commit's id. Null with no repository. */
export async function currentBranch(folder: string): Promise<string | null> {
  const head = (await headFile(folder))?.trim()
  if (!head) return null
  return head.startsWith('ref:') ? head.replace(/^ref:\s*(refs\/heads\/)?/, '') : head.slice(0, 7)
}
