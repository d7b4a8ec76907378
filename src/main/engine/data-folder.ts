import { chmodSync, mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { messageOf } from '../../shared/errors.ts'
import { keepPrivate } from './privacy.ts'

/** Worked out without Electron, so that the command line finds the same folder as the window. */
export function dataFolderFor(env: NodeJS.ProcessEnv): string {
  if (env.BELAY_HOME) return resolve(env.BELAY_HOME)
  const home = homedir()
  if (process.platform === 'darwin') return join(home, 'Library', 'Application Support', 'Belay')
  if (process.platform === 'win32') {
    return join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'Belay')
  }
  return join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'belay')
}

export const databaseFileOf = (dataFolder: string): string => join(dataFolder, 'belay.db')

export const firstScreenFileOf = (dataFolder: string): string =>
  join(dataFolder, 'window', 'first-screen')

/** Holds the lock and the socket. */
export const runFolderOf = (dataFolder: string): string => join(dataFolder, 'run')

/** Makes the data folder too. That will hold copies of the person's files, so it is kept private. */
export function makeRunFolder(dataFolder: string): string {
  const folder = runFolderOf(dataFolder)
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    // A copy or a restored backup may have opened them up.
    chmodSync(folder, 0o700)
    keepPrivate(dataFolder)
    return folder
  } catch (error) {
    throw new Error(`The data folder ${dataFolder} can't be used: ${messageOf(error)}`, {
      cause: error,
    })
  }
}
