import { readdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { codeOf } from '../../shared/errors.ts'
import type { Services } from '../history/services.ts'

const SAMPLE = 200
const MOST_FOLDERS = 50
const PASSED_OVER = ['.git', 'node_modules']

async function sampleFiles(root: string): Promise<string[]> {
  const files: string[] = []
  const folders = ['']
  for (const [index, folder] of folders.entries()) {
    if (files.length >= SAMPLE || index >= MOST_FOLDERS) break
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(
      (error: unknown) => {
        if (folder && codeOf(error) === 'EACCES') return []
        throw error
      },
    )
    for (const entry of entries.filter(({ name }) => !PASSED_OVER.includes(name))) {
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`)
      else files.push(folder + entry.name)
    }
  }
  return files.slice(0, SAMPLE)
}

/** Why a folder doesn't look like this project, judged by the names of its files. Null if it does. */
export async function whyUnlike(
  { store, checkpoints, folders }: Services,
  projectId: string,
  folder: string,
): Promise<string | null> {
  const latest = checkpoints.latest(projectId)
  if (!latest) {
    const isSameName = basename(store.projects.get(projectId).folder) === basename(folder)
    return isSameName ? null : 'It has another name, and there is no checkpoint to compare it with.'
  }
  const paths = await sampleFiles(folder)
  if (paths.length === 0) return 'It has no files.'
  const { disk } = await folders.get(projectId)
  const holdings = await disk.holdings({ snapshot: latest.snapshot, paths })
  const known = holdings.filter((held) => held !== null && typeof held === 'object').length
  const unknown = holdings.filter((held) => held === null).length
  if (known > 0 && known >= unknown) return null
  return `It looks like another project: ${known > 0 ? 'few' : 'none'} of its files are in the last checkpoint.`
}
