// After a repair the database may not know of all that is stored. So whatever was stored then is
// held, for as long as the folder with the database that was put aside is kept.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { SNAPSHOT_REFS } from '../../history/disk/objects/store-dir.ts'
import { syncFile } from '../copies.ts'
import { isId } from '../raw-checks.ts'
import { asideFolderOf, storesFolderOf } from '../side-files.ts'

const LIST = 'held.txt'
const SNAPSHOT_ID = /^[\da-f]{40}/gm

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : [])

export const storesBeside = (file: string): string[] => namesIn(storesFolderOf(file)).filter(isId)

/** A store's snapshots, oldest first. One that has been packed gets the time of the packing. */
export function snapshotsIn(store: string): { id: string; at: number }[] {
  const [packed, loose] = [join(store, 'packed-refs'), join(store, SNAPSHOT_REFS)]
  const inPack = existsSync(packed) ? (readFileSync(packed, 'utf8').match(SNAPSHOT_ID) ?? []) : []
  const files = new Map([
    ...inPack.map((id) => [id, packed] as const),
    ...namesIn(loose).flatMap((name) =>
      name.match(SNAPSHOT_ID)?.[0] === name ? [[name, join(loose, name)] as const] : [],
    ),
  ])
  return [...files]
    .map(([id, path]) => ({ id, at: Math.round(statSync(path).mtimeMs) }))
    .sort((a, b) => a.at - b.at)
}

export function holdAll(file: string, aside: string): void {
  const stores = storesBeside(file)
  const snapshots = stores.flatMap((id) => snapshotsIn(join(storesFolderOf(file), id)))
  const databases = namesIn(join(dirname(file), 'databases')).filter(isId)
  const ids = [...stores, ...snapshots.map(({ id }) => id), ...databases]
  writeFileSync(join(aside, LIST), ids.join('\n'), { mode: 0o600 })
  syncFile(join(aside, LIST))
}

/** The ids of the projects, snapshots and database snapshots that no clean-up may delete. */
export function heldBeside(file: string): string[] {
  return namesIn(asideFolderOf(file))
    .map((name) => join(asideFolderOf(file), name, LIST))
    .flatMap((list) => (existsSync(list) ? readFileSync(list, 'utf8').split('\n') : []))
}
