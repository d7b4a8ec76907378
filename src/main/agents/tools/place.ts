import { resolve } from 'node:path'

export interface Place {
  folder: string
  /** Where the agent's shell now is. */
  cwd: string
  home: string
}

export const absolute = (path: string, { cwd, home }: Place): string =>
  resolve(
    cwd,
    path.trim().replace(/^~(?=$|[\\/])/, () => home),
  )
