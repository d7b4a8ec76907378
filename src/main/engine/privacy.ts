import { chmodSync, lstatSync, mkdirSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '../../shared/errors.ts'

const OWN_FOLDERS = [
  ...['run', 'window', 'logs', 'checkpoints', 'databases', 'agents', 'worktrees', 'find', 'tour'],
  ...['backups', 'set-aside'],
]
const OWN_FILE = /^(belay|search)\.db(-\w+)?$/
/** What a file manager leaves in any folder that it shows. */
const LITTER = ['.DS_Store', '.directory', 'desktop.ini', 'Thumbs.db']

const isOwn = (name: string): boolean => OWN_FOLDERS.includes(name) || OWN_FILE.test(name)
const isOpenToOthers = (mode: number): boolean => (mode & 0o077) !== 0

/** False for a folder that belongs to someone else. */
function closeFolder(folder: string): boolean {
  try {
    chmodSync(folder, 0o700)
    return true
  } catch (error) {
    if (codeOf(error) === 'EPERM') return false
    throw error
  }
}

/**
 * A folder that holds other things too keeps its permissions, since others may need them. Then
 * each of Belay's own parts is closed, and its folders are made now so that they start so.
 */
export function keepPrivate(dataFolder: string): void {
  // There a folder has the rights of the person's profile.
  if (process.platform === 'win32' || !isOpenToOthers(statSync(dataFolder).mode)) return
  const names = readdirSync(dataFolder).filter((name) => !LITTER.includes(name))
  if (names.every(isOwn) && closeFolder(dataFolder)) return
  for (const name of OWN_FOLDERS.filter((own) => !names.includes(own))) {
    mkdirSync(join(dataFolder, name), { recursive: true, mode: 0o700 })
  }
  for (const path of names.filter(isOwn).map((name) => join(dataFolder, name))) {
    const found = lstatSync(path, { throwIfNoEntry: false })
    if (found && !found.isSymbolicLink() && isOpenToOthers(found.mode)) {
      chmodSync(path, found.mode & 0o700)
    }
  }
}
