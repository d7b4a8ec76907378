import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

/** The `electron` package, which npm may have put beside Belay instead of inside it. */
export const electronPackage = () =>
  dirname(createRequire(import.meta.url).resolve('electron/package.json'))

/** The Electron program, or undefined while there is none. Unlike the package, it downloads nothing. */
export function electronPath() {
  const folder = electronPackage()
  const pathFile = join(folder, 'path.txt')
  if (!existsSync(pathFile)) return undefined
  const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH || join(folder, 'dist')
  const program = join(dist, readFileSync(pathFile, 'utf8').trim())
  return existsSync(program) ? program : undefined
}
