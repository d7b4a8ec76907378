import { dirname } from 'node:path'
import { fs, unlessMissing } from './fs.ts'
import { pathInside } from './paths.ts'

const MB = 1024 * 1024
export const MAX_FILE_BYTES = 100 * MB
export const MAX_FILES = 600_000
/** A large save leaves at least this much of the disk free. */
const RESERVE_BYTES = 256 * MB

export function refuseHomeFolder(folder: string, env: NodeJS.ProcessEnv): void {
  const named = env.HOME ?? env.USERPROFILE
  const home = named ? unlessMissing(() => fs.realpathSync.native(named)) : null
  if (folder === dirname(folder) || folder === home || (home && pathInside(folder, home))) {
    const what = folder === home ? 'is your home folder' : 'holds far more than a project'
    throw new Error(`${folder} ${what}. Open a project's own folder to have checkpoints.`)
  }
}

export function refuseTooManyFiles(count: number, limit: number): void {
  if (count <= limit) return
  throw new Error(
    `This folder has more than ${limit.toLocaleString('en')} files to save. ` +
      'List the bulky folders in .gitignore, or open a smaller folder.',
  )
}

function freeBytes(storeDir: string): number {
  const { bavail, bsize, blocks } = fs.statfsSync(storeDir)
  // A file system that reports no size at all has no figure to go by.
  return blocks === 0 ? Infinity : bavail * bsize
}

export const hasRoomFor = (storeDir: string, bytes: number): boolean =>
  bytes + RESERVE_BYTES <= freeBytes(storeDir)

export function refuseToFillDisk(storeDir: string, bytes: number): void {
  if (hasRoomFor(storeDir, bytes)) return
  const free = freeBytes(storeDir)
  const size = (count: number): string => `${Math.ceil(count / MB).toLocaleString('en')} MB`
  throw new Error(
    `Saving ${size(bytes)} could fill the disk, which has ${size(free)} free. ` +
      'Free some space, or list the bulky folders in .gitignore.',
  )
}
