import { readdir, readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { isMissing, messageOf } from '../../shared/errors.ts'
import type { TrustFinding } from '../../shared/workspace.ts'

const LARGEST_FILE = 2 * 1024 * 1024

export async function readSettingsFile(file: string): Promise<string> {
  // Opening a FIFO would wait for ever.
  const found = await stat(file)
  if (!found.isFile()) throw new Error('it is not an ordinary file')
  if (found.size > LARGEST_FILE) throw new Error('it is larger than 2 MB')
  return (await readFile(file, 'utf8')).replace(/^\uFEFF/, '')
}

/** None if there is no such folder. */
export async function filesEndingIn(ending: string, folder: string): Promise<string[]> {
  try {
    const names = await readdir(folder, { recursive: true })
    return names
      .filter((name) => name.endsWith(ending))
      .sort()
      .map((name) => join(folder, name))
  } catch (error) {
    if (isMissing(error)) return []
    throw error
  }
}

export const cannotCheck = (error: unknown): string =>
  `can't be checked: ${messageOf(error).split('\n')[0]}`

/** A file that is there but can't be read may hold anything, so it is a finding. */
export const unreadable = (file: string, error: unknown): TrustFinding[] =>
  isMissing(error) ? [] : [{ file, what: cannotCheck(error) }]

/** What `find` sees in a file's text. */
export const checkFile = (
  file: string,
  find: (content: string) => string[],
): Promise<TrustFinding[]> =>
  readSettingsFile(file)
    .then((content) => find(content).map((what) => ({ file, what })))
    .catch((error: unknown) => unreadable(file, error))
