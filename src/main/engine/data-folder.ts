import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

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
