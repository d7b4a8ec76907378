import { realpathSync, statSync } from 'node:fs'
import { codeOf, messageOf } from '../../shared/errors.ts'

/** A folder's one true path, so that two spellings of it are one project. */
export function realFolder(path: string): string {
  let real: string
  try {
    real = realpathSync.native(path)
  } catch (error) {
    const cause = codeOf(error) === 'ENOENT' ? 'there is no such folder' : messageOf(error)
    throw new Error(`${path} can't be opened: ${cause}.`, { cause: error })
  }
  if (!statSync(real).isDirectory()) throw new Error(`${path} is a file, not a folder.`)
  return real
}
