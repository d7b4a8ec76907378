import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'

export const MAX_FILE_BYTES = 1_000_000

export function makeLogFolder(dataFolder: string): string {
  const folder = join(dataFolder, 'logs')
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  return folder
}

/** Written at once, since a crash may come next. A full file takes the place of the one before. */
export function appendToLog(dataFolder: string, text: string): void {
  const folder = makeLogFolder(dataFolder)
  const file = join(folder, 'belay.log')
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0
  if (size + Buffer.byteLength(text) > MAX_FILE_BYTES)
    renameSync(file, join(folder, 'belay.old.log'))
  appendFileSync(file, text, { mode: 0o600 })
}
