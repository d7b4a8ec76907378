import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { openDatabases, type DatabasesOptions } from '../index.ts'
import type { DatabaseAccess, DatabaseSnapshot } from '../types.ts'
import { tempFolder } from '../../testing/temp.ts'

/** A project folder with these files, and a snapshot store. */
export function project(
  files: Record<string, string | Uint8Array>,
  { env, limits, snapshotDir = join(tempFolder(), 'snapshots') }: Partial<DatabasesOptions> = {},
) {
  const folder = tempFolder(files)
  const home = tempFolder()
  const databases = openDatabases({
    snapshotDir,
    env: { PATH: process.env.PATH, HOME: home, ...env },
    limits,
  })
  onTestFinished(() => databases.close())
  const access: DatabaseAccess = { folder, allowedRemote: [] }
  const discover = () => databases.discover(folder)
  return {
    folder,
    home,
    snapshotDir,
    databases,
    access,
    discover,
    save: async (more: Partial<DatabaseAccess> = {}) =>
      databases.save((await discover()).databases[0]!, { ...access, ...more }),
    restore: (snapshot: DatabaseSnapshot, more: Partial<DatabaseAccess> = {}) =>
      databases.restore(snapshot, { ...access, ...more }),
  }
}
